"""Tables of data become plain grids. Tables used for layout become ordinary blocks."""

from turbohtml import Axis, Element

_PARTS = ["caption", "thead", "tbody", "tfoot", "tr", "td", "th"]
_MAX_SPAN = 50
# Spans may add this many blank cells for each real one. Past that they are ignored.
_BLANKS_PER_CELL = 4
_SHORT_CELL = 80


def simplify_tables(root: Element) -> None:
    for table in root.select("table"):
        rows = [_children(row, "td", "th") for row in _rows(table)]
        if _is_layout(table, rows):
            groups = _children(table, *_PARTS)
            for part in (table, *groups, *_rows(table), *(cell for row in rows for cell in row)):
                part.tag = "div"
        else:
            _fill_spans(rows)


def _children(element: Element, *tags: str) -> list[Element]:
    return element.find_all(list(tags), axis=Axis.CHILDREN)


def _rows(table: Element) -> list[Element]:
    groups = _children(table, "thead", "tbody", "tfoot")
    return [row for group in groups for row in _children(group, "tr")]


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """A Markdown cell holds one line, so a table of code or of whole texts is layout too."""
    if table.attr("role") == "presentation" or max(map(len, rows), default=0) < 2:
        return True
    if table.select_one("table, pre, blockquote, h1"):
        return True
    return table.find("th") is None and (
        len(rows) < 2 or table.select_one("h2, h3, hr, br + br, p + p + p") is not None
    )


def _fill_spans(rows: list[list[Element]]) -> None:
    """Markdown has no spans. Added cells keep each value under its heading."""
    spare = _BLANKS_PER_CELL * sum(map(len, rows))
    above: dict[int, tuple[int, str]] = {}  # by column: the row where a span ends, and its text
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while spare > 0 and column in above and above[column][0] > number:
                cell.insert_before(_cell(above[column][1]))
                column, spare = column + 1, spare - 1
            width, height = _take_span(cell, "colspan"), _take_span(cell, "rowspan")
            width = min(width, _MAX_SPAN, max(spare, 1))
            if height > 1:
                text = cell.text
                for offset in range(width):
                    label = text if not offset and len(text) <= _SHORT_CELL else ""
                    above[column + offset] = (number + height, label)
            if width > 1:
                cell.insert_after(*(_cell("") for _ in range(width - 1)))
            column, spare = column + width, spare - (width - 1)


def _cell(text: str) -> Element:
    cell = Element("td")
    cell.text = text
    return cell


def _take_span(cell: Element, name: str) -> int:
    digits = cell.attr(name)
    if digits is None:
        return 1
    del cell.attrs[name]
    return max(int(digits[:9]), 1) if digits.isdecimal() else 1
