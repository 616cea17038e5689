"""A crawl or a map under way: an async iterator that can also be iterated blocking."""

import asyncio
import contextlib
import sys
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Generic, Self, TypeVar

from websearch import AsyncClient, Client
from websearch_crawl._progress import Progress
from websearch_crawl._values import Summary

T = TypeVar("T")
Steps = Callable[[AsyncClient | Client, Progress], AsyncGenerator[T, None]]


class Run(Generic[T]):
    """A crawl or a map. Iterate it once, with `async for` or `for`. Nothing is fetched before."""

    def __init__(self, steps: Steps[T], client: AsyncClient | Client | None) -> None:
        self._progress = Progress()
        self._items = _with_client(steps, client, self._progress)

    @property
    def summary(self) -> Summary:
        """The counts so far."""
        return self._progress.summary()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        return await anext(self._items)

    async def aclose(self) -> None:
        """End the run and cancel its requests."""
        await self._items.aclose()

    def __iter__(self) -> Generator[T, None, None]:
        """In a thread of its own, so that requests do not run out of time in the loop's body."""
        loop, ended = asyncio.new_event_loop(), asyncio.Event()

        async def step() -> T | None:
            return await anext(self._items, None)

        def serve() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(ended.wait())

        thread = threading.Thread(target=serve, name="websearch-crawl", daemon=True)
        thread.start()
        try:
            while (item := asyncio.run_coroutine_threadsafe(step(), loop).result()) is not None:
                yield item
        finally:
            loop.call_soon_threadsafe(ended.set)
            if not sys.is_finalizing():
                thread.join()


async def _with_client(
    steps: Steps[T], client: AsyncClient | Client | None, progress: Progress
) -> AsyncGenerator[T, None]:
    async with contextlib.AsyncExitStack() as stack:
        client = client or await stack.enter_async_context(AsyncClient())
        async for item in await stack.enter_async_context(
            contextlib.aclosing(steps(client, progress))
        ):
            yield item
