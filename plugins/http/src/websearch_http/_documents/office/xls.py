"""Excel's older XLS, which xlrd reads."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import xlrd
from xlrd.biffh import unpack_unicode
from xlrd.compdoc import CompDoc
from xlrd.sheet import Sheet

from ..output import send
from . import cells, marks
from .tables import Grid

_BY_ESCAPEMENT = {1: marks.RAISED, 2: marks.LOWERED}
# Kinds of record, from Microsoft's specification [MS-XLS].
_START, _END, _SHEET, _OBJECT, _OBJECT_TEXT, _MORE = 0x809, 0x0A, 0x85, 0x5D, 0x1B6, 0x3C
_CHART_LABEL, _CHART_TEXT, _CHART_TEXT_USE = 0x1025, 0x100D, 0x1027
_MARGINS = {0x14: "Page header", 0x15: "Page footer"}
# Kinds of object. The others with a text are notes, buttons and the like.
_SHAPES = (2, 3, 4, 6, 9, 30)


@dataclass
class _Extras:
    """What xlrd does not tell of a sheet. It also passes over sheets that are one chart."""

    name: str = ""
    is_hidden: bool = False
    boxes: list[str] = field(default_factory=list)
    charts: list[list[str]] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)


def read_xls(data: bytes) -> Iterator[str]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # which is only of the container's bookkeeping
            logfile=io.StringIO(),
        )
        grids = {sheet.name: _grid(book, sheet) for sheet in book.sheets()}
    except Exception:  # xlrd raises whatever an odd record leads to, and anydoc is more lenient
        yield from cells.read_shown_cells(data)
        return
    try:
        sheets = _extras(data)
    except Exception:  # as for a file of Excel 95, whose records differ
        send(note="drawings")
        sheets = [_Extras(each.name, each.visibility > 0) for each in book.sheets()]
    for each in sheets:
        drawings = [*each.boxes, *map(cells.chart, each.charts)]
        yield from cells.sheet(
            each.name, grids.get(each.name, Grid()), drawings, hidden=each.is_hidden
        )
        yield from each.margins


def _extras(data: bytes) -> list[_Extras]:
    file = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    stream, sheets = file.get_named_stream("Workbook") or b"", []
    for kind, entry in _records(stream, 0):
        if kind == _SHEET:
            sheets.append(sheet := _Extras(unpack_unicode(entry, 6, lenlen=1), entry[4] > 0))
            _note_extras(sheet, _records(stream, int.from_bytes(entry[:4], "little")))
    return sheets


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of one sheet, with those of the charts in it."""
    depth, start = 0, at
    while depth or at == start:
        kind, size = struct.unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : at + 4 + size]
        at, depth = at + 4 + size, depth + (kind == _START) - (kind == _END)


def _note_extras(sheet: _Extras, records: Iterator[tuple[int, bytes]]) -> None:
    is_shape, title, missing = False, "", 0
    for kind, data in records:
        if kind == _START and data[2] == 0x20:
            sheet.charts.append([])
        elif kind in (_CHART_LABEL, _CHART_TEXT):  # a label need not have a text of its own
            title = unpack_unicode(data, 2, lenlen=1) if kind == _CHART_TEXT else ""
        elif kind == _CHART_TEXT_USE and data[0] != 4:  # not the label of a point
            sheet.charts[-1].insert(0 if data[0] == 1 else len(sheet.charts[-1]), title)
        elif kind == _OBJECT:
            is_shape = data[4] in _SHAPES
        elif kind == _OBJECT_TEXT and is_shape:
            missing = int.from_bytes(data[10:12], "little")
            sheet.boxes.append("")
        elif kind == _MORE and missing > 0:
            sheet.boxes[-1] += data[1:].decode("utf-16-le" if data[0] else "latin-1", "replace")
            missing -= (len(data) - 1) // (2 if data[0] else 1)
        elif kind in _MARGINS and data and not sheet.charts:
            text = cells.without_print_codes(unpack_unicode(data, 0))
            sheet.margins += marks.margins(_MARGINS[kind], [text])


def _grid(book: xlrd.Book, sheet: Sheet) -> Grid:
    grid = Grid(
        merged=[
            (top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells
        ],
        hidden_rows={y for y, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={x for x, column in sheet.colinfo_map.items() if column.hidden},
    )
    numbers, struck = {}, []
    for y in range(sheet.nrows):
        for x, (kind, value) in enumerate(
            zip(sheet.row_types(y), sheet.row_values(y), strict=True)
        ):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            style = book.xf_list[sheet.cell_xf_index(y, x)]
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and style.format_key:
                numbers[y, x] = float(value), style.format_key
            elif value == "":
                send(note="empty formulas")  # other blank cells are not stored as text
            elif isinstance(value, str):
                runs = [(0, style.font_index), *sheet.rich_text_runlist_map.get((y, x), ())]
                if text := _spelled(book, value, runs).strip():
                    grid.add(y, x, marks.to_html(text))
            else:
                grid.add(y, x, _plain(kind, value))
            if book.font_list[style.font_index].struck_out:
                struck.append((y, x))
    codes = {key: each.format_str for key, each in book.format_map.items() if each.format_str}
    cells.fill_in(grid, numbers, codes, from_1904=bool(book.datemode))
    for y, x in struck:
        if x in grid.rows.get(y, ()):
            grid.rows[y][x] = f"<s>{grid.rows[y][x]}</s>"
    for (y, x), link in sheet.hyperlink_map.items():
        if link.type == "url" and x in grid.rows.get(y, ()):
            address = str(link.url_or_path) + (f"#{link.textmark}" if link.textmark else "")
            grid.rows[y][x] = cells.link(grid.rows[y][x], address)
    for (y, x), note in sheet.cell_note_map.items():
        grid.add(y, x, marks.to_html(marks.comment(note.text)))
    return grid


def _spelled(book: xlrd.Book, text: str, runs: list[tuple[int, int]]) -> str:
    """`runs` has the offset at which each font starts."""
    pieces = []
    for (start, index), (end, _) in pairwise([*runs, (len(text), 0)]):
        font = book.font_list[index]
        drawn = marks.as_drawn(text[start:end], font.name)
        pieces.append(marks.marked(drawn, _BY_ESCAPEMENT.get(font.escapement, "")))
    return "".join(pieces)


def _plain(kind: int, value: float) -> str:
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(int(value), "#ERROR"))
    return str(bool(value)).upper() if kind == xlrd.XL_CELL_BOOLEAN else cells.plain(value)
