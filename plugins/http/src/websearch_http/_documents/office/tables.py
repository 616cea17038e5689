"""Cells on a grid as HTML tables, in which each row can be read with only the header beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from ..output import send

# The HTML of each cell that is not blank, by column.
Row = dict[int, str]

# A long table comes in pieces. All but the first start so, and repeat the header.
CONTINUED = "<table data-continued>"
PIECE_CHARS = 40_000

_NUMBER = re.compile(r"[^\w<]*\d[\d.,\s]*\W*")
_YEAR_OR_DATE = re.compile(r"(19|20)\d\d([-/–]\d+){0,2}")
# What stands for a missing figure, a formula's error, and our own remarks.
_NO_NAME = re.compile(r"\W*(n/?a|none|nil|tb[acd]|unknown|x)\W*|[-–—.:?*…]+|#[A-Z].*|\(no .*", re.I)
# It starts with a letter, but not with the code of a currency before an amount.
_LABEL = re.compile(r"(<[^>]*>)*(?![A-Z]{3}\W*\d)[^\W\d]")
_MAX_REPEATED_CHARS = 300
_MAX_HEADER_ROWS = 4
_ROWS_AHEAD = 20


@dataclass
class Grid:
    """Rows and columns count from 0. `merged` holds (top, left, bottom, right), all included."""

    rows: dict[int, Row] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def add(self, row: int, column: int, html: str) -> None:
        cells = self.rows.setdefault(row, {})
        cells[column] = cells.get(column, "") + html


@dataclass
class _Line:
    """A row with its merged cells filled in. `own` are the cells that were written in it."""

    number: int
    own: Row
    cells: Row
    groups_columns: bool = False
    reaches_down: bool = False


def tables(grid: Grid, *, is_sheet: bool = False) -> Iterator[str]:
    """A sheet may hold several tables, under or beside one another, and has titles in its cells."""
    lines = _filled_lines(grid)
    for block in _blocks(lines) if is_sheet else [lines]:
        if is_sheet and (starts := _starts_beside(block)):
            for index, rows in enumerate(_divided(block, starts, grid.rows)):
                yield "<p>(Beside the previous table:)</p>" if index else ""
                yield from tables(replace(grid, rows=rows), is_sheet=True)
            continue
        titles = _count_titles(block) if is_sheet else _count_captions(block)
        for line in block[:titles]:
            yield f"<div>{' '.join(text for _, text in sorted(line.own.items()))}</div>"
        if block[titles:]:
            yield from _table(block[titles:], grid.hidden_columns)


def _filled_lines(grid: Grid) -> list[_Line]:
    lines = {n: _Line(n, row, dict(row)) for n, row in sorted(grid.rows.items()) if row}
    columns = {column for row in grid.rows.values() for column in row}
    for top, left, bottom, right in grid.merged:
        if top not in lines or not (text := lines[top].own.get(left)):
            continue
        across = [column for column in range(left, right + 1) if column in columns]
        down = [lines[number] for number in range(top, bottom + 1) if number in lines]
        lines[top].groups_columns |= len(across) > 1
        for line in down[:-1]:
            line.reaches_down = True
        if len(across) * len(down) > 1 and _is_figure(text):
            send(note="merged")
        for line in down:
            for column in across:
                line.cells.setdefault(column, text if len(text) <= _MAX_REPEATED_CHARS else "〃")
    for number in grid.hidden_rows & lines.keys():
        line = lines[number]
        line.cells[max(line.cells)] += " (hidden row)"
        line.own = {column: line.cells[column] for column in line.own}
    if grid.hidden_rows & lines.keys() or grid.hidden_columns & columns:
        send(note="hidden")
    return list(lines.values())


def _is_figure(text: str) -> bool:
    """A number that is unlikely to name a column."""
    return bool(_NUMBER.fullmatch(text)) and not _YEAR_OR_DATE.fullmatch(text)


def _figures(line: _Line) -> set[int]:
    return {column for column, text in line.own.items() if _is_figure(text)}


def _names(line: _Line) -> set[int]:
    return {column for column, text in line.own.items() if not _NO_NAME.fullmatch(text)}


def _blocks(lines: list[_Line]) -> Iterator[list[_Line]]:
    """A new table starts after a blank row, where names stand over figures or over a new column."""
    start, used = 0, set[int]()
    for index, (before, line) in enumerate(pairwise(lines), 1):
        used |= before.cells.keys()
        if line.number == before.number + 1:
            continue
        ahead = lines[index : index + _ROWS_AHEAD]
        ahead = ahead[_count_lone_titles(ahead) :]
        height = _header_height(ahead)
        if not ahead[height:] or _figures(header := ahead[height - 1]):
            continue
        names, first = _names(header), ahead[height]
        if set() < _figures(first) <= names or (names & first.own.keys()) - used:
            yield lines[start:index]
            start, used = index, set()
    yield lines[start:]


def _divided(lines: list[_Line], starts: list[int], rows: dict[int, Row]) -> list[dict[int, Row]]:
    """These lines' rows, cut before each of these columns."""
    parts: list[dict[int, Row]] = [{} for _ in range(len(starts) + 1)]
    for line in lines:
        for column, text in rows[line.number].items():
            parts[bisect_right(starts, column)].setdefault(line.number, {})[column] = text
    return parts


