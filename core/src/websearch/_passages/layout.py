"""A page's blocks and sections, and the link that leads to each."""

import functools
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from urllib.parse import quote, unquote

from attrs import define

from websearch._passages.blocks import Block, split_blocks
from websearch._passages.file_parts import line_range
from websearch._passages.json_text import json_blocks, pointer_to
from websearch._passages.markup import visible, without_targets
from websearch._text import one_line
from websearch._urls import LINES, without_section
from websearch._values import FetchResult

_MAX_HEADING_CHARS = 200
_MAX_BARE_TERMS = 8
_HEADING_MARKS = re.compile(r"^[ \t>]*+(?:\S{1,4}[ \t](?=##))??#++\s++|\s#++$|\n[=-]++$")
_BLANK_LINES = re.compile(r"\s*(?:\n|\Z)|")
_RULE = re.compile(r"\n\n(?:---|\*\*\*|___)\n\n")
_PAGES = re.compile(r"page=(\d{1,9})(?:-(\d{1,9}))?")
_NOT_IN_SLUG = re.compile(r"[^\w -]")


# With attrs, since Python 3.11's own `cached_property` has one lock for all pages.
@define(eq=False, init=False, repr=False)
class Layout:
    """Offsets are in `text`, which begins at `result.offset` of the whole page."""

    result: FetchResult
    text: str
    _titles: dict[Block, str]
    _anchors: list[int]

    def __init__(self, page: FetchResult) -> None:
        self.result, self.text = page, page.content
        self._titles = {}
        self._anchors = [at - page.offset for at, _ in page.anchors]

    @functools.cached_property
    def blocks(self) -> list[Block]:
        if self.result.verbatim == "code":
            from websearch._passages.source_code import source_blocks  # slow to compile

            return source_blocks(self.text)
        return json_blocks(self.text) if self.result.verbatim == "json" else split_blocks(self.text)

    @property
    def is_prose(self) -> bool:
        return self.result.verbatim not in ("code", "json")

    def title(self, heading: Block) -> str:
        if heading.name is not None:
            return one_line(heading.name[:_MAX_HEADING_CHARS])
        if heading not in self._titles:
            line = _HEADING_MARKS.sub("", without_targets(self.text[heading.start : heading.end]))
            self._titles[heading] = line.strip().strip(" ¶\u200b")[:_MAX_HEADING_CHARS]
        return self._titles[heading]

    @functools.cached_property
    def ends(self) -> dict[Block, int]:
        """Each heading and term, in order, with the end of what is under it."""
        ends: dict[Block, int] = {}
        # A term with nothing indented under it is described by what follows, up to the next term.
        bare: list[Block] = []
        for before, block in pairwise([*self.blocks[:1], *self.blocks]):
            is_beside = before.headings == block.headings
            if (
                not is_beside
                or block.kind == "heading"
                or (block.kind == "term" and before not in bare)
            ):
                bare = []
            bare = [term for term in bare[-_MAX_BARE_TERMS:] if term not in block.leads]
            for owner in (*_owners(block), *bare):
                ends[owner] = block.end
            bare += [block] if block.kind == "term" else []
        return {owner: self._past_blank_lines(end) for owner, end in ends.items()}

    @property
    def headings(self) -> list[Block]:
        return [each for each in self.ends if each.kind == "heading"]

    def _past_blank_lines(self, position: int) -> int:
        blank = _BLANK_LINES.match(self.text, position)
        return blank.end() if blank else position

    @functools.cached_property
    def slugs(self) -> dict[Block, str]:
        """Names as Markdown sites make them, for the headings and terms without an anchor."""
        slugs, taken = {}, {name: 1 for _, name in self.result.anchors}
        for owner in sorted(self.ends, key=lambda each: each.kind == "term"):
            words = _NOT_IN_SLUG.sub("", visible(self.title(owner).partition("\n")[0]).lower())
            slug = words.strip().replace(" ", "-") or "section"
            count = taken.get(slug, 0)
            while (name := f"{slug}-{count}" if count else slug) in taken:
                count += 1
            taken[name], taken[slug], slugs[owner] = 1, count + 1, name
        return slugs

    def section(self, fragment: str) -> tuple[int, int] | None:
        """From the place of that name, to the end of the heading or term that it is under."""
        if not self.is_prose:
            named = (each for each in self.headings if each.identifier == fragment)
            return next(((each.start, self.ends[each]) for each in named), None)
        if pages := _PAGES.match(fragment):
            return self._pages(int(pages[1]), int(pages[2] or pages[1]))
        names = (fragment, unquote(fragment))
        anchors = zip(self._anchors, self.result.anchors, strict=True)
        start = next((at for at, (_, name) in anchors if name in names), None)
        if start is None:
            start = next((each.start for each, slug in self.slugs.items() if slug in names), None)
        if start is None:
            return None
        around = [end for owner, end in self.ends.items() if owner.start <= start < end]
        following = (owner.start for owner in self.ends if owner.start > start)
        return start, around[-1] if around else next(following, len(self.text))

    def _pages(self, first: int, last: int) -> tuple[int, int] | None:
        """All the text, if the provider has read only those pages."""
        anchors = zip(self._anchors, self.result.anchors, strict=True)
        starts = {int(page[1]): at for at, (_, name) in anchors if (page := _PAGES.match(name))}
        inside = [at for number, at in starts.items() if first <= number <= last]
        after = (at for number, at in starts.items() if number > last)
        if not inside:
            return None
        return 0 if inside[0] == min(starts.values()) else inside[0], next(after, len(self.text))

    def anchor(self, block: Block, before: int) -> str | None:
        """The best name of a place in the block, up to that offset."""
        first = bisect_left(self._anchors, block.start)
        if first < len(self._anchors) and self._anchors[first] < min(block.end, before):
            return self.result.anchors[first][1]
        return None

    def entry(self, block: Block) -> str | None:
        """Some pages set their entries apart with a rule and a named place, not with a heading."""
        above = bisect_right(self._rule_ends, block.start)
        if not above or (block.headings and block.headings[-1].start >= self._rule_ends[above - 1]):
            return None
        start = self._rule_ends[above - 1]
        return self.anchor(Block("text", start, start + 1), block.end)

    @functools.cached_property
    def _rule_ends(self) -> Sequence[int]:
        return [found.end() for found in _RULE.finditer(self.text)] if self._anchors else ()

    def pdf_page(self, position: int) -> str | None:
        nearest = bisect_right(self._anchors, position) - 1
        name = self.result.anchors[nearest][1] if nearest >= 0 else ""
        return name if is_pdf_page(name) else None

    @property
    def is_cited_by_lines(self) -> bool:
        return self.result.verbatim in ("text", "code") and self.result.format == "text"

    def link_to_lines(self, start: int, end: int) -> str:
        """The text may itself be some lines of a file, which its URL then names."""
        part = LINES.fullmatch(self.result.url.partition("#")[2])
        top = int(part["first"]) if part else 1
        end = start + len(self.text[start:end].rstrip())
        first, last = (top + bisect_left(self._line_ends, at) for at in (start, end))
        return self.link(line_range(first, last))

    @functools.cached_property
    def _line_ends(self) -> Sequence[int]:
        return array("L", (found.start() for found in re.finditer("\n", self.text)))

    def link_to_keys(self, keys: Iterable[str]) -> str:
        """The text may itself be a part of the JSON, which its URL then names."""
        part = self.result.url.partition("#")[2]
        return self.link((part if part.startswith("/") else "") + pointer_to(keys))

    def link_to(self, block: Block, start: int, end: int) -> str:
        """To a part of a block: its keys in JSON, its PDF page, or the term or heading above it."""
        if self.result.verbatim == "json":
            return self.link_to_keys(each.name or "" for each in block.headings)
        near = sorted((block, *reversed(block.leads)), key=lambda owner: owner.kind != "term")
        anchors = chain(
            (self.anchor(owner, end) for owner in near),
            [self.entry(block)],
            (self.anchor(heading, end) for heading in reversed(block.headings)),
        )
        return self.link(self.pdf_page(start) or next(filter(None, anchors), None))

    def link(self, fragment: str | None) -> str:
        url = self.result.url
        # In a single-page site the fragment is the route, and another would lead elsewhere.
        if not fragment or ("#" in without_section(url) and not self.result.verbatim):
            return url
        return f"{url.partition('#')[0]}#{quote(fragment, safe='!$&*+,/:;=?@%')}"


def is_pdf_page(fragment: str) -> bool:
    return fragment.startswith("page=")


def _owners(block: Block) -> list[Block]:
    above = (*block.headings, *block.leads, block)
    return [each for each in above if each.kind in ("heading", "term")]
