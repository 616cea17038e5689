"""Cutting a page into parts, and keeping long pages so that the parts come from one download."""

import sys
import threading
import time
from collections.abc import Hashable

from attrs import evolve

from websearch._errors import WebError
from websearch._values import FetchResult

_MAX_BYTES = 64_000_000
_MAX_PAGES = 256
_LIFETIME_SECONDS = 1800


def part_of(page: FetchResult, offset: int, max_chars: int) -> FetchResult:
    text = page.content
    if offset > len(text):
        message = f"offset {offset} is past the end: the page has {len(text)} characters."
        raise WebError("WEB_INVALID_REQUEST", message, provider=page.provider)
    end = offset + max_chars
    more = end < len(text)
    return evolve(
        page,
        content=text[offset:end],
        truncated=page.truncated or more,
        next_offset=end if more else None,
        total_chars=len(text),
    )


class PageMemory:
    """The least recently read page goes first."""

    def __init__(self) -> None:
        self._pages: dict[Hashable, tuple[FetchResult, float]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> FetchResult | None:
        with self._lock:
            entry = self._pages.pop(key, None)
            if entry is None or entry[1] < time.monotonic():
                return None
            self._pages[key] = entry
            return entry[0]

    def put(self, key: Hashable, page: FetchResult) -> None:
        with self._lock:
            self._pages.pop(key, None)
            self._pages[key] = page, time.monotonic() + _LIFETIME_SECONDS
            size = sum(sys.getsizeof(kept.content) for kept, _ in self._pages.values())
            while len(self._pages) > _MAX_PAGES or size > _MAX_BYTES:
                oldest, _ = self._pages.pop(next(iter(self._pages)))
                size -= sys.getsizeof(oldest.content)

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._pages.pop(key, None)
