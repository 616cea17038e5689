"""Using a store from the event loop, which must never wait for a lock or a socket."""

import asyncio
import concurrent.futures
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from websearch import Message
from websearch_state._store import Store, StoreError

T = TypeVar("T")
_THREADS = 4
# How long the store may stay silent. One that is working through a queue is waited for longer.
_OPTIONAL_SECONDS = 2
_NEEDED_SECONDS = 10
_MIN_TIMEOUT_SECONDS = 0.3


def open_store(url: str | None, origin: str, folder: Path | None) -> Store:
    """Touches neither disk nor network yet. `origin` is where the user has set `url`."""
    if url is not None:
        from websearch_state._redis import RedisStore

        return RedisStore(url, origin)
    from websearch_state._sqlite import SqliteStore

    return SqliteStore(folder and folder / "state.db")


class Access:
    """Runs a store's methods in a few threads. `time_left` is always that of the call."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._threads: ThreadPoolExecutor | None = None
        self._running: set[Future[Any]] = set()
        self._answered_at = self._paused_until = 0.0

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
        running.add_done_callback(self._ended)
        return running

    def _ended(self, work: "Future[Any]") -> None:
        self._running.discard(work)
        if not work.cancelled() and work.exception() is None:
            self._answered_at = time.monotonic()

    async def needed(self, work: Callable[[], T], time_left: float) -> T:
        """For work without which the call fails. It times out early enough to say why."""
        return await self._within(work, time_left * 0.8, _NEEDED_SECONDS)

    async def optional(self, work: Callable[[], T], time_left: float) -> T:
        """For work that may be skipped. After a time-out, it is skipped for a moment."""
        if time.monotonic() < self._paused_until:
            raise self.timeout_error()
        return await self._within(work, time_left / 3, _OPTIONAL_SECONDS)

    async def _within(self, work: Callable[[], T], seconds: float, silence: float) -> T:
        started, running = time.monotonic(), self.start(work)
        deadline = started + max(seconds, _MIN_TIMEOUT_SECONDS)
        ending = asyncio.wrap_future(running)
        try:
            while not running.done():
                wait = min(deadline, max(started, self._answered_at) + silence) - time.monotonic()
                if wait <= 0:
                    if self._answered_at < started:
                        # A call with a short time-out must not switch the cache off for long.
                        self._paused_until = time.monotonic() + min(seconds, _OPTIONAL_SECONDS)
                    raise self.timeout_error()
                await asyncio.wait([ending], timeout=wait)
            return running.result()
        finally:
            if not ending.cancel():
                ending.exception()  # or asyncio would log it as never retrieved

    def timeout_error(self) -> StoreError:
        said = "{name} did not answer in time.", "Check whether it is locked or overloaded."
        return StoreError(Message("state.timeout", *said, name=self.store.name))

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
