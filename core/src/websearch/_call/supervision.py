"""Running a provider so that the call ends on time whether or not the provider cooperates."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from websearch._errors import WebError

T = TypeVar("T")
_WATCH_SECONDS = 0.25
# The event loop holds tasks weakly, and an abandoned one still has its cleaning up to do.
_abandoned: set[asyncio.Task[Any]] = set()


class Supervised(Generic[T]):
    """The work runs in a task of its own, which is cancelled at the end but never waited for."""

    def __init__(self, work: Coroutine[Any, Any, T], name: str) -> None:
        self._name = name
        self._loop = asyncio.get_running_loop()
        self._outcome: asyncio.Future[T] = self._loop.create_future()
        self._task = self._loop.create_task(work)
        self._task.add_done_callback(self._finish)

    async def result(self, deadline: float, watch: Callable[[], None] = lambda: None) -> T:
        """`watch` is called now and then while the work is slow, and may `abort` it."""
        self._schedule(deadline, deadline - time.monotonic(), watch)
        try:
            return await self._outcome
        finally:
            self._timer.cancel()
            if self._task.cancel():
                _abandoned.add(self._task)

    def _schedule(self, deadline: float, allowed: float, watch: Callable[[], None]) -> None:
        wait = min(deadline - time.monotonic(), _WATCH_SECONDS)
        self._timer = self._loop.call_later(wait, self._tick, deadline, allowed, watch)

    def _tick(self, deadline: float, allowed: float, watch: Callable[[], None]) -> None:
        if time.monotonic() >= deadline:
            self._fail(timed_out(self._name, allowed))
        else:
            self._schedule(deadline, allowed, watch)
            watch()

    def abort(self, reason: str) -> None:
        """Safe from any thread."""
        error = WebError("WEB_ABORTED", f"The call to {self._name} was ended: {reason}.")
        with contextlib.suppress(RuntimeError):  # its loop has closed
            self._loop.call_soon_threadsafe(self._fail, error)

    def _fail(self, error: BaseException) -> None:
        if not self._outcome.done():
            self._outcome.set_exception(error)

    def _finish(self, task: asyncio.Task[T]) -> None:
        _abandoned.discard(task)
        if task.cancelled():
            self._fail(WebError("WEB_ABORTED", f"The call to {self._name} was cancelled."))
        elif (error := task.exception()) is not None:
            self._fail(error)
        elif not self._outcome.done():
            self._outcome.set_result(task.result())


def timed_out(name: str, seconds: float) -> WebError:
    message = f"{name} did not answer within {seconds:.1f} s. Try again, or raise limits.timeout."
    return WebError("WEB_TIMEOUT", message)
