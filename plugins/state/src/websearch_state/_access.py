"""Using a store from the event loop, which must never wait for a lock or a socket."""

import asyncio
import concurrent.futures
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from websearch_state._store import Store, StoreError

T = TypeVar("T")
_THREADS = 4
_OPTIONAL_SECONDS = 2
_NEEDED_SECONDS = 10
_LEAST_SECONDS = 0.3
_PAUSE_SECONDS = 2


def open_store(url: str | None, folder: Path | None) -> Store:
    """Touches neither disk nor network yet."""
    if url is not None:
        from websearch_state._redis import RedisStore

        return RedisStore(url)
    from websearch_state._sqlite import SqliteStore

    return SqliteStore(folder and folder / "state.db")


class Access:
    """Runs a store's methods in a few threads. `time_left` is always that of the call."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._threads: ThreadPoolExecutor | None = None
        self._running: set[Future[Any]] = set()
        self._paused_until = 0.0

    def start(self, work: Callable[[], T]) -> "Future[T]":
        if self._threads is None:
            self._threads = ThreadPoolExecutor(_THREADS, "websearch-state")
        try:
            running = self._threads.submit(work)
        except RuntimeError:  # Python is exiting, and starts no more threads
            running = Future()
            try:
                running.set_result(work())
            except StoreError as error:
                running.set_exception(error)
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        return running

    async def needed(self, work: Callable[[], T], time_left: float) -> T:
        """For what the call cannot do without. It ends early enough to say why it failed."""
        return await self._within(work, min(time_left * 0.8, _NEEDED_SECONDS))

    async def optional(self, work: Callable[[], T], time_left: float) -> T:
        """For what the call can do without. A store that was too slow is let alone for a while."""
        if time.monotonic() < self._paused_until:
            raise self.too_slow()
        return await self._within(work, min(time_left / 3, _OPTIONAL_SECONDS))

    async def _within(self, work: Callable[[], T], seconds: float) -> T:
        running = self.start(work)
        try:
            async with asyncio.timeout(max(seconds, _LEAST_SECONDS)):
                return await asyncio.wrap_future(running)
        except TimeoutError:
            pass
        if running.done() and not running.cancelled():  # it was the event loop that was slow
            return running.result()
        # In proportion, so that one call with no time left does not cost the others their cache.
        self._paused_until = time.monotonic() + min(seconds, _PAUSE_SECONDS)
        raise self.too_slow()

    def too_slow(self) -> StoreError:
        return StoreError(
            f"{self.store.name} did not answer in time. Check whether it is locked or overloaded."
        )

    def after_fork(self) -> None:
        self._threads, self._running = None, set()

    async def finish(self, last: Callable[[], None]) -> None:
        """Let what was started end, run `last`, and stop the threads. A later use starts more."""
        earlier = self._running.copy()

        def close() -> None:
            concurrent.futures.wait(earlier, _OPTIONAL_SECONDS)
            last()

        closing = self.start(close)
        threads, self._threads = self._threads, None
        if threads is not None:
            threads.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))
