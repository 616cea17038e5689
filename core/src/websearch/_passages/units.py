"""A page as the units that are scored: sentences, list items, table rows and runs of code."""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from attrs import define

from websearch._passages.blocks import Block
from websearch._passages.layout import Layout, is_pdf_page
from websearch._passages.markup import (
    opening_link,
    without_leaders,
    without_padding,
    without_targets,
)
from websearch._passages.sentences import spans
from websearch._passages.stopping import stop_if_abandoned
from websearch._passages.words import normal
from websearch._values import FetchResult, Spans

_MIN_CHARS = 30
_MAX_CHARS = 400
# All budgets from this one up give the same units.
FULL_BUDGET = 2 * _MAX_CHARS
# Units grow on a huge page, so that their number, and with it the work, stays bounded.
_MAX_UNITS = 30_000
_MAX_CONTEXT_CHARS = 60
_DECORATION = re.compile(r"[*`\\]|^\s*+[-+>] |\n.*")
_REFERS_BACK = re.compile(
    r"\W{0,20}(?:This|That|These|Those|It|Its|They|Their|He|She|His|Her|Such|Otherwise|However|"
    r"But|Instead|Then|So|Thus|Therefore)\b"
)


@define(eq=False)
class Unit:
    """`text` is without what says nothing, and `words` is its normal form.

    `leads` are the units that it cannot be read without.
    """

    page: "Page"
    index: int
    block: Block
    start: int
    end: int
    text: str
    words: str
    leads: tuple["Unit", ...]

    def shown(self) -> str:
        """A link keeps its target if it stands alone or in a list of links: that is its point."""
        page = self.page
        link = len(self.text) < self.end - self.start and opening_link(
            page.text, self.start, self.end
        )
        if not link or self.block.kind == "code":
            return self.text
        rest = page.text[link.end() : self.end]
        is_listed = self.start == self.block.start and self.block in page.listed_links
        if rest.strip("*.") and not is_listed:
            return self.text
        own = page.result.url.partition("#")[0]
        return link[0].replace(f"]({own}#", "](#") + without_targets(rest)

    def in_context(self) -> str:
        """For a ranker: one line that says what it is under, then the text.

        The page's title is left out, as it would make all units look alike.
        """
        headings = [each for each in self.block.headings[-1:] if each is not self.page.top_heading]
        names = [*map(self.page.title, headings), *(lead.text for lead in self.leads)]
        names = [_DECORATION.sub("", name).strip()[:_MAX_CONTEXT_CHARS] for name in names[-2:]]
        before = self.antecedent()
        text = f"{before.text} {self.text}" if before else self.text
        return f"{' > '.join(names)}\n{text.strip()}".strip()

    def antecedent(self) -> "Unit | None":
        """The sentence before one that opens with a word such as "It" or "However"."""
        if self.page.is_prose and self.start > self.block.start and _REFERS_BACK.match(self.text):
            return self.page.all_units[self.index - 1]
        return None


