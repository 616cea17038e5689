"""OpenDocument's sheets, which store each cell's text as it is shown.

anydoc tells neither the value behind the text nor what is hidden, and needs over 1 GB for a large
sheet. So the rows are taken from lxml, one at a time.
"""

from collections.abc import Iterator

from lxml import etree

from ..output import RefusalError
from . import cells, marks
from .opendocument import OFFICE, TABLE, TEXT, Looks, margins, properties, take_comment, words
from .package import Element, Package, attribute, note_damage, resolve
from .tables import Grid, Row

_SHEET, _COLUMN, _ROW = f"{TABLE}table", f"{TABLE}table-column", f"{TABLE}table-row"
_SHAPES = f"{TABLE}shapes"  # those that are tied to no cell
_STYLES = (f"{OFFICE}font-face-decls", f"{OFFICE}automatic-styles")
_COLUMNS_REPEATED, _ROWS_REPEATED = (
    f"{TABLE}number-columns-repeated",
    f"{TABLE}number-rows-repeated",
)
_COLUMNS_SPANNED, _ROWS_SPANNED = f"{TABLE}number-columns-spanned", f"{TABLE}number-rows-spanned"
_VALUE, _DATE, _FORMULA = f"{OFFICE}value", f"{OFFICE}date-value", f"{TABLE}formula"
_PARAGRAPH, _COMMENT = f"{TEXT}p", f"{OFFICE}annotation"
_SPACES = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
_MAX_COLUMNS = 16_384
# A few bytes can repeat a cell a billion times.
_MAX_REPEATED_CELLS = 1_000_000


def read_ods(package: Package) -> Iterator[str]:
    styles = package.xml("styles.xml")
    yield from margins(styles, "header")
    try:
        yield from _sheets(package, styles)
    except etree.XMLSyntaxError:
        note_damage("content.xml")
    yield from margins(styles, "footer")


def _sheets(package: Package, styles: Element) -> Iterator[str]:
    own_styles, looks = etree.Element("styles"), Looks(styles)
    grid, drawings, y, x, repeated = Grid(), list[str](), 0, 0, 0
    for element in package.stream("content.xml", _ROW, _COLUMN, _SHEET, _SHAPES, *_STYLES):
        is_hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
        if element.tag == _ROW:
            looks.spell_out(element)
            drawings += _charts(package, element)
            count, row = int(element.get(_ROWS_REPEATED, 1)), _row(element, y, grid)
            repeated += max(count * len(row) - len(element), 0)
            if repeated > _MAX_REPEATED_CELLS:
                raise RefusalError("repeats", f"{_MAX_REPEATED_CELLS:,}")
            numbers = range(y, y + count) if row else ()
            grid.rows.update(dict.fromkeys(numbers, row))
            grid.hidden_rows.update(numbers if is_hidden else ())
            y += count
        elif element.tag == _SHAPES:
            looks.spell_out(element)
            drawings += [*map(words, element), *_charts(package, element)]
        elif element.tag == _COLUMN:
            start, x = x, min(x + int(element.get(_COLUMNS_REPEATED, 1)), _MAX_COLUMNS)
            grid.hidden_columns.update(range(start, x) if is_hidden else ())
        elif element.tag == _SHEET:
            look = properties("table", styles, own_styles).get(attribute(element, "style-name"), {})
            name = attribute(element, "name")
            yield from cells.sheet(name, grid, drawings, hidden=look.get("display") == "false")
            grid, drawings, y, x = Grid(), [], 0, 0
        else:
            etree.SubElement(own_styles, "styles").extend(element)
            looks = Looks(styles, own_styles)


def _charts(package: Package, holder: Element) -> Iterator[str]:
    for each in holder.iter("{*}object"):
        content = package.xml(resolve("", f"{attribute(each, 'href')}/content.xml"))
        for chart in content.iterfind(f"*/{OFFICE}chart"):
            yield cells.chart(map(words, chart.iter("{*}title", "{*}subtitle")))


def _row(element: Element, y: int, grid: Grid) -> Row:
    """Also notes the row's merged cells in the grid."""
    row, x = {}, 0
    for cell in element:
        keys = dict(cell.items())
        start, x = x, min(x + int(keys.get(_COLUMNS_REPEATED, 1)), _MAX_COLUMNS)
        if html := _cell(cell, keys):
            for column in range(start, x):
                row[column] = html
            height, width = int(keys.get(_ROWS_SPANNED, 1)), int(keys.get(_COLUMNS_SPANNED, 1))
            if height * width > 1:
                grid.merged.append((y, start, y + height - 1, start + width - 1))
    return row


def _cell(cell: Element, keys: dict[str, str]) -> str:
    lines, remarks = [], ""
    for child in cell:
        if child.tag == _PARAGRAPH:
            lines.append(_line(child))
        elif child.tag == _COMMENT:
            remarks += marks.to_html(take_comment(child))
        else:  # a text box that is tied to the cell
            remarks += "".join(f" {_line(each)}" for each in child.iter(_PARAGRAPH))
    html, formula = " ".join(lines).strip(), keys.get(_FORMULA, "").partition("=")[2]
    if date := keys.get(_DATE):
        html = marks.to_html(date.removesuffix("T00:00:00").replace("T", " "))
    elif value := keys.get(_VALUE):
        html = cells.faithful(html, float(value))
    elif not lines:
        stored = (keys.get(f"{OFFICE}{kind}-value") for kind in ("string", "boolean", "time"))
        is_unsaved = formula and f"{OFFICE}value-type" not in keys
        text = cells.uncalculated(formula) if is_unsaved else next(filter(None, stored), "")
        html = marks.to_html(text)
    address = formula and cells.linked_by(formula)
    return (cells.link(html, address) if address else html) + remarks


def _line(element: Element) -> str:
    html = marks.to_html(element.text or "")
    for child in element:
        inner = " " if child.tag in _SPACES else _line(child)
        html += cells.link(inner, address) if (address := attribute(child, "href")) else inner
        html += marks.to_html(child.tail or "")
    return html
