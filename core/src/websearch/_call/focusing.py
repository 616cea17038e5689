"""Cutting pages down to the passages that answer a question, with the ranker that is set."""

import functools
import math
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from attrs import define, field

from websearch._call.supervision import supervised
from websearch._context.failures import as_web_error
from websearch._context.snapshot import Snapshot
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._passages.paging import Wanted, looked_up
from websearch._passages.stopping import until_abandoned
from websearch._queues import CALLER, WorkQueue
from websearch._selection.availability import not_ready, why_broken
from websearch._settings.tables import shown, suggestion
from websearch._values import FetchResult, Source

if TYPE_CHECKING:
    from websearch._passages.candidates import Candidates
    from websearch._passages.parses import Parses

T = TypeVar("T")
# A ranker's scores, and its `strong_score`.
_Scores = tuple[list[float], int | None]
_BUILT_IN = "lexical"
# Ranking more than this would hold up the event loop for several milliseconds.
_INLINE_CHARS = 30_000
_LONG_CHARS = 300_000
# One at a time, as more threads would only take turns with the GIL. A backlog takes 10 to 20 s.
_LONG_PAGES = WorkQueue("long pages", at_once=1, backlog=25_000_000)
_VERY_LONG_PAGES = WorkQueue("long pages", at_once=1, backlog=25_000_000)
# A ranker must end this long before the call does, so that there is time to do without it.
_FALLBACK_SECONDS = 0.5


@define
class Focusing:
    """One question, and the `warnings` that answering it gave.

    With `keep`, long pages stay parsed for the next question. `found` has, by their numbers, the
    pages in which a search has marked where it found the question.
    """

    snapshot: Snapshot
    question: str
    max_chars: int
    deadline: float
    keep: bool = True
    found: dict[int, Source] = field(factory=dict)
    warnings: list[str] = field(factory=list)

    async def look_up(self, page: FetchResult, wanted: Wanted) -> FetchResult:
        return await self._work(lambda: looked_up(page, wanted, self._parses([page])), [page])

    async def whole(self, page: FetchResult, offset: int) -> FetchResult:
        """For a page that fits: nothing is cut, so no ranker is asked."""
        (judged,) = await self._work(lambda: self._candidates([page], offset).whole(), [page])
        return self._parses([page]).restored(judged, page)

    async def best(
        self, pages: Sequence[FetchResult], *, offset: int = 0, never_empty: bool = False
    ) -> list[FetchResult]:
        """Each page with its share of the best passages, which may be none."""
        everything = never_empty and _size(pages) <= self.max_chars

        def choose(candidates: "Candidates", scores: _Scores | None) -> list[FetchResult]:
            if everything:
                return candidates.everything()
            if scores:
                cut = candidates.best_by(*scores)
            elif never_empty and not candidates.matched:
                cut = candidates.everything()
            else:
                cut = candidates.best()
            self.warnings += candidates.miss_warnings(cut)
            return cut

        cut = await self.ranked(pages, choose, offset, by_words=everything)
        return list(map(self._parses(pages).restored, cut, pages))

    async def ranked(
        self,
        pages: Sequence[FetchResult],
        finish: Callable[["Candidates", _Scores | None], T],
        offset: int = 0,
        *,
        by_words: bool = False,
    ) -> T:
        """`finish` gets the ranker's scores, or None if the lexical ones stand."""
        name = self.snapshot.stored.config.focus.ranker
        if by_words or name == _BUILT_IN:
            return await self._work(lambda: finish(self._candidates(pages, offset), None), pages)

        def with_texts() -> tuple["Candidates", list[str]]:
            candidates = self._candidates(pages, offset)
            return candidates, candidates.texts()

        candidates, texts = await self._work(with_texts, pages)
        try:
            scores = await self._ask(name, texts) if texts else None
        except WebError as error:
            note = "Passages were ranked by lexical, not {name}. {reason}"
            self.warnings.append(Message("ranker.unused", note, name=name, reason=error))
            scores = None
        return await self._work(lambda: finish(candidates, scores), pages, is_last_step=True)

    def _candidates(self, pages: Sequence[FetchResult], offset: int) -> "Candidates":
        from websearch._passages.candidates import Candidates

        fit = _size(pages) <= self.max_chars
        within = {} if fit else {number: source.spans for number, source in self.found.items()}
        parsed = self._parses(pages).pages(pages, self.max_chars, offset, within)
        return Candidates(parsed, self.question, self.max_chars, self.found)

    def _parses(self, pages: Sequence[FetchResult]) -> "Parses":
        from websearch._passages.parses import Parses

        return Parses(CALLER.get(), keep=self.keep and _size(pages) > _INLINE_CHARS)

    async def _work(
        self, work: Callable[[], T], pages: Sequence[FetchResult], *, is_last_step: bool = False
    ) -> T:
        """A last step is short and frees its pages, so it goes first."""
        if (size := _size(pages)) <= _INLINE_CHARS:
            return work()
        queue = _LONG_PAGES if size <= _LONG_CHARS else _VERY_LONG_PAGES

        async def in_turn() -> T:
            async with queue.turn(0 if is_last_step else size, self.deadline - time.monotonic()):
                return await queue.in_thread(functools.partial(until_abandoned, work))

        return await supervised(in_turn(), "The search for passages", self.deadline)

    async def _ask(self, name: str, texts: list[str]) -> _Scores:
        ranker = self.snapshot.catalog.find("rankers", name)
        if ranker is None:
            raise WebError(ErrorCode.PROVIDER_CONFIGURED_MISSING, _why_absent(self.snapshot, name))
        if problem := not_ready(self.snapshot, ranker):
            raise problem
        deadline = self.deadline - _FALLBACK_SECONDS
        if deadline <= time.monotonic():
            raise WebError(ErrorCode.TIMEOUT, "The call had too little time left.")
        context = self.snapshot.context(ranker, deadline)

        async def score() -> list[float]:
            try:
                scores = list(
                    map(float, await ranker.instance.score(self.question, texts, context))
                )
                if len(scores) != len(texts) or not all(map(math.isfinite, scores)):
                    raise ValueError("it must give one finite number for each text")
                return scores
            except (Exception, SystemExit) as error:
                failure = as_web_error(error, name, self.snapshot.secrets())
            raise failure

        return await supervised(score(), name, deadline), ranker.strong_score


def _size(pages: Sequence[FetchResult]) -> int:
    return sum(len(page.content) for page in pages)


def _why_absent(snapshot: Snapshot, name: str) -> str:
    for plugin in snapshot.catalog.offering("rankers", name):
        return why_broken(snapshot, plugin)
    said = "No ranker named {id} is loaded.", "Install its package, or set focus.ranker. {hint}"
    hint = suggestion(name, [_BUILT_IN, *snapshot.catalog.ids("rankers")])
    return Message("ranker.absent", *said, id=shown(name), hint=hint)
