"""One question put to some pages: how well each matches, and their best passages."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from websearch._messages import Message
from websearch._passages.choosing import choose
from websearch._passages.excerpt import bare_passage, sections, written
from websearch._passages.matching import judge, verdict_of
from websearch._passages.outline import short_outline
from websearch._passages.ranking import lexical_scores
from websearch._passages.shares import named_units
from websearch._passages.units import Page, Unit
from websearch._values import FetchResult, Source

# Weaker matches than this share of the best would only fill the budget.
_WEAKEST = 0.2
_MAX_TEXTS = 5000
_BEFORE_NAMED = 3
_MAX_NAMED = 40
# When no page matches well, the reply is between these sizes: the nearer the miss, the longer.
_FAR_MISS_CHARS = 600
_NEAR_MISS_CHARS = 2400
_NO_PROOF = "An answer in other words or in another language may be there all the same."
_WEAK = Message(
    "focus.weak", f"No passage matches well, so these are only the nearest. {_NO_PROOF}"
)
_NONE = Message("focus.no-match", f"Nothing on the page matches the focus. {_NO_PROOF}")
_NONE_OF_SEVERAL = Message("read.no-match", f"Nothing on the pages matches. {_NO_PROOF}")


class Candidates:
    """The pages' units, ranked by their words. A ranker may rescore them.

    `found` has what a search has already found out about some of the pages, by their numbers.
    """

    def __init__(
        self, pages: Sequence[Page], question: str, budget: int, found: Mapping[int, Source]
    ) -> None:
        self._pages, self._question, self._budget = pages, question, budget
        self._verdicts = {
            page: verdict_of(found[number]) if number in found else judge(page, question)
            for number, page in enumerate(pages)
        }
        units = [unit for page in pages for unit in page.units]
        scores = zip(units, lexical_scores(pages, question), strict=True)
        self._scores = {
            unit: score * unit.page.weights.get(unit, 1) if self._may_match(unit.page) else 0
            for unit, score in scores
        }
        # Where nothing matches, the pages' openings take turns.
        self._ranked = sorted(units, key=lambda unit: (-self._scores[unit], unit.index))
        self.matched = any(self._scores.values())

    def _may_match(self, page: Page) -> bool:
        """A shared piece of a word is chance, unless it is all that two languages share."""
        return self._verdicts[page].match != "none" or self._verdicts[page].is_foreign

    def texts(self) -> list[str]:
        """For a ranker, best first."""
        return [unit.in_context() for unit in self._ranked[:_MAX_TEXTS]]

    def page_scores(self, scores: Sequence[float] | None) -> list[float]:
        """Of each page's best unit: by a ranker's `scores` for `texts`, or else by the words."""
        by_unit = dict(zip(self._ranked, scores, strict=False)) if scores else self._scores
        least = min([0.0, *by_unit.values()])
        return [
            max((by_unit.get(unit, least) for unit in page.units), default=least)
            for page in self._pages
        ]

    def best(self) -> list[FetchResult]:
        least = _WEAKEST * max(self._scores.values(), default=0)
        ranked = [unit for unit in self._ranked if self._scores[unit] > least]
        return self._cut(ranked, self._scores, self.room())

    def best_by(self, scores: Sequence[float], strong: float | None = None) -> list[FetchResult]:
        """`scores` are a ranker's, for `texts`. From `strong` up, it is sure of an answer."""
        by_unit = dict(zip(self._ranked, scores, strict=False))
        for page in {u.page for u in by_unit if strong is not None and by_unit[u] >= strong}:
            if not self._verdicts[page].lacks_identifier:
                self._verdicts[page] = evolve(self._verdicts[page], match="strong")
        # A section that is asked for by name need not resemble the question.
        named = named_units(self._ranked, self._question)
        section = [unit for unit in self._ranked[:_MAX_NAMED] if unit in named]
        ranked = sorted(by_unit, key=lambda unit: -by_unit[unit])
        ranked = list(dict.fromkeys([*ranked[:_BEFORE_NAMED], *section, *ranked]))
        return self._cut(ranked, by_unit, self.room())

    def everything(self) -> list[FetchResult]:
        """For pages that fit together, or whose openings are all that can be shown."""
        fit = sum(len(page.text) for page in self._pages) <= self._budget
        return self._cut(self._ranked, self._scores, self._budget if fit else self.room())

    def whole(self) -> list[FetchResult]:
        """The pages uncut, with their sections as passages."""
        return [
            evolve(self._judged(page), passages=sections(page, self._scores))
            for page in self._pages
        ]

    def room(self) -> int:
        """The budget, or less of it for a miss."""
        verdicts = self._verdicts.values()
        if any(each.match == "strong" or (each.is_foreign and self.matched) for each in verdicts):
            return self._budget
        nearness = max((1 if each.is_foreign else each.nearness for each in verdicts), default=0)
        extra = (_NEAR_MISS_CHARS - _FAR_MISS_CHARS) * nearness**3
        return min(self._budget, _FAR_MISS_CHARS + int(extra))

    def miss_warnings(self, cut: Sequence[FetchResult]) -> list[str]:
        matches = {page.match for page in cut}
        if not cut or "strong" in matches:
            return []
        if "weak" in matches:
            return [_WEAK]
        return [_NONE_OF_SEVERAL if any(page.passages for page in cut) or cut[1:] else _NONE]

    def _judged(self, page: Page) -> FetchResult:
        verdict = self._verdicts[page]
        return evolve(page.result, match=verdict.match, missing_words=verdict.missing_words)

    def _cut(
        self, ranked: Sequence[Unit], scores: Mapping[Unit, float], room: int
    ) -> list[FetchResult]:
        chosen = choose(ranked, self._scores, self._question, room)
        excerpts = {page: written(units, scores) for page, units in chosen.items() if units}
        if ranked and not excerpts:
            passage = bare_passage(ranked[0], scores, room)
            excerpts[ranked[0].page] = passage.text, [passage]
        is_miss = all(verdict.match != "strong" for verdict in self._verdicts.values())
        results = []
        for page in self._pages:
            result = self._judged(page)
            content, passages = excerpts.get(page, ("", []))
            is_cut = len(chosen.get(page, ())) < len(page.all_units if page.weights else page.units)
            match = result.match
            if any(passage.score for passage in passages):
                # A ranker, or the pieces that two languages share, may find what no word did.
                match = "weak" if match == "none" else match
            elif not any(map(self._scores.get, page.units)):
                match = "none"
            results.append(
                evolve(
                    result,
                    content=content,
                    passages=passages,
                    match=match,
                    outline=short_outline(page) if is_miss and is_cut else (),
                    truncated=result.truncated or is_cut,
                    total_chars=result.total_chars or len(page.text),
                )
            )
        return results
