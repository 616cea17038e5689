"""Results to standard output; progress, warnings and the summary to standard error."""

import asyncio
import contextlib
import re
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NoReturn, TextIO, get_args

from websearch_crawl._values import Change, Page, Reason, Summary

if TYPE_CHECKING:
    from tqdm import tqdm

# Control characters drive terminals, and direction overrides disguise text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
_REFRESH_SECONDS = 0.2
_REASONS: dict[Reason, str] = {
    "limit": "not reached (--max-pages)",
    "unfinished": "not reached, since the run ended early",
    "depth": "too many links away (--depth)",
    "outside": "outside the host and folder (--include)",
    "excluded": "ruled out by --include or --exclude",
    "robots": "closed by robots.txt",
    "noindex": "marked noindex (--ignore-robots)",
    "nofollow": "linked only from pages marked nofollow (--ignore-robots)",
    "asset": "with no text, such as images",
    "endless": "in a path that has no end",
    "duplicate": "the same as another page",
    "failed": "that could not be read",
}


class Terminal:
    """`limit` is the end of the bar. The other arguments word the summary."""

    def __init__(
        self,
        limit: int | None,
        *,
        refreshes: bool = False,
        verb: str = "Read",
        store: str = "the folder",
        to_update: str = "add --refresh",
    ) -> None:
        self._refreshes, self._verb = refreshes, verb
        self._store, self._to_update = store, to_update
        self._warned: set[str] = set()
        self._bar: tqdm[NoReturn] | None = None
        if sys.stderr.isatty():
            import tqdm as bars

            self._bar = bars.tqdm(total=limit, unit="page", leave=False, dynamic_ncols=True)

    async def watch(self, summary: Callable[[], Summary]) -> None:
        """Shows progress, and says at once why it is slow."""
        while True:
            now = summary()
            for warning in now.warnings:
                self.warn(warning)
            if self._bar is not None:
                self._bar.update(now.pages - self._bar.n)
            await asyncio.sleep(_REFRESH_SECONDS)

    def result(self, text: str) -> None:
        self._print(text, sys.stdout)

    def note(self, text: str) -> None:
        self._print(text, sys.stderr)

    def warn(self, warning: str, url: str | None = None) -> None:
        """Once, for the first page that has it."""
        if warning not in self._warned:
            self._warned.add(warning)
            self.note(f"warning: {url}: {warning}" if url else f"warning: {warning}")

    def problems(self, page: Page) -> None:
        """Its error, or its warnings."""
        if page.error and page.change != "gone":
            self.note(f"error: {page.url}: {page.error} [{page.error.code}]")
        for warning in page.result.warnings if page.result else ():
            self.warn(warning, page.url)

    def summarise(self, summary: Summary, opening: str = "") -> None:
        self.close()
        for warning in summary.warnings:
            self.warn(warning)
        pages = f"{summary.pages:,} page{'' if summary.pages == 1 else 's'}"
        said = [f"{opening}{self._verb} {pages}."]
        if summary.reused and summary.oldest and summary.newest:
            ages = " to ".join(dict.fromkeys(map(_age, (summary.newest, summary.oldest))))
            said.append(f"{summary.reused:,} came from {self._store}, downloaded {ages} ago.")
            said.append(f"To update those, {self._to_update}.")
        if self._refreshes or summary.changed or summary.unchanged or summary.gone:
            counts = (f"{getattr(summary, change):,} {change}" for change in get_args(Change))
            said.append(f"{', '.join(counts)}.")
        self.note(" ".join([*said, "Left out:"] if summary.left_out else said))
        for each in summary.left_out:
            self.note(f"  {each.count:,} {_REASONS[each.reason]}, first {each.example[:200]}")
        if error := summary.stopped:
            self.note(f"error: Stopped early. {error} [{error.code}]")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _print(self, text: str, stream: TextIO) -> None:
        with contextlib.nullcontext() if self._bar is None else self._bar.external_write_mode():
            print(_UNPRINTABLE.sub("", text), file=stream, flush=True)


def _age(moment: datetime) -> str:
    from humanize import naturaldelta

    return naturaldelta(datetime.now(UTC) - moment, months=False)
