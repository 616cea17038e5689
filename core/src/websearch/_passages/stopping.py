"""Ending long work in a thread once its caller has left."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_left: ContextVar[threading.Event | None] = ContextVar("websearch_left", default=None)


def until_abandoned(work: Callable[[], T], left: threading.Event) -> T:
    """For a thread with a context of its own."""
    _left.set(left)
    return work()


def stop_if_abandoned() -> None:
    if (left := _left.get()) and left.is_set():
        raise CancelledError