def _starts_beside(lines: list[_Line]) -> list[int]:
    """The columns at which another table starts, after a blank column."""
    used = sorted({column for line in lines if len(line.own) > 1 for column in line.own})
    edges = [column for before, column in pairwise(used) if column > before + 1]
    if not edges:
        return []
    left, *others = _divided(lines, edges, {line.number: line.own for line in lines})
    starts = []
    for edge, right in zip(edges, others, strict=True):
        if _stands_alone(right, left):
            starts.append(edge)
            left = {}
        for number, row in right.items():
            left.setdefault(number, {}).update(row)
    return starts


def _stands_alone(right: dict[int, Row], left: dict[int, Row]) -> bool:
    """Columns after a mere spacer have a header too, but their rows are named on the left."""
    lines = [_Line(number, row, row) for number, row in right.items()]
    lines = lines[_count_titles(lines) :]
    if len(lines) < 2 or _figures(lines[0]) or all(len(row) < 2 for row in left.values()):
        return False
    header, *body = lines
    first, beside = min(min(line.own) for line in lines), left.get(header.number, {})
    if first in header.own and header.own[first] == beside.get(min(map(min, left.values()))):
        return True
    only_right = sum(len(line.own) > 1 and line.number not in left for line in body)
    rows = [line.own for line in body[_header_height(lines) - 1 :] if len(line.own) > 1]
    labels = [row.get(first, "") for row in rows]
    if not labels or not all(
        _LABEL.match(text) and not _NO_NAME.fullmatch(text) for text in labels
    ):
        return only_right > 1 and first in header.own
    if only_right:
        return True
    has_gaps = any(header.number < n < body[-1].number and n not in right for n in left)
    below = sum(n > body[-1].number and len(row) > 1 for n, row in left.items())
    is_shorter = below > 1 and len(labels) > 1
    has_figures = any(map(_figures, body)) and any(
        _is_figure(text) for row in left.values() for text in row.values()
    )
    return not has_gaps and len(set(labels)) == len(labels) and (has_figures or is_shorter)


def _count_lone_titles(lines: list[_Line]) -> int:
    """How many lines of one cell come first."""
    for index, (line, below) in enumerate(zip(lines, [*lines[1:], *lines[-1:]], strict=True)):
        if len(line.own) > 1 or line.reaches_down:
            return index
        if len(below.own) > 1 and sorted(below.cells)[1:] == sorted(line.cells):
            return index  # a header with nothing over the names of the rows
    return len(lines)


def _count_titles(lines: list[_Line]) -> int:
    """How many lines stand above a sheet's header. Some are pairs, as "Source:" and its value."""
    lone = _count_lone_titles(lines)
    for index in range(lone, min(lone + _ROWS_AHEAD, len(lines) - 1)):
        line, below = lines[index], lines[index + 1]
        if len(line.cells) <= 2 or (len(line.own) == 1 and not line.reaches_down):
            if min(line.cells) > min(below.cells):
                break
            continue
        is_apart = line.number > lines[index - 1].number + 1
        is_header = is_apart or (_figures(below) and not _figures(line))
        return index if is_header and len(below.cells) > 2 else lone
    return lone


def _count_captions(lines: list[_Line]) -> int:
    """Outside a sheet, only a cell that is merged across the table is a title."""
    width = max((len(line.cells) for line in lines), default=0)
    lone = lines[: _count_lone_titles(lines)]
    return sum(1 for _ in takewhile(lambda line: len(line.cells) == width, lone))


def _header_height(lines: list[_Line]) -> int:
    """A header goes on under cells that group its columns, and beside one that is merged down."""
    height = 1
    while height < min(len(lines) - 1, _MAX_HEADER_ROWS) and not _figures(lines[height]):
        above, line, below = lines[height - 1 : height + 2]
        groups = above.groups_columns or len(_names(line)) > len(above.cells) + 1
        is_like_header = (
            line.groups_columns or min(line.cells) > min(below.cells) or _figures(below)
        )
        if not (above.reaches_down or (groups and is_like_header and len(_names(line)) > 1)):
            break
        height += 1
    return height


def _table(lines: list[_Line], hidden_columns: set[int]) -> Iterator[str]:
    columns = sorted({column for line in lines for column in line.own})
    height = _header_height(lines)
    header = "<tr>"
    for column in columns:
        names = dict.fromkeys(line.cells.get(column, "") for line in lines[:height])
        header += f"<th>{' '.join(names)}{' (hidden column)' * (column in hidden_columns)}"
    piece, size = ["<table>", header], 0
    for line in lines[height:]:
        if size > PIECE_CHARS:
            yield "".join([*piece, "</table>"])
            piece, size = [CONTINUED, header], 0
        # One cell that is merged across the table is a subheading, and is said once.
        is_subheading = len(line.own) == 1 == len(set(line.cells.values()))
        cells = line.own if is_subheading else line.cells
        piece.append("<tr><td>" + "<td>".join([cells.get(column, "") for column in columns]))
        size += len(piece[-1])
    yield "".join([*piece, "</table>"])