@define(eq=False, init=False, repr=False)
class Page(Layout):  # type: ignore[override]
    """A page parsed for any question. `units` are those of `all_units` from `offset` on.

    Each is within half of `budget`. With `within`, they are only those in these spans, and
    `weights` has the score of each one's span. The other blocks are then left unread.
    """

    all_units: list[Unit]
    units: list[Unit]
    top_heading: Block | None
    subject: str
    weights: dict[Unit, float]
    _urls: dict[Unit, str]

    def __init__(self, page: FetchResult, budget: int, offset: int = 0, within: Spans = ()) -> None:
        super().__init__(page)
        self._urls = {}
        self.all_units = list(self._cut(budget, offset, within))
        self.units = [unit for unit in self.all_units if unit.start >= offset]
        self.weights = {}
        for start, end, weight in sorted(within, key=lambda span: span[2]):
            self.weights |= dict.fromkeys(self._units_between(start, end), weight)
        if within:
            self.units = sorted(self.weights, key=lambda unit: unit.index)
        first = next((u.block.headings[0] for u in self.all_units[:30] if u.block.headings), None)
        self.top_heading = first if first and first.level == 1 and self.is_prose else None
        self.subject = normal(
            self.title(self.top_heading) if self.top_heading else page.title or ""
        )

    @functools.cached_property
    def words(self) -> str:
        """Of all the page, with its title and headings."""
        above = normal(" ".join([self.result.title or "", *map(self.title, self.headings)]))
        return above + "".join(unit.words[1:] for unit in self.all_units)

    @functools.cached_property
    def framed_words(self) -> list[str]:
        """The words of each of `all_units`, with its leads' and its headings' but the top one's."""
        titles = {each: normal(self.title(each)) for each in self.headings}
        titles |= {self.top_heading: ""} if self.top_heading else {}
        above = {block.headings for block in self.blocks}
        paths = {headings: "".join(map(titles.__getitem__, headings)) for headings in above}
        return [
            "".join([paths[unit.block.headings], *(lead.words for lead in unit.leads), unit.words])
            for unit in self.all_units
        ]

    @functools.cached_property
    def listed_links(self) -> set[Block]:
        """The entries that open with a link, as the entry before or after them does."""
        entries = [each for each in self.blocks if each.kind in ("item", "term", "label")]
        linked = {each for each in entries if opening_link(self.text, each.start, each.end)}
        return {each for pair in pairwise(entries) if linked.issuperset(pair) for each in pair}

    def units_under(self, heading: Block) -> list[Unit]:
        return self._units_between(heading.start, self.ends[heading])

    def _units_between(self, *bounds: int) -> list[Unit]:
        first, last = (bisect_left(self.units, at, key=lambda unit: unit.start) for at in bounds)
        return self.units[first:last]

    def _blocks_to_read(self, within: Spans) -> set[Block]:
        blocks = set[Block]()
        for start, end, _ in within:
            first = bisect_left(self.blocks, start + 1, key=lambda block: block.end)
            last = bisect_left(self.blocks, end, key=lambda block: block.start)
            blocks.update(
                each for block in self.blocks[first:last] for each in (block, *block.leads)
            )
        return blocks

    def _cut(self, budget: int, offset: int, within: Spans) -> Iterator[Unit]:
        floor = len(self.text) // _MAX_UNITS
        longest = max(min(_MAX_CHARS, budget // 2), 2 * floor, 20)
        shortest = max(min(_MIN_CHARS, longest // 2), floor)
        pdf_pages = [
            at - self.result.offset for at, name in self.result.anchors if is_pdf_page(name)
        ]
        breaks = sorted({offset, *pdf_pages} - {0})
        leading: dict[Block, Unit] = {}
        index, wanted = 0, self._blocks_to_read(within)
        for block in self.blocks:
            stop_if_abandoned()
            if within and block not in wanted:  # an empty unit, so that the gap is still marked
                leading[block] = Unit(self, index, block, block.start, block.end, "", " ", ())
                index += 1
                yield leading[block]
                continue
            leads = tuple(map(leading.__getitem__, _needed(block.leads))) if block.leads else ()
            parts = spans(self.text, block, shortest, longest)
            for start, end in _broken_at(breaks, parts) if breaks else parts:
                text = self._plain(block, start, end)
                unit = Unit(self, index, block, start, end, text, normal(text), leads)
                index += 1
                # A paragraph leads on by its last sentence, anything else by its opening.
                if start == block.start or block.kind == "text":
                    leading[block] = unit
                if start == block.start and block.kind in ("row", "item"):
                    leads = (*leads, unit)
                yield unit

    def _plain(self, block: Block, start: int, end: int) -> str:
        text = self.text[start:end]
        if block.kind == "code" or self.result.format == "html":
            return text
        if block.kind == "label" and block.level:  # or all that follows would seem to be under it
            return f"**{self.title(block).strip('*')}**"
        if self.result.format == "markdown":
            text = without_targets(text)
        return without_padding(text) if block.kind in ("row", "header") else without_leaders(text)

    def url(self, unit: Unit) -> str:
        if unit not in self._urls:
            self._urls[unit] = self.link_to(unit.block, unit.start, unit.end)
        return self._urls[unit]


def _needed(leads: tuple[Block, ...]) -> list[Block]:
    """Terms, and the two nearest leads but for a second item, as in a thread of replies."""
    outer, nearest = leads[:-2], list(leads[-2:])
    if len(nearest) == 2 and nearest[0].kind == nearest[1].kind == "item":
        del nearest[0]
    return [*(lead for lead in outer if lead.kind in ("term", "label")), *nearest]


def _broken_at(breaks: list[int], parts: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for start, end in parts:
        inside = breaks[bisect_left(breaks, start + 1) : bisect_left(breaks, end)]
        yield from pairwise([start, *inside, end])
