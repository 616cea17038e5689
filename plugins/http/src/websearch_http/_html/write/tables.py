"""Tables of data become plain grids. Tables used for layout become ordinary blocks."""

from turbohtml import Axis, Element, Text

_PARTS = ["caption", "thead", "tbody", "tfoot", "tr", "td", "th"]
# A grid may have this many blank cells for each real one. Past that, spans are ignored.
_BLANKS_PER_CELL = 4
_NOT_EXPANDED = "(Merged cells are not expanded below, so values may be under the wrong headings.)"
_TABLE_ROLES = "div:is([role=table], [role=grid])"
_CELL_ROLES = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
_SHORT_CELL = 80


def build_declared_tables(root: Element) -> None:
    """Gives real tags to a table that only its roles make one."""
    for holder in root.select(f"{_TABLE_ROLES}:not({_TABLE_ROLES} *)"):
        rows = []
        for row in holder.select("div[role=row]"):
            if cells := [c for c in _children(row, "div", "span") if c.matches(_CELL_ROLES)]:
                rows.append(Element("tr", None, [Element("td", None, list(c)) for c in cells]))
        if rows:
            holder.append(Element("table", None, [Element("tbody", None, rows)]))


def simplify_tables(root: Element) -> None:
    for table in root.select("table"):
        rows = [_children(row, "td", "th") for row in _rows(table)]
        if _is_layout(table, rows):
            groups = _children(table, *_PARTS)
            for part in (table, *groups, *_rows(table), *(cell for row in rows for cell in row)):
                part.tag = "div"
        elif len(set(map(len, rows))) > 1 or table.select_one("[colspan], [rowspan]"):
            table.remove("tr:not(:has(> td, > th))")
            _fill_grid(table, [row for row in rows if row])


def _children(element: Element, *tags: str) -> list[Element]:
    return element.find_all(list(tags), axis=Axis.CHILDREN)


def _rows(table: Element) -> list[Element]:
    groups = _children(table, "thead", "tbody", "tfoot")
    return [row for group in groups for row in _children(group, "tr")]


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """A Markdown cell holds one line, so a table of code or of whole texts is layout too."""
    widest = max(map(len, rows), default=0)
    if table.attr("role") == "presentation" or widest < 2:
        return True
    if widest * len(rows) > _most_cells(rows):
        return True
    if table.select_one("table, pre, blockquote, h1"):
        return True
    return table.find("th") is None and (
        len(rows) < 2 or table.select_one("h2, h3, hr, br + br, p + p + p") is not None
    )


def _most_cells(rows: list[list[Element]]) -> int:
    return 1000 + (1 + _BLANKS_PER_CELL) * sum(map(len, rows))


def _fill_grid(table: Element, rows: list[list[Element]]) -> None:
    """Markdown has no spans, and rows of unequal length would be written as HTML."""
    spans = {
        cell: (_pop_span(cell, "colspan"), _pop_span(cell, "rowspan"))
        for row in rows
        for cell in row
    }
    if (grid := _expand_spans(rows, spans)) is None:
        grid = [list(row) for row in rows]
        table.insert_before(Element("p", None, [Text(_NOT_EXPANDED)]))
    width = max(map(len, grid))
    for row, places in zip(rows, grid, strict=True):
        if len(row) < width and isinstance(line := row[0].parent, Element):
            places += [""] * (width - len(places))
            for place in places:
                line.append(Element("td", None, [Text(place)]) if isinstance(place, str) else place)


def _expand_spans(
    rows: list[list[Element]], spans: dict[Element, tuple[int, int]]
) -> list[list[Element | str]] | None:
    """Each row's cells, and texts that keep them under their headings. None if too wide."""
    most_columns = _most_cells(rows) // len(rows)
    above: dict[int, tuple[int, int, str]] = {}  # by first column: a span's end row, width and text
    lines = []
    for number, row in enumerate(rows):
        line: dict[int, Element | str] = {}
        column = 0
        for cell in (*row, None):
            while column in above and above[column][0] > number:
                _, width, line[column] = above[column]
                column += width
            if cell is not None:
                width, height = spans[cell]
                if height > 1:
                    label = cell.text if len(cell.text) <= _SHORT_CELL else ""
                    above[column] = (number + height, width, label)
                line[column] = cell
                column += width
        if len(line) > most_columns:
            return None
        lines.append(line)
    columns = sorted(set().union(*lines))  # one in which no cell starts would stay blank
    if len(columns) > most_columns:
        return None
    return [[line.get(column, "") for column in columns] for line in lines]


def _pop_span(cell: Element, name: str) -> int:
    digits = cell.attr(name)
    if digits is None:
        return 1
    del cell.attrs[name]
    return max(int(digits[:9]), 1) if digits.isdecimal() else 1
