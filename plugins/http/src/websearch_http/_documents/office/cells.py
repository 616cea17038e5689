"""The text of a sheet's cells."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from ..output import send
from .marks import to_html
from .tables import Grid, tables
from .tree import Writer, read_tree

_SHOWS_SIGN = re.compile(r"^\D*[-−(]|[-−]\s*$")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,;)]', re.IGNORECASE)
# In a page header, "&" starts a font, a size, a colour, a position or a field.
_PRINT_CODE = re.compile(r'&(?:(&)|"[^"]*"|\d+|K\w{6}|[A-Z])')
_OOXML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OOXML}/officeDocument/2006/relationships"
# anydoc takes about 2 KB of memory for each cell.
_BATCH, _BATCH_WIDTH = 10_000, 50

# A number and the id of its format.
Formatted = tuple[float, int]


def sheet(name: str, grid: Grid, drawings: Sequence[str], *, hidden: bool) -> Iterator[str]:
    """`drawings` are the texts of its boxes and charts."""
    if not grid.rows and not any(drawings):
        return
    if hidden:
        send(note="hidden")
    slug = escape("-".join(name.lower().split()))
    yield f'<h2 id="{slug}">{to_html(name)}{" (hidden sheet)" * hidden}</h2>'
    yield from tables(grid, is_sheet=True)
    yield from (f"<p>{to_html(text)}</p>" for text in drawings)


def chart(titles: Iterable[str]) -> str:
    """The titles are those of the chart and of its axes."""
    said = "; ".join(filter(None, titles))
    return f"(Chart: {said})" if said else "(Chart)"


def without_print_codes(margin: str) -> str:
    return _PRINT_CODE.sub(lambda found: found[1] or " ", margin)


def read_shown_cells(data: bytes) -> Iterator[str]:
    """For a workbook that only anydoc reads."""
    send(note="shown cells")
    send(note="drawings")
    return Writer(read_tree(data, "xlsx"), is_workbook=True).write()


def plain(number: float) -> str:
    """A sheet keeps 15 digits. Any more are the noise of binary fractions."""
    return f"{number:.0f}" if number % 1 == 0 and abs(number) < 2**53 else f"{number:.15g}"


def faithful(shown: str, number: float) -> str:
    """A format may hide a number, or show only by a colour that it is negative."""
    if not shown.strip():
        return plain(number)
    loses_sign = number < 0 and re.search("[1-9]", shown) and not _SHOWS_SIGN.search(shown)
    return f"-{shown.strip()}" if loses_sign else shown


def uncalculated(formula: str) -> str:
    send(note="formulas")
    return f"(no saved value: ={formula})" if formula else "(no saved value)"


def linked_by(formula: str) -> str:
    return found[1] if (found := _LINK_FORMULA.match(formula)) else ""


def link(html: str, address: str) -> str:
    return f'<a href="{escape(address)}">{html or escape(address)}</a>'


def fill_in(
    grid: Grid,
    numbers: dict[tuple[int, int], Formatted],
    codes: dict[int, str],
    *,
    from_1904: bool = False,
) -> None:
    """Adds the numbers, by row and column, as their formats show them. Dates are in ISO form.

    anydoc applies formats well, but only to a workbook. So it is given workbooks of these numbers.
    `codes` has the formats that are not built in.
    """
    distinct, shown = list(dict.fromkeys(numbers.values())), {}
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        table = read_tree(_workbook(batch, codes, from_1904), "xlsx").blocks[-1].table
        assert table is not None
        cells = (slot.cell for row in table.grid[1:] for slot in row)
        for key, cell in zip(batch, cells, strict=False):
            blocks = cell.blocks if cell else ()
            text = "".join([each.text or "" for block in blocks for each in block.content or ()])
            shown[key] = to_html(faithful(text, key[0]))
    for (row, column), key in numbers.items():
        grid.add(row, column, shown[key])


def _workbook(numbers: list[Formatted], codes: dict[int, str], from_1904: bool) -> bytes:
    styles = {key: index for index, key in enumerate(dict.fromkeys([0, *(k for _, k in numbers)]))}
    cells = [f'<c s="{styles[key]}"><v>{number!r}</v></c>' for number, key in numbers]
    edge = "<c><v>0</v></c>" * _BATCH_WIDTH  # blank cells at an edge would be trimmed
    rows = ["".join(cells[at : at + _BATCH_WIDTH]) for at in range(0, len(cells), _BATCH_WIDTH)]
    data = "".join(f"<row>{row}</row>" for row in (edge, *rows, edge))
    formats = "".join(
        f'<numFmt numFmtId="{key}" formatCode="{escape(codes[key])}"/>'
        for key in styles
        if key in codes
    )
    uses = "".join(f'<xf numFmtId="{key}"/>' for key in styles)
    names = f'xmlns="{_OOXML}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}"'
    parts = {
        "_rels/.rels": _relations(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _relations(worksheet="sheet.xml", styles="styles.xml"),
        "xl/workbook.xml": f'<workbook {names}><workbookPr date1904="{from_1904:d}"/>'
        '<sheets><sheet name="Numbers" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {names}><numFmts>{formats}</numFmts>"
        f"<cellXfs>{uses}</cellXfs></styleSheet>",
        "xl/sheet.xml": f"<worksheet {names}><sheetData>{data}</sheetData></worksheet>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return file.getvalue()


def _relations(**targets: str) -> str:
    each = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{each}</Relationships>'
