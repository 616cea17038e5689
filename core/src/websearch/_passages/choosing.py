"""Filling a budget with the best units, each widened to what makes it understood."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from websearch._passages.duplicates import DuplicateFilter
from websearch._passages.excerpt import cost, frame
from websearch._passages.ranking import VERSION_NOTE
from websearch._passages.units import Page, Unit
from websearch._passages.words import content_words, has_word

_MAX_MISFITS = 60
# Headings, gap marks and links may take this many characters, or these shares.
_FREE_FRAME = 800
_FRAME_OF_BUDGET = 0.2
_FRAME_OF_CHOSEN = 0.27
_SURROUNDING_CHARS = 300
_WHOLE_LISTINGS = 3
_LISTING_CHARS = 1000


class ChosenUnits:
    """Units within a budget. `frame` is what their headings, gap marks and links take."""

    def __init__(self, budget: int) -> None:
        self.by_page: dict[Page, list[Unit]] = defaultdict(list)
        self.units: set[Unit] = set()
        self.size = self.frame = 0
        self._budget = budget

    def add(self, *units: Unit, max_frame: float = math.inf) -> bool:
        """All of them, or none if they do not fit."""
        new = [unit for unit in dict.fromkeys(units) if unit not in self.units]
        if self.size + sum(len(unit.text) for unit in new) > 2 * self._budget:
            return False
        before = self.size, self.frame
        for unit in new:
            self._insert(unit)
        if self.size > self._budget or self.frame > max(max_frame, before[1]):
            for unit in new:
                self.by_page[unit.page].remove(unit)
            self.size, self.frame = before
            return False
        self.units.update(new)
        return True

    def _insert(self, unit: Unit) -> None:
        chosen = self.by_page[unit.page]
        at = bisect_left(chosen, unit.index, key=lambda each: each.index)
        before, after = chosen[at - 1] if at else None, chosen[at] if at < len(chosen) else None
        chosen.insert(at, unit)
        self.size += cost(before, unit) + cost(unit, after) - cost(before, after)
        self.frame += frame(before, unit) + frame(unit, after) - frame(before, after)


def choose(
    ranked: Sequence[Unit], lexical: Mapping[Unit, float], question: str, budget: int
) -> dict[Page, list[Unit]]:
    """Each page's units, in order. Nothing if the best one does not fit with its headings."""
    selection = ChosenUnits(budget)
    said = DuplicateFilter(question, across_pages=len({unit.page for unit in ranked}) > 1)
    misfits, asked = 0, list(content_words(question))
    for rank, unit in enumerate(ranked):
        if (unit in said and unit not in selection.units) or (rank and _says_nothing(unit, asked)):
            continue
        needed = [unit, *introduced(unit), *_referred_to(unit, lexical)]
        needed = [each for each in needed if each in lexical]  # none from before the offset
        # Many scraps, each under its own heading and link, say less than a few passages.
        max_frame = max(_FREE_FRAME, _FRAME_OF_BUDGET * budget, _FRAME_OF_CHOSEN * selection.size)
        fits = selection.add(*needed, max_frame=max_frame if rank else math.inf)
        if fits or (not rank and not _is_lead(unit) and selection.add(unit)):
            for each in filter(selection.units.__contains__, needed):
                said.add(each)
        elif not rank or (misfits := misfits + 1) > _MAX_MISFITS:
            break
        if fits and unit.page.result.verbatim == "code" and unit.block.headings:
            _add_definition(selection, unit, is_best=not rank)
        elif fits and rank < _WHOLE_LISTINGS:
            selection.add(*filter(lexical.__contains__, _listing(unit)))
        for each in () if rank else _surrounding(unit):
            if each in lexical and each not in said and not _is_lead(each) and selection.add(each):
                said.add(each)
    return selection.by_page


def _add_definition(selection: ChosenUnits, unit: Unit, *, is_best: bool) -> None:
    """All of it, or else its signature. If that is the best match, as much as fits from there."""
    heading = unit.block.headings[-1]
    units = unit.page.units_under(heading)
    if not selection.add(*units):
        signature = [each for each in units if each.start < heading.end]
        if selection.add(*signature) and is_best and unit in signature:
            all(map(selection.add, units))


def _says_nothing(unit: Unit, asked: Sequence[str]) -> bool:
    """A label that leads to nothing, and only repeats the question or announces what is absent."""
    if unit.block.kind != "label" or _is_lead(unit) or unit.shown() != unit.text:
        return False
    only_asked = sum(has_word(unit.words, word) for word in asked) >= len(unit.words.split())
    return only_asked or unit.text.rstrip("*").endswith(":")


def _is_lead(unit: Unit) -> bool:
    return next(introduced(unit), None) is not None


def introduced(unit: Unit) -> Iterator[Unit]:
    """A term, a table header, a question or a line that ends in a colon says nothing alone."""
    units = unit.page.all_units if unit.page.is_prose else []
    for following in units[unit.index + 1 : unit.index + 4]:
        leads = unit in following.leads and unit.block.kind not in ("item", "row")
        announces = unit.text.endswith((":", "?", "：", "？"))
        if not (leads or announces) or following.block.headings != unit.block.headings:
            return
        yield (unit := following)


def _referred_to(unit: Unit, lexical: Mapping[Unit, float]) -> list[Unit]:
    """The sentence that "It" or "However" follows, or the paragraph that a version note amends."""
    if not VERSION_NOTE.match(unit.text):
        return [before] if (before := unit.antecedent()) else []
    earlier = reversed(unit.page.all_units[max(unit.index - 20, 0) : unit.index])
    near = takewhile(lambda each: each.block.headings == unit.block.headings, earlier)
    texts = [each for each in near if not _in_note(each) and each.block.kind != "code"]
    amended = [each for each in texts if each.block is texts[0].block]
    return sorted(amended, key=lambda each: -lexical.get(each, 0))[:3]


def _in_note(unit: Unit) -> bool:
    return bool(VERSION_NOTE.match(unit.page.text, unit.block.start))


def _listing(unit: Unit) -> list[Unit]:
    """A short block of code, such as a command's grammar, is best read whole."""
    block = unit.block
    if block.kind != "code" or block.end - block.start > _LISTING_CHARS:
        return []
    near = unit.page.all_units[max(unit.index - 10, 0) : unit.index + 10]
    return [each for each in near if each.block is block]


def _surrounding(unit: Unit) -> Iterator[Unit]:
    """The best unit is worth the sentences around it."""
    units, size = unit.page.all_units, len(unit.text)
    for step in (1, -1, 2, -2, 3):
        if 0 <= unit.index + step < len(units):
            other = units[unit.index + step]
            is_sibling = (other.block.headings, other.leads) == (unit.block.headings, unit.leads)
            is_near = other.block is unit.block or (step == 1 and is_sibling)
            if is_near and size + len(other.text) <= _SURROUNDING_CHARS:
                size += len(other.text)
                yield other
