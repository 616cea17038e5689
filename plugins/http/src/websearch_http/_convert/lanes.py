"""Where a conversion waits and runs, so that small work never waits behind large work."""

import asyncio
import functools
import math
import threading
from collections.abc import Callable
from typing import TypeVar

from websearch import WorkQueue
from websearch_http._convert.runner import call_in_child

T = TypeVar("T")
# The size of a page is its number of tags. A backlog takes 10 to 20 seconds.
_SMALL_TAGS, MEDIUM_TAGS = 2_500, 20_000
# These also bound how many pages and documents are in memory in parsed form.
_SMALL = WorkQueue("pages", at_once=2)
_MEDIUM = WorkQueue("large pages", at_once=1, backlog=1_000_000)
_LARGE = WorkQueue("large pages", at_once=2, backlog=500_000)
_DOCUMENTS = WorkQueue("documents", at_once=4)
_SLOW_DOCUMENTS = WorkQueue("long documents", at_once=3, backlog=20)
_SLOW_SECONDS = 2


async def as_page(work: Callable[[], T], tags: int, time_left: float = math.inf) -> T:
    """A thread cannot be stopped, so large work is pickled and done in a child process."""
    queue = _SMALL if tags <= _SMALL_TAGS else _MEDIUM if tags <= MEDIUM_TAGS else _LARGE
    async with queue.turn(tags, time_left):
        if queue is _LARGE:
            return await queue.in_thread(functools.partial(call_in_child, work))
        return await queue.in_thread(lambda _: work())


async def as_document(
    work: Callable[[threading.Event], T], size: int, time_left: Callable[[], float]
) -> T:
    """A file's size does not tell how long it takes, so each is tried.

    One that proves slow while it has the last place is stopped, and begun again later.
    """
    async with _DOCUMENTS.turn(size, time_left()):
        reading = asyncio.ensure_future(_DOCUMENTS.in_thread(work))
        try:
            await asyncio.wait([reading], timeout=_SLOW_SECONDS)
            if reading.done():
                return reading.result()
            if not _SLOW_DOCUMENTS.is_full:
                async with _SLOW_DOCUMENTS.turn(1):
                    return await reading
        finally:
            reading.cancel()
    async with _SLOW_DOCUMENTS.turn(1, time_left()), _DOCUMENTS.turn(0):
        return await _DOCUMENTS.in_thread(work)
