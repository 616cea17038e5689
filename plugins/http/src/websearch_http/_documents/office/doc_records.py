"""The paragraphs of a DOC file with the look of their text, which no quick library tells.

The offsets, and the numbers of the properties, are those of Microsoft's specification [MS-DOC].
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from xlrd.compdoc import CompDoc

from ..output import send
from . import marks

_DELETED, _INSERTED, _HIDDEN, _ALIGNMENT, _POSITION = 0x0800, 0x0801, 0x083C, 0x2A48, 0x4845
_FONT, _SYMBOL, _CHARACTER_STYLE = 0x4A4F, 0x6A09, 0x4A30
_LIST, _LEVEL, _PARAGRAPH_STYLE = 0x460B, 0x260A, 0x4600
_SHORT_FORMS = {0x41: _DELETED, 0x42: _INSERTED, 0x5C: _HIDDEN, 0x68: _ALIGNMENT}
_PARTS = ("body", "footnotes", "margins", "macros", "comments", "endnotes", "boxes")
_ENDS = "\r\a\f\x0e"  # of a paragraph, a cell, a page and a column
_MAX_STYLE_DEPTH = 20

_Properties = dict[int, int]


class Paragraph(NamedTuple):
    end: int
    tick: str
    runs: list[tuple[str, marks.Look]]


class DocFile:
    """Raises whatever an odd record leads to. A position in the text counts units of UTF-16."""

    def __init__(self, data: bytes) -> None:
        file = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
        self._main: bytes = file.get_named_stream("WordDocument") or b""
        self._table: bytes = file.get_named_stream(f"{self._main[11] >> 1 & 1}Table") or b""
        self._fonts, self._styles = dict(enumerate(self._read_fonts())), self._read_styles()
        self._ticks = self._read_ticks()
        self._paragraphs = list(self._read_paragraphs())
        starts = accumulate(struct.unpack_from("<7I", self._main, 0x4C), initial=0)
        self._parts = dict(zip(_PARTS, pairwise(starts), strict=True))

    def part(self, name: str) -> list[Paragraph]:
        return self._between(*self._parts[name])

    def margins(self, kind: str) -> list[list[Paragraph]]:
        """After six separators of notes, each section has three headers and three footers."""
        stories = enumerate(self._stories("margins", 0xF2)[6:])
        return [each for n, each in stories if (n % 6 in (0, 1, 4)) == (kind == "header")]

    def comments(self) -> Iterator[tuple[list[Paragraph], str]]:
        """Each with its author."""
        names, authors, references = io.BytesIO(self._record(0x1BA)), [], self._record(0xBA)
        while name := names.read(2):
            authors.append(names.read(2 * _number(name)).decode("utf-16-le", "replace"))
        count = len(references) // 34
        for n, story in enumerate(self._stories("comments", 0xC2)[:count]):
            index = _number(references, 4 * (count + 1) + 30 * n + 20)
            yield story, "".join(authors[index : index + 1])

    def _stories(self, part: str, pointer: int) -> list[list[Paragraph]]:
        starts = (self._parts[part][0] + start for start in _longs(self._record(pointer))[:-1])
        return [self._between(start, end) for start, end in pairwise(starts)]

    def _between(self, *edges: int) -> list[Paragraph]:
        first, last = (bisect_right(self._paragraphs, at, key=lambda p: p.end) for at in edges)
        return self._paragraphs[first:last]

    def _record(self, pointer: int) -> bytes:
        start, size = struct.unpack_from("<II", self._main, pointer)
        return self._table[start : start + size]

    def _read_fonts(self) -> Iterator[str]:
        data = io.BytesIO(self._record(0x112)[4:])
        while size := data.read(1):
            yield data.read(size[0])[39:].decode("utf-16-le", "replace").partition("\0")[0]

    def _read_styles(self) -> dict[int, _Properties]:
        data = io.BytesIO(self._record(0xA2))
        header, own, parents = _sized(data), {}, {}
        for index in range(_number(header)):
            style = io.BytesIO(record := _sized(data))
            style.seek(_number(header, 2))
            style.read(2 * _number(style.read(2)) + 2)  # its name
            parents[index], kind = divmod(_number(record, 2), 16)
            own[index] = _properties(_sized(style)[2:]) if kind == 1 else {}
            own[index] |= _properties(_sized(style)) if kind in (1, 2) else {}

        def inherited(index: int, depth: int) -> _Properties:
            return (
                _over(inherited(parents[index], depth - 1), own[index])
                if depth and index in own
                else {}
            )

        return {index: inherited(index, _MAX_STYLE_DEPTH) for index in own}

    def _read_ticks(self) -> dict[tuple[int, int], str]:
        """By list and level. A list has a shared definition, of which it may replace levels."""
        lists, uses, shared = self._record(0x2E2), self._record(0x2EA), {}
        ticks: dict[tuple[int, int], str] = {}
        levels = io.BytesIO(self._table[_number(self._main, 0x2E2, 4) + len(lists) :])
        for at in range(2, 2 + 28 * _number(lists), 28):
            count = 1 if lists[at + 26] & 1 else 9
            shared[lists[at : at + 4]] = [self._read_tick(levels) for _ in range(count)]
        levels = io.BytesIO(uses[4 + 16 * _number(uses) :])
        for number, at in enumerate(range(4, 4 + 16 * _number(uses), 16), 1):
            ticks |= {(number, n): tick for n, tick in enumerate(shared.get(uses[at : at + 4], ()))}
            levels.read(4)
            for _ in range(uses[at + 12]):
                if (flags := _number(levels.read(8), 4)) & 0x20:
                    ticks[number, flags & 15] = self._read_tick(levels)
        return ticks

    def _read_tick(self, data: io.BytesIO) -> str:
        header = data.read(28)
        data.read(_number(header, 25, 1))
        font = _properties(data.read(_number(header, 24, 1))).get(_FONT, -1)
        bullet = data.read(2 * _number(data.read(2))).decode("utf-16-le", "replace")
        return marks.tick(bullet, self._fonts.get(font, ""))

    def _pieces(self) -> Iterator[tuple[int, int, int, _Properties]]:
        """Where each is stored, its bytes to a character, and what a fast save changed in it."""
        data, changes = io.BytesIO(self._record(0x1A2)), []
        while data.read(1) == b"\1":
            changes.append(_properties(data.read(_number(data.read(2)))))
        table = data.read()[4:]
        size = 4 * (len(table) // 12 + 1)
        entries = struct.iter_unpack("<2xIH", table[size:])
        for (first, last), (at, key) in zip(pairwise(_longs(table[:size])), entries, strict=True):
            start, width = (at % 2**30 // 2, 1) if at >> 30 else (at, 2)
            change = (
                changes[key >> 1] if key & 1 else {_SHORT_FORMS.get(key % 256 // 2, 0): key >> 8}
            )
            yield start, min(start + (last - first) * width, len(self._main)), width, change

    def _formats(self, pointer: int, *, of_paragraphs: bool) -> list[tuple[int, _Properties]]:
        """The properties that hold up to each offset. They are stored in pages of 512 bytes."""
        numbers, formats = _longs(self._record(pointer)), []
        for number in numbers[len(numbers) // 2 + 1 :]:
            page = self._main[512 * number : 512 * number + 512]
            size = 4 * (page[511] + 1)
            for n, end in enumerate(_longs(page[4:size])):
                at = 2 * page[size + n * (13 if of_paragraphs else 1)]
                if not of_paragraphs:
                    data = page[at + 1 : at + 1 + page[at]]
                else:  # its style comes first, without the number of that property
                    data = page[at + 1 : at + 2 * page[at]] or page[at + 2 :][: 2 * page[at + 1]]
                    data = struct.pack("<H", _PARAGRAPH_STYLE) + data
                formats.append((end, _properties(data) if at else {}))
        return [*sorted(formats, key=lambda each: each[0]), (2**32, {})]

    def _read_paragraphs(self) -> Iterator[Paragraph]:
        of_runs = self._formats(0xFA, of_paragraphs=False)
        of_paragraphs = self._formats(0x102, of_paragraphs=True)
        position, runs = 0, []
        for at, end, width, change in self._pieces():
            while at < end:
                stop, own = _format_at(of_runs, at)
                stop = min(stop, end)
                text = self._main[at:stop].decode(
                    "cp1252" if width == 1 else "utf-16-le", "replace"
                )
                for part in filter(None, re.split(f"(?<=[{_ENDS}])", text)):
                    length = len(part.encode("utf-16-le")) // 2
                    position, at = position + length, at + length * width
                    runs.append((part, own | change))
                    if part[-1] in _ENDS:
                        yield self._paragraph(position, runs, _format_at(of_paragraphs, at - 1)[1])
                        runs = []
                at = stop

    def _paragraph(
        self, end: int, runs: list[tuple[str, _Properties]], own: _Properties
    ) -> Paragraph:
        style = self._styles.get(own.get(_PARAGRAPH_STYLE, 0), {})
        merged = style | own
        tick = self._ticks.get((merged.get(_LIST, 0), merged.get(_LEVEL, 0)), "")
        return Paragraph(end, tick, [(text, self._look(style, each)) for text, each in runs])

    def _look(self, style: _Properties, own: _Properties) -> marks.Look:
        style = style | self._styles.get(own.get(_CHARACTER_STYLE, -1), {})
        value = _over(style, own).get
        if value(_DELETED) or value(_INSERTED):
            send(note="changes")
        code, font = divmod(value(_SYMBOL, value(_FONT, 0xFFFF)), 0x10000)
        name = self._fonts.get(font, "")
        moved = marks.shift((value(_POSITION, 0) ^ 0x8000) - 0x8000)
        return marks.Look(
            font=name if marks.is_symbol_font(name) else "",
            symbol=marks.symbol(code) if code else "",
            shift={1: marks.RAISED, 2: marks.LOWERED}.get(value(_ALIGNMENT, 0), moved),
            is_hidden=bool(value(_HIDDEN)),
            is_deleted=bool(value(_DELETED)),
        )


def _number(data: bytes, at: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def _longs(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _sized(data: io.BytesIO) -> bytes:
    """Bytes that follow their count, and are padded to an even one."""
    size = _number(data.read(2))
    return data.read(size + size % 2)[:size]


def _properties(data: bytes) -> _Properties:
    """A property's number also gives the size of its value, unless the value starts with it."""
    found, at = {}, 0
    while at + 2 < len(data):
        key = _number(data, at)
        size = (1, 1, 2, 4, 2, 2, 1 + data[at + 2], 3)[key >> 13]
        found[key], at = _number(data, at + 2, size), at + 2 + size
    return found


def _over(base: _Properties, own: _Properties) -> _Properties:
    """For a switch, 128 means as in the style, and 129 the opposite."""
    switches = (key for key in (_HIDDEN, _DELETED, _INSERTED) if own.get(key, 0) >= 128)
    return base | own | {key: base.get(key, 0) ^ own[key] & 1 for key in switches}


def _format_at(formats: list[tuple[int, _Properties]], at: int) -> tuple[int, _Properties]:
    return formats[bisect_right(formats, at, key=lambda each: each[0])]
