"""Reading JSON in place, so that every part keeps its offsets and its spelling.

The converter has checked that the text is JSON, and not nested too deeply.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple
from urllib.parse import unquote

from websearch._passages.blocks import MAX_BLOCKS, Block
from websearch._passages.stopping import stop_if_abandoned
from websearch._text import encodable

# Each level is scanned once more, so these bound the time.
_PASSAGE_LEVELS, _OUTLINE_LEVELS = 12, 4
# A value as small as this is read whole.
_RECORD_CHARS = 400
_BETWEEN = re.compile(r"[\s,:]*+")
# Only a value's end is wanted, so nothing is built.
_DECODER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)


class Member(NamedTuple):
    """Of an object, or of an array, where its key is its index. It begins at its key."""

    key: str
    start: int
    value: int
    end: int


_Key = tuple[str, tuple[str, ...], Member]


def root_of(text: str) -> Member:
    start = _next(text, 0)
    return Member("", start, start, len(text.rstrip()))


def members(text: str, parent: Member) -> Iterator[Member]:
    if not _is_container(text, parent):
        return
    start = _next(text, parent.value + 1)
    for index in count():
        if text[start] in "]}":
            return
        key, value = str(index), start
        if text[parent.value] == "{":
            key, after = _DECODER.raw_decode(text, start)
            value = _next(text, after)
        end = _DECODER.raw_decode(text, value)[1]
        yield Member(encodable(key), start, value, end)
        start = _next(text, end)


def pointer_to(keys: Iterable[str]) -> str:
    """As a URL's fragment has it (RFC 6901)."""
    return "".join(
        "/" + key.replace("~", "~0").replace("/", "~1").replace("%", "%25") for key in keys
    )


def keys_of(pointer: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in unquote(pointer).split("/")[1:]]


def json_blocks(text: str) -> list[Block]:
    """Each record, and each run of plain values, under the keys that lead to it."""
    blocks: list[Block] = []

    def add(parent: Member, headings: tuple[Block, ...]) -> None:
        stop_if_abandoned()
        before, run = len(blocks), None
        is_split = parent.end - parent.value > _RECORD_CHARS and len(headings) < _PASSAGE_LEVELS
        for member in members(text, parent) if is_split or not headings else ():
            if _is_container(text, member) and len(blocks) < MAX_BLOCKS:
                level, run = len(headings) + 1, None
                key = Block("heading", member.start, member.value, level=level, name=member.key)
                add(member, (*headings, key))
            elif run:
                run.end = member.end
            else:
                blocks.append(run := Block("code", member.start, member.end, headings=headings))
        if len(blocks) == before:
            blocks.append(Block("code", parent.start, parent.end, headings=headings))

    add(root_of(text), ())
    return blocks


def json_outline(text: str) -> list[_Key]:
    """The label and the path of each key, in order, of as many levels as can be listed."""
    keys: list[_Key] = []
    level: list[_Key] = [("", (), root_of(text))]
    for _ in range(_OUTLINE_LEVELS):
        below = (key for _, path, parent in level for key in _listed(text, parent, path))
        level = list(islice(below, MAX_BLOCKS))
        if len(keys) + len(level) >= MAX_BLOCKS and keys:
            break
        keys += level
    return sorted(keys, key=lambda key: key[2].start)


def _listed(text: str, parent: Member, path: tuple[str, ...]) -> Iterator[_Key]:
    """An array's first item stands for all of them."""
    found = members(text, parent)
    for member in found:
        is_item = text[parent.value] == "["
        label = f"item 0 of {1 + sum(1 for _ in found):,}" if is_item else member.key
        yield label, (*path, member.key), member


def _is_container(text: str, member: Member) -> bool:
    return text[member.value] in "[{"


def _next(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position
