"""What a command needs to run a crawl: its flags, a progress bar and the summary."""

import asyncio
import contextlib
import gc
import platform
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Callable
from typing import Any, Protocol, TypeVar

from websearch_crawl._options import CONCURRENCY, DELAY
from websearch_crawl._terminal import Terminal
from websearch_crawl._values import Summary

__all__ = ["Terminal", "add_options", "follow", "options_of"]

T_co = TypeVar("T_co", covariant=True)
_OPTIONS = "max_pages depth include exclude provider concurrency delay respect_robots cache".split()
_M_ARENA_MAX = -8


class _Run(Protocol[T_co]):
    @property
    def summary(self) -> Summary: ...

    def __aiter__(self) -> AsyncIterator[T_co]: ...

    async def aclose(self) -> None: ...


def add_options(parser: ArgumentParser, pages: int) -> None:
    """The flags that `crawl` and `map` share. `pages` is the default to show for --max-pages."""
    option = parser.add_argument
    globs: dict[str, Any] = {"metavar": "GLOB", "action": "append", "default": []}
    option("--max-pages", metavar="N", type=int, help=f"default {pages}")
    option("--depth", metavar="N", type=int, help="at most this many links from the start page")
    option(
        "--include", **globs, help='only these, such as "api/*" or, outside the folder, "/faq/*"'
    )
    option("--exclude", **globs, help="not these")
    option("--provider", metavar="ID", help="the fetch provider; one that bills must be named")
    option(
        "--concurrency",
        metavar="N",
        type=int,
        default=CONCURRENCY,
        help=f"requests at a time, default {CONCURRENCY}",
    )
    option(
        "--delay",
        metavar="SECONDS",
        type=float,
        default=DELAY,
        help=f"between the starts of requests, default {DELAY}",
    )
    option("--ignore-robots", dest="respect_robots", action="store_false", help="for your own site")
    option("--no-cache", dest="cache", action="store_false", help="read every page afresh")


def options_of(args: Namespace) -> dict[str, Any]:
    """Those flags, as keywords of `crawl` and `map_site`."""
    return {name: getattr(args, name) for name in _OPTIONS}


def follow(run: _Run[T_co], terminal: Terminal, show: Callable[[T_co, Terminal], None]) -> int:
    """Go through a `Run`, or anything like one, and `show` each item. Returns the exit status."""

    async def go_through() -> None:
        watching = asyncio.create_task(terminal.watch(lambda: run.summary))
        try:
            async with contextlib.aclosing(run):
                async for item in run:
                    show(item, terminal)
        finally:
            watching.cancel()

    _tune_memory()
    with contextlib.closing(terminal):
        try:
            asyncio.run(go_through())
        except KeyboardInterrupt:
            terminal.summarise(run.summary, "Interrupted. ")
            raise
        terminal.summarise(run.summary)
    return int(run.summary.stopped is not None or not run.summary.pages)


def _tune_memory() -> None:
    """Only for the commands, which have the process to themselves."""
    # A page's thousands of links would each count towards the next search for cycles.
    gc.set_threshold(10_000)
    # glibc gives each thread a heap, which stays as large as its largest page needed.
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
