"""Sharing threads and memory between calls, so that large work holds up no small work."""

import asyncio
import contextlib
import functools
import math
import os
import sys
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

from attrs import define, field

from websearch._errors import ErrorCode, WebError

T = TypeVar("T")
CALLER: ContextVar[str | None] = ContextVar("websearch_caller", default=None)
REFUSING: ContextVar[bool] = ContextVar("websearch_refusing", default=False)
# Work that has waited for this share of its time would be likely to time out.
_WAITING_SHARE = 0.7
_RETRY_SECONDS = 5
_SWITCH_SECONDS = 0.0002
# Switching often costs CPU, which a job as quick as this is spared.
_QUICK_SECONDS = 0.02


@define(eq=False, repr=False)
class _Ticket:
    size: int
    caller: str | None
    called: asyncio.Event = field(factory=asyncio.Event)


@define(eq=False, repr=False)
class _Line:
    running: list[_Ticket] = field(factory=list)
    waiting: list[_Ticket] = field(factory=list)


class WorkQueue:
    """Runs up to `at_once` jobs on each event loop, whose sizes add up to `capacity` at most.

    Smaller jobs go first, and callers take turns. Inside `client.refusing_when_busy()`, a job is
    refused if the sizes waiting ahead of it exceed `backlog`. `name` appears in that error.
    """

    def __init__(
        self,
        name: str,
        *,
        at_once: int = sys.maxsize,
        capacity: float = math.inf,
        backlog: float = math.inf,
    ) -> None:
        self._name, self._at_once, self._capacity, self._backlog = name, at_once, capacity, backlog
        self._lines = weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, _Line]()

    @property
    def is_full(self) -> bool:
        return len(self._line().running) >= self._at_once

    @contextlib.asynccontextmanager
    async def turn(self, size: int, time_left: float = math.inf) -> AsyncIterator[None]:
        """Wait for room, and hold it until the block ends."""
        line, ticket = self._line(), _Ticket(size, CALLER.get())
        line.waiting.append(ticket)
        try:
            self._call_next(line, None)
            if not ticket.called.is_set():
                await self._wait(line, ticket, time_left)
            yield
        finally:
            (line.running if ticket.called.is_set() else line.waiting).remove(ticket)
            self._call_next(line, ticket.caller)

    async def in_thread(self, work: Callable[[threading.Event], T]) -> T:
        """Run `work` in a thread. It is given an event that is set if the caller leaves."""
        loop, left = asyncio.get_running_loop(), threading.Event()
        threads = _threads(self, self._at_once, os.getpid())
        with contextlib.ExitStack() as stack:
            stack.callback(left.set)
            timer = loop.call_later(_QUICK_SECONDS, stack.enter_context, _SWITCHING.often())
            stack.callback(timer.cancel)
            return await loop.run_in_executor(threads, copy_context().run, work, left)

    def _line(self) -> _Line:
        return self._lines.setdefault(asyncio.get_running_loop(), _Line())

    def _call_next(self, line: _Line, served: str | None) -> None:
        while line.waiting and len(line.running) < self._at_once:
            ticket = min(line.waiting, key=lambda each: (_rank(each), each.caller == served))
            if line.running and sum(t.size for t in (*line.running, ticket)) > self._capacity:
                return
            line.waiting.remove(ticket)
            line.running.append(ticket)
            ticket.called.set()

    async def _wait(self, line: _Line, ticket: _Ticket, time_left: float) -> None:
        if not REFUSING.get():
            await ticket.called.wait()
            return
        ahead = [each for each in line.waiting[:-1] if _rank(each) <= _rank(ticket)]
        # Others' jobs count half, so that one caller's backlog does not shut out the rest.
        if sum(t.size if t.caller == ticket.caller else t.size / 2 for t in ahead) < self._backlog:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(time_left * _WAITING_SHARE, sys.maxsize)):
                    await ticket.called.wait()
                return
        cause, remedy = f"The server is busy with too many {self._name}.", "Try again soon."
        raise WebError(ErrorCode.SERVER_BUSY, cause, remedy=remedy, retry_after=_RETRY_SECONDS)


def _rank(ticket: _Ticket) -> int:
    """Jobs of much the same size keep their order."""
    return ticket.size.bit_length()


@functools.cache
def _threads(queue: WorkQueue, count: int, pid: int) -> ThreadPoolExecutor:
    """For each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(count, "websearch-work")


class _Switching:
    """Python's switch interval, which is lowered while any slow job has a thread.

    After each system call, the event loop waits that long to get the GIL back from a busy thread.
    At the usual 5 ms, that makes a fetch of 10 ms take a second.
    """

    def __init__(self) -> None:
        self._lock, self._working, self._usual = threading.Lock(), 0, 0.0

    @contextlib.contextmanager
    def often(self) -> Iterator[None]:
        with self._lock:
            self._working += 1
            if self._working == 1:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(min(self._usual, _SWITCH_SECONDS))
        try:
            yield
        finally:
            with self._lock:
                self._working -= 1
                if not self._working:
                    sys.setswitchinterval(self._usual)


_SWITCHING = _Switching()
