"""The ranker `lexical`: BM25 over each unit, its block and its section, and what is above it."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from websearch._passages.blocks import Block
from websearch._passages.names import Name, names_in
from websearch._passages.shares import with_shares
from websearch._passages.stopping import stop_if_abandoned
from websearch._passages.terms import is_in, weighted_terms
from websearch._passages.units import Page, Unit
from websearch._passages.words import content_words, normal

_SATURATION = 1.2
# An answer often sits a sentence or a paragraph away from the words of the question.
_SECTION = 0.5
_NEAR_CHARS = 1000
_PREVIOUS_UNIT = 0.25
_NEXT_UNIT = 0.15
# A word in the nearest heading, term or table header counts as this many in the text.
_FRAME = 1.1
_EACH_FRAME_FURTHER = 0.5
_TOP_HEADING = 0.3
_USUAL_FRAME_CHARS = 60
# The words of an identifier count already, and a symbol has none.
_IDENTIFIER = 2
_SYMBOL = 6

_TOP_OF_PAGE = 0.4
_TOP_UNITS = 40
_SECTION_OPENING = 1.2
_HAS_NUMBER = 1.1
_MOSTLY_LINKS = 0.5
_VERSION_NOTE = 0.7
_LEAD_PARAGRAPH = 0.15
_SAME_BLOCK_AGAIN = 0.1

VERSION_NOTE = re.compile(r"\W{0,20}(?:Changed|New|Added|Deprecated) (?:in|since) (?:version|v?\d)")
_ASKS_FOR_NUMBER = re.compile(
    r" (?:when|how (?:many|much|long|old|large|big|far|tall|high|often)|year|date|cost|price) "
)
_DIGIT = re.compile(r"\d")
_CONTENTS_LINE = re.compile(r"… ?\w{1,4}$", re.MULTILINE)


class _Groups:
    """BM25 over units taken together by a key. `of` has each unit's group."""

    def __init__(self, keys: Iterable[Hashable], words: Sequence[str], by_length: float) -> None:
        numbers: dict[Hashable, int] = {}
        self.of = [numbers.setdefault(key, len(numbers)) for key in keys]
        self.sizes = sizes = [0] * len(numbers)
        for group, text in zip(self.of, words, strict=True):
            sizes[group] += len(text)
        average = sum(sizes) / len(sizes)
        self._damping = [_SATURATION * (1 - by_length + by_length * n / average) for n in sizes]
        self.scores = [0.0] * len(sizes)

    def add(self, weight: float, counts: Mapping[int, int], above: Mapping[int, float]) -> None:
        of, scores, damping = self.of, self.scores, self._damping
        totals = {of[index]: count for index, count in above.items()}
        for index, count in counts.items():
            totals[of[index]] = totals.get(of[index], 0) + count
        for group, total in totals.items():
            scores[group] += weight * total / (total + damping[group])


def lexical_scores(pages: Sequence[Page], question: str) -> list[float]:
    """For the units of all pages, in order. 0 where nothing matches."""
    units = [unit for page in pages for unit in page.units]
    titles = [page.subject for page in pages]
    names = names_in(question)
    terms, hints = weighted_terms(question, titles)
    if not terms and not names:
        terms, hints = hints, {}
    scores = _matches(units, names, terms, hints) if units else []
    wants_number = bool(_ASKS_FOR_NUMBER.search(normal(question)))
    asked, start = content_words(question), 0
    for page, title in zip(pages, titles, strict=True):
        part = slice(start, start := start + len(page.units))
        own = [
            score and score * _prior(unit, wants_number)
            for unit, score in zip(page.units, scores[part], strict=True)
        ]
        if 3 * sum(is_in(word, title) for word in asked) >= max(len(asked), 1):
            _favour_lead(page.units, own)
        scores[part] = own
    return with_shares(units, _varied(units, scores), question)


def _section(unit: Unit) -> Hashable:
    """The description of a term, or else what is under a heading."""
    for block in (unit.block, *reversed(unit.block.leads)):
        if block.kind == "term":
            return block
    return unit.block.headings[-1] if unit.block.headings else unit.page


