"""A page as the sections that a search can find and link to."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from attrs import frozen

from websearch._passages.blocks import Block
from websearch._passages.layout import Layout
from websearch._passages.markup import LINK, visible
from websearch._passages.sentences import spans
from websearch._values import FetchResult

_FENCE = re.compile(r"^[-*+> \t]*+(?:```|~~~)[^\n]*+\n?", re.MULTILINE)
_MOST = 0.7
_LISTED_LINKS = 3
_ENTRY_CHARS = 100


@frozen(kw_only=True)
class Section:
    """The text under one heading or term, or a part of it, without Markdown syntax.

    `headings` are those above it, and `kind` says what most of it is.
    """

    url: str
    headings: tuple[str, ...]
    text: str
    kind: Literal["prose", "code", "links"]
    start: int
    end: int


class _Piece(NamedTuple):
    block: Block
    start: int
    end: int


def sections(page: FetchResult, max_chars: int) -> Iterator[Section]:
    """Split a page into sections, and long sections into parts of about `max_chars`."""
    layout = Layout(page)
    for (owners, _), blocks in groupby(layout.blocks, lambda b: (_owners(b), layout.entry(b))):
        headings = tuple(visible(layout.title(each)) for each in owners)
        run: list[_Piece] = []
        for piece in (each for block in blocks for each in _pieces(layout, block, max_chars)):
            is_next_page = run and layout.pdf_page(piece.start) != layout.pdf_page(run[0].start)
            if run and (piece.end - run[0].start > max_chars or is_next_page):
                yield _section(layout, headings, run)
                run = []
            run.append(piece)
        yield _section(layout, headings, run)


def _owners(block: Block) -> tuple[Block, ...]:
    chain = (*block.headings, *block.leads, block)
    return tuple(each for each in chain if each.kind in ("heading", "term"))


def _pieces(layout: Layout, block: Block, max_chars: int) -> list[_Piece]:
    if block.end - block.start <= max_chars:
        return [_Piece(block, block.start, block.end)]
    return [_Piece(block, *span) for span in spans(layout.text, block, max_chars // 2, max_chars)]


def _section(layout: Layout, headings: tuple[str, ...], run: Sequence[_Piece]) -> Section:
    texts, code, listed = [], 0, 0
    for block, start, end in run:
        text = written = layout.text[start:end]
        if block.kind == "code" or not layout.is_prose:
            text = _FENCE.sub("", written) if block.fence else written
            code += len(text)
        elif layout.result.format == "markdown":
            text = visible(written)
            labels = LINK.findall(written) if "](" in written else []
            is_entry = len(run) >= _LISTED_LINKS and len(text) <= _ENTRY_CHARS
            listed += len(text) if labels and is_entry else sum(map(len, labels))
        texts.append(text)
    most = _MOST * sum(map(len, texts))
    return Section(
        url=_link(layout, run),
        headings=headings,
        text="\n".join(texts),
        kind="code" if code > most else "links" if listed > most else "prose",
        start=run[0].start,
        end=run[-1].end,
    )


def _link(layout: Layout, run: Sequence[_Piece]) -> str:
    """A page that names no places has the names of the outline, which `fetch` understands."""
    block, start, end = run[0]
    if layout.is_cited_by_lines:
        return layout.link_to_lines(start, run[-1].end)
    if layout.is_prose and not layout.result.anchors and block.headings[1:]:
        return layout.link(layout.slugs[block.headings[-1]])
    return layout.link_to(block, start, end)
