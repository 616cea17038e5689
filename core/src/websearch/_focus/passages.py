"""Cutting Markdown or plain text into passages of a sentence or two."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_MIN_CHARS = 80
_MAX_CHARS = 400
# Passages grow on a huge page, so that their number, and with it the work, stays bounded.
_MAX_PASSAGES = 15_000
_MAX_HEADING_CHARS = 200

_BLOCK = re.compile(
    r"^(?P<fence>[ \t]*(?P<ticks>`{3,}+(?=[^`\n]*+$)|~{3,}+)[^\n]*+\n)"
    r"(?s:.*?)(?:^[ \t]*+(?P=ticks)[`~]*+[ \t\r]*$|\Z)"
    rf"|^(?P<level>#{{1,6}})[ \t][^\n]{{1,{_MAX_HEADING_CHARS}}}$"
    r"|^[^\S\n]*+\S[^\n]*+(?:\n(?![ \t]*+(?:```|~~~)|#{1,6}[ \t])[^\S\n]*+\S[^\n]*+)*+",
    re.MULTILINE,
)
_TABLE_HEAD = re.compile(r"\|[^\n]{0,500}\n\|[ :|-]{3,500}\n")
_SENTENCE_END = re.compile(r"[.!?؟।][\"')”]?\s+|[。！？]|\n(?=\s*(?:[-*+|>]|\d+\.) )")
_LINE_END = re.compile(r"\n")
_STRUCTURE = re.compile(r"```|~~~|\n#")


class Block(NamedTuple):
    """A paragraph, table or code block. A part of it needs `opener` and `closer` to be read."""

    start: int
    end: int
    headings: tuple[tuple[int, int], ...]
    opener: str = ""
    closer: str = ""


class Passage(NamedTuple):
    start: int
    end: int
    block: Block


def split_passages(text: str, budget: int) -> list[Passage]:
    floor = len(text) // _MAX_PASSAGES
    longest = max(min(_MAX_CHARS, budget // 2), floor, 1)
    shortest = max(min(_MIN_CHARS, longest // 2), floor // 2, 1)
    return [
        Passage(start, end, block)
        for block in _bounded(_blocks(text, floor), floor)
        for start, end in _spans(text, block, shortest, longest, budget)
    ]


def _bounded(blocks: Iterator[Block], floor: int) -> Iterator[Block]:
    """Once there are very many, small blocks are taken together whatever their kind."""
    yield from islice(blocks, _MAX_PASSAGES)
    for first in blocks:
        last = first
        while last.end - first.start < floor and (following := next(blocks, None)):
            last = following
        yield first if last is first else Block(first.start, last.end, first.headings)


def _blocks(text: str, floor: int) -> Iterator[Block]:
    path: dict[int, tuple[int, int]] = {}
    position = 0
    while found := _BLOCK.search(text, position):
        start, position = found.span()
        if found["level"]:
            level = len(found["level"])
            path = {depth: span for depth, span in path.items() if depth < level}
            path[level] = found.span()
            continue
        opener = closer = ""
        if found["fence"]:
            opener, closer = found["fence"], "\n" + found["ticks"]
        elif head := _TABLE_HEAD.match(text, start):
            opener = head[0]
        elif position - start < floor:
            # Tiny paragraphs are taken together, up to the next heading or fence.
            gap = text.find("\n\n", start + floor, start + 2 * floor)
            if gap != -1 and not _STRUCTURE.search(text, position, gap):
                position = gap
        yield Block(start, position, tuple(path.values()), opener, closer)


def _spans(
    text: str, block: Block, shortest: int, longest: int, budget: int
) -> Iterator[tuple[int, int]]:
    start, ending = block.start, _LINE_END if block.opener else _SENTENCE_END
    if block.closer:  # code is of little use in pieces
        shortest, longest = max(shortest, budget // 3), max(longest, budget // 2)
    while start < block.end:
        limit = min(start + longest, block.end)
        if found := ending.search(text, start + shortest, limit):
            end = found.end()
        elif limit == block.end:
            end = limit
        else:
            end = max(text.rfind(gap, start + shortest, limit) for gap in " \n") + 1 or limit
        if block.end - end < shortest // 2:
            end = block.end
        yield start, end
        start = end