def _matches(
    units: Sequence[Unit],
    names: Sequence[Name],
    terms: Mapping[str, float],
    hints: Mapping[str, float],
) -> list[float]:
    words = [unit.words for unit in units]
    frames = _frames(units)
    own = _Groups(range(len(units)), words, 0.3)
    blocks = _Groups((unit.block for unit in units), words, 0.6)
    sections = _Groups(map(_section, units), words, 0.6)

    def add(weight: float, counts: Mapping[int, int], framed: Sequence[dict[int, float]]) -> None:
        stop_if_abandoned()
        above: dict[int, float] = {}
        for under in framed:  # outer ones come first, so the nearest wins
            above |= under
        found = len(counts) + len(framed)
        rarity = math.log(1 + (max(len(units) - found, 0) + 0.5) / (found + 0.5))
        for groups in (own, blocks, sections):
            groups.add(weight * rarity, counts, above)

    def add_term(term: str, weight: float) -> None:
        counts = {index: text.count(term) for index, text in enumerate(words) if term in text}
        add(weight, counts, [frame.under for frame in frames if term in frame.words])

    for term, weight in terms.items():
        add_term(term, weight)
    for name in names:
        counts = {index: n for index, unit in enumerate(units) if (n := name.count(unit.text))}
        framed = [frame.under for frame in frames if name.count(frame.text)]
        add(_SYMBOL if name.is_symbol else _IDENTIFIER, counts, framed)
    matched = [score > 0 for score in sections.scores]
    for term, weight in hints.items():
        add_term(term, weight)
    scores = [0.0] * len(units)
    for index, section in enumerate(sections.of):
        if not matched[section]:
            continue
        score = own.scores[index] + blocks.scores[blocks.of[index]]
        # In a long section, a match elsewhere says little of a unit that has none of its own.
        shared = _SECTION * sections.scores[section]
        score += min(shared, score + shared * _NEAR_CHARS / sections.sizes[section])
        if index + 1 < len(units) and sections.of[index + 1] == section:
            score += _NEXT_UNIT * own.scores[index + 1]
        continues = index > 0 and sections.of[index - 1] == section
        if continues:
            score += _PREVIOUS_UNIT * own.scores[index - 1]
        opens = not continues or units[index - 1].block.kind == "term"
        scores[index] = score * _SECTION_OPENING if opens else score
    return scores


class _Frame(NamedTuple):
    """A heading or a lead, and what its words count for in the units `under` it."""

    text: str
    words: str
    under: dict[int, float]


def _frames(units: Sequence[Unit]) -> list[_Frame]:
    frames: dict[Block | Unit, _Frame] = {}
    for index, unit in enumerate(units):
        chain: tuple[Block | Unit, ...] = (*unit.block.headings, *unit.leads)
        # Only a term takes the place of a heading.
        nearest = len(chain) - (2 if unit.leads and unit.leads[-1].block.kind != "term" else 1)
        for depth, frame in enumerate(chain):
            if frame not in frames:
                text = frame.text if isinstance(frame, Unit) else unit.page.title(frame)
                frames[frame] = _Frame(text, normal(text), {})
            _, text, under = frames[frame]
            weight = _FRAME * _EACH_FRAME_FURTHER ** max(nearest - depth, 0)
            if len(text) > _USUAL_FRAME_CHARS:
                weight *= math.sqrt(_USUAL_FRAME_CHARS / len(text))
            is_top = isinstance(frame, Block) and frame.level == 1 and unit.page.is_prose
            under[index] = weight * _TOP_HEADING if is_top else weight
    return [frame for frame in frames.values() if len(frame.under) < len(units) or len(frames) == 1]


def _prior(unit: Unit, wants_number: bool) -> float:
    """How likely a unit is to answer anything, by its place and its look."""
    prior = 1 + _TOP_OF_PAGE / (1 + unit.index / _TOP_UNITS)
    if wants_number and _DIGIT.search(unit.text):
        prior *= _HAS_NUMBER
    if VERSION_NOTE.match(unit.text):
        prior *= _VERSION_NOTE
    is_link = unit.block.kind in ("item", "label") and len(unit.text) < (unit.end - unit.start) / 2
    if is_link or ("…" in unit.text and _CONTENTS_LINE.search(unit.text)):
        prior *= _MOSTLY_LINKS
    return prior


def _favour_lead(units: Sequence[Unit], scores: list[float]) -> None:
    """An article's first paragraph holds the main facts of its subject, in words of its own."""
    blocks = (unit.block for unit in units[:80] if unit.block.kind == "text")
    lead = next((block for block in blocks if block.end - block.start > 150), None)
    bonus = _LEAD_PARAGRAPH * max(scores, default=0)
    for index, unit in enumerate(units[:100]):
        if unit.block is lead:
            scores[index] += bonus


def _varied(units: Sequence[Unit], scores: list[float]) -> list[float]:
    """So that one long paragraph or table does not take the whole budget."""
    taken: Counter[Block] = Counter()
    for index in sorted(range(len(units)), key=scores.__getitem__, reverse=True):
        block = units[index].block
        if block.leads and block.leads[-1].kind == "header":
            block = block.leads[-1]
        taken[block] += 1
        scores[index] /= taken[block] ** _SAME_BLOCK_AGAIN
    return scores
