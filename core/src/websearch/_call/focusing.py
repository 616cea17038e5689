"""Cutting pages down to the passages that answer a question, with the ranker that is set."""

import asyncio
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
from websearch._selection.availability import not_ready, why_broken
from websearch._settings.tables import shown, suggestion
from websearch._values import FetchResult

if TYPE_CHECKING:
    from websearch._passages.candidates import Candidates

T = TypeVar("T")
# A ranker's scores, and its `strong_score`.
_Scores = tuple[list[float], int | None]
_BUILT_IN = "lexical"
# Ranking more than this would hold up the event loop for several milliseconds.
_INLINE_CHARS = 30_000
# A ranker must end this long before the call does, so that there is time to do without it.
_FALLBACK_SECONDS = 0.5


@define
class Focusing:
    """One question, and the `warnings` that answering it gave."""

    snapshot: Snapshot
    question: str
    max_chars: int
    deadline: float
    warnings: list[str] = field(factory=list)

    async def whole(self, page: FetchResult, offset: int) -> FetchResult:
        """For a page that fits: nothing is cut, so no ranker is asked."""
        candidates = await self.candidates([page], offset)
        return (await self.work(candidates.whole, len(page.content)))[0]

    async def best(
        self, pages: Sequence[FetchResult], *, offset: int = 0, never_empty: bool = False
    ) -> list[FetchResult]:
        """Each page with its share of the best passages, which may be none."""
        size = sum(len(page.content) for page in pages)
        candidates = await self.candidates(pages, offset)
        everything = never_empty and size <= self.max_chars
        if not everything and (scores := await self.ranker_scores(candidates, size)):
            cut = await self.work(lambda: candidates.best_by(*scores), size)
        elif everything or (never_empty and not candidates.matched):
            cut = await self.work(candidates.everything, size)
        else:
            cut = await self.work(candidates.best, size)
        self.warnings += [] if everything else candidates.miss_warnings(cut)
        return cut

    async def candidates(self, pages: Sequence[FetchResult], offset: int) -> "Candidates":
        from websearch._passages.candidates import Candidates
        from websearch._passages.units import Page

        def ranked() -> Candidates:
            parsed = [Page(page, self.max_chars, offset) for page in pages]
            return Candidates(parsed, self.question, self.max_chars)

        return await self.work(ranked, sum(len(page.content) for page in pages))

    async def work(self, work: Callable[[], T], size: int) -> T:
        if size <= _INLINE_CHARS:
            return work()
        return await supervised(asyncio.to_thread(work), "The search for passages", self.deadline)

    async def ranker_scores(self, candidates: "Candidates", size: int) -> _Scores | None:
        """None if the lexical scores stand."""
        name = self.snapshot.stored.config.focus.ranker
        if name == _BUILT_IN or not (texts := await self.work(candidates.texts, size)):
            return None
        try:
            return await self._ask(name, texts)
        except WebError as error:
            note = "Passages were ranked by lexical, not {name}. {reason}"
            self.warnings.append(Message("ranker.unused", note, name=name, reason=error))
            return None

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


def _why_absent(snapshot: Snapshot, name: str) -> str:
    for plugin in snapshot.catalog.offering("rankers", name):
        return why_broken(snapshot, plugin)
    said = "No ranker named {id} is loaded.", "Install its package, or set focus.ranker. {hint}"
    hint = suggestion(name, [_BUILT_IN, *snapshot.catalog.ids("rankers")])
    return Message("ranker.absent", *said, id=shown(name), hint=hint)
