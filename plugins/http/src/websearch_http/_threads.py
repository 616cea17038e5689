"""Running slow work beside the event loop."""

import asyncio
import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

T = TypeVar("T")
Lane = Literal["text", "pdf"]
# These also bound how many documents are in memory in parsed form.
_THREADS: dict[Lane, int] = {"text": 2, "pdf": 3}


@functools.cache
def _executor(lane: Lane, pid: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_THREADS[lane], thread_name_prefix=f"websearch-http-{lane}")


async def in_thread(lane: Lane, work: Callable[..., T], *arguments: object) -> T:
    """Not the loop's own executor, where pages would queue behind slow name look-ups."""
    executor = _executor(lane, os.getpid())
    return await asyncio.get_running_loop().run_in_executor(executor, work, *arguments)
