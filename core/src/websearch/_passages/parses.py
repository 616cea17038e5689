"""Keeping parsed pages, so that a page is parsed once for many questions."""

import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, MutableMapping, Sequence
from typing import Any, TypeVar, cast

from attrs import evolve, fields_dict, frozen
from cachetools import TTLCache

from websearch._passages.layout import Layout
from websearch._passages.stopping import stop_if_abandoned
from websearch._passages.units import FULL_BUDGET, Page
from websearch._values import FetchResult, Spans

L = TypeVar("L", bound=Layout)
_MAX_BYTES = 32_000_000
_SECONDS = 1800
# Estimates: a parsed page holds its text several times over, and objects for each line.
_TEXT_COPIES, _BYTES_FOR_A_LINE, _BYTES_FOR_A_PAGE = 7, 400, 10_000
# These tell how a copy was got, and differ between two copies of one text.
_OF_THE_COPY: dict[str, Any] = {
    name: fields_dict(FetchResult)[name].default
    for name in ("warnings", "attempts", "cached", "fetched_at", "freshness")
}


def _bytes_held(parsed: Layout) -> int:
    lines = parsed.text.count("\n") + len(parsed.result.links)
    size = _TEXT_COPIES * sys.getsizeof(parsed.text) + _BYTES_FOR_A_LINE * lines
    return min(size + _BYTES_FOR_A_PAGE, _MAX_BYTES)


_kept: MutableMapping[Hashable, Layout] = TTLCache(_MAX_BYTES, _SECONDS, getsizeof=_bytes_held)
_lock = threading.Lock()


@frozen(eq=False, repr=False)
class Parses:
    """Each caller has its own, or a quick reply would tell it what another has read.

    A result that is made from a parsed page must go through `restored`.
    """

    caller: str | None
    keep: bool

    def layout(self, page: FetchResult) -> Layout:
        return self._parsed(page, None, Layout)

    def pages(
        self,
        pages: Sequence[FetchResult],
        budget: int,
        offset: int = 0,
        within: Mapping[int, Spans] | None = None,
    ) -> list[Page]:
        parsed, seen = [], Counter[str]()
        for number, page in enumerate(pages):
            if spans := within and within.get(
                number
            ):  # they are of one question, so it is not kept
                parsed.append(Page(evolve(page, **_OF_THE_COPY), budget, offset, spans))
                continue
            seen[page.content] += 1  # a page that is given twice must be two objects
            way = min(budget, FULL_BUDGET), offset, seen[page.content]
            parsed.append(self._parsed(page, way, lambda bare: Page(bare, budget, offset)))
        return parsed

    def _parsed(self, page: FetchResult, way: Hashable, parse: Callable[[FetchResult], L]) -> L:
        stop_if_abandoned()
        bare = evolve(page, **_OF_THE_COPY)
        if not self.keep:
            return parse(bare)
        key = self.caller, bare, way
        with _lock:
            parsed = _kept.get(key)
        if parsed is None:
            parsed = parse(bare)
            with _lock:
                _kept[key] = parsed
        return cast("L", parsed)

    @staticmethod
    def restored(result: FetchResult, page: FetchResult) -> FetchResult:
        """`result`, with what `page` says of how it was got."""
        own = {name: getattr(page, name) for name in _OF_THE_COPY}
        own["warnings"] += result.warnings
        return evolve(result, **own)
