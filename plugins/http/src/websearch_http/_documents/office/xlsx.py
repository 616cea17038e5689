"""Excel's XLSX. calamine reads the values, and the XML says how each cell is shown."""

import datetime
import functools
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from lxml import etree
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from ..output import RefusalError, send
from . import cells, marks
from .package import Element, Package, attribute, note_damage, text_of
from .tables import Grid

_TRUE = ("1", "true")
_MAX_COLUMNS, _MAX_CELLS = 16_384, 1_000_000
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")

_Place = tuple[int, int]


@dataclass
class _Style:
    number_format: int
    font: str
    is_struck: bool


@dataclass
class _Details:
    """What calamine does not tell of a sheet."""

    styles: dict[_Place, _Style] = field(default_factory=dict)
    rich_texts: dict[_Place, str] = field(default_factory=dict)
    links: dict[_Place, str] = field(default_factory=dict)
    unsaved: dict[_Place, str] = field(default_factory=dict)
    negatives: dict[_Place, str] = field(default_factory=dict)
    results: set[str | None] = field(default_factory=set)
    margins: dict[str, list[str]] = field(default_factory=lambda: {"Header": [], "Footer": []})


def read_xlsx(package: Package, data: bytes) -> Iterator[str]:
    try:
        values = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        raise RefusalError("damaged") from None
    yield from _Workbook(package, values).read()


class _Workbook:
    def __init__(self, package: Package, values: CalamineWorkbook) -> None:
        self._package, self._values, self._main = package, values, package.main_part()
        styles = package.xml(package.first_related(self._main, "styles"))
        self._codes = {
            int(each.get("numFmtId", 0)): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        self._styles = _styles(styles)
        strings = package.first_related(self._main, "sharedStrings")
        items = package.stream(strings, "{*}si") if b"rPr" in package.read(strings) else ()
        self._rich_texts = {str(n): text for n, item in enumerate(items) if (text := _rich(item))}

    def read(self) -> Iterator[str]:
        parts = self._package.related(self._main, "worksheet")
        charts = self._package.related(self._main, "chartsheet")
        for entry in self._package.xml(self._main).iterfind("{*}sheets/{*}sheet"):
            key, name, grid = attribute(entry, "id"), entry.get("name", ""), Grid()
            hidden = entry.get("state", "visible") != "visible"
            if key in charts:
                yield from cells.sheet(name, grid, self._drawings(charts[key]), hidden=hidden)
            if not (part := parts.get(key)):
                continue
            self._refuse_if_huge(part)
            try:
                details = self._details(part, grid)
                sheet = self._values.get_sheet_by_name(
                    name, load_merged_cells=True, load_hyperlinks=True
                )
            except (CalamineError, etree.XMLSyntaxError) as error:
                if "limit exceeded" in str(error):
                    raise RefusalError("area") from None
                note_damage(part)
                continue
            self._fill(grid, sheet, details)
            self._add_comments(grid, part)
            yield from cells.sheet(name, grid, self._drawings(part), hidden=hidden)
            for kind, texts in details.margins.items():
                yield from marks.margins(f"Page {kind.lower()}", texts)

    def _drawings(self, part: str) -> list[str]:
        texts: list[str] = []
        for drawing in self._package.related(part, "drawing").values():
            texts += dict.fromkeys(map(text_of, self._package.xml(drawing).iter("{*}txBody")))
            for chart in self._package.related(drawing, "chart", "chartEx").values():
                titles = self._package.xml(chart).iter("{*}title")
                texts.append(cells.chart(text_of(t) or t.findtext(".//{*}v", "") for t in titles))
        return texts

    def _refuse_if_huge(self, part: str) -> None:
        xml = self._package.read(part)
        if xml.count(b"</c>") + xml.count(b":c>") > _MAX_CELLS:
            raise RefusalError("cells", f"{_MAX_CELLS:,}")

    def _details(self, part: str, grid: Grid) -> _Details:
        details, y = _Details(), -1
        for element in self._package.stream(part, "{*}row", "{*}col", "{*}headerFooter"):
            name, is_hidden = etree.QName(element).localname, element.get("hidden") in _TRUE
            if name == "row":
                y = int(element.get("r", y + 2)) - 1
                self._note_cells(element, y, details)
                if is_hidden:
                    grid.hidden_rows.add(y)
            elif name == "col" and is_hidden:
                last = min(int(element.get("max", 0)), _MAX_COLUMNS)
                grid.hidden_columns.update(range(int(element.get("min", 1)) - 1, last))
            elif name == "headerFooter":
                for each in element:
                    text = cells.without_print_codes(each.text or "")
                    details.margins.get(etree.QName(each).localname[-6:], []).append(text)
        return details

    def _note_cells(self, row: Element, y: int, details: _Details) -> None:
        is_plain = not self._rich_texts and next(row.iter("{*}f", "{*}rPr"), None) is None
        x = -1
        for cell in row:
            x = _column(address.rstrip("0123456789")) if (address := cell.get("r")) else x + 1
            if style := self._styles.get(cell.get("s", "0")):
                details.styles[y, x] = style
                if len(cell) and (saved := cell[-1].text) and saved[0] == "-":
                    details.negatives[y, x] = saved
            if is_plain:
                continue
            saved, kind = cell.findtext("{*}v"), cell.get("t")
            if kind == "s" and saved in self._rich_texts:
                details.rich_texts[y, x] = self._rich_texts[saved]
            elif kind == "inlineStr" and (text := _rich(cell)):
                details.rich_texts[y, x] = text
            elif (formula := cell.findtext("{*}f")) is not None:
                details.results.add(saved)
                if address := cells.linked_by(formula):
                    details.links[y, x] = address
                if saved is None or (not saved and kind != "str"):
                    details.unsaved[y, x] = formula

    def _fill(self, grid: Grid, sheet: CalamineSheet, details: _Details) -> None:
        numbers = {}
        left = sheet.start[1] if sheet.start else 0
        rows = cast("Iterator[list[object]]", sheet.iter_rows(preserve_errors=True))
        for y, row in enumerate(rows):
            line = {}
            for x, value in enumerate(row, left) if row.count("") < len(row) else ():
                style = details.styles.get((y, x))
                if type(value) is float and style and style.number_format:
                    numbers[y, x] = value, style.number_format
                elif type(value) is float:
                    line[x] = cells.plain(value)
                elif style and (y, x) in details.negatives and not isinstance(value, str):
                    # calamine would give a negative time as a positive one.
                    numbers[y, x] = float(details.negatives[y, x]), style.number_format
                elif text := details.rich_texts.get((y, x)) or _text(value, style).strip():
                    line[x] = marks.to_html(text)
            if line:
                grid.rows[y] = line
        cells.fill_in(grid, numbers, self._codes)
        for (y, x), formula in details.unsaved.items():
            grid.rows.setdefault(y, {})[x] = marks.to_html(cells.uncalculated(formula))
        is_stale = self._package.xml(self._main).find("{*}calcPr[@fullCalcOnLoad]") is not None
        if is_stale and details.results == {"0"}:  # as XlsxWriter saves every formula
            send(note="zeros")
        for (y, x), style in details.styles.items():
            if style.is_struck and x in grid.rows.get(y, ()):
                grid.rows[y][x] = f"<s>{grid.rows[y][x]}</s>"
        links = {
            each.range[0]: f"{each.target}#{each.location or ''}".removesuffix("#")
            for each in sheet.hyperlinks
            if each.target
        }
        for (y, x), address in (details.links | links).items():
            line = grid.rows.setdefault(y, {})
            line[x] = cells.link(line.get(x, ""), address)
        grid.merged = [(*start, *end) for start, end in sheet.merged_cell_ranges]

    def _add_comments(self, grid: Grid, part: str) -> None:
        for name in self._package.related(part, "comments").values():
            for each in self._package.xml(name).iter("{*}comment"):
                if found := re.match(r"([A-Z]+)(\d+)", each.get("ref", "")):
                    text = marks.comment(_ESCAPED_CONTROL.sub(" ", text_of(each)))
                    grid.add(int(found[2]) - 1, _column(found[1]), marks.to_html(text))


def _styles(root: Element) -> dict[str, _Style]:
    """Those that change what a cell says, by the index that cells give."""
    fonts = dict(enumerate(root.iterfind("{*}fonts/{*}font")))
    styles = {}
    for index, each in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        font = fonts.get(int(each.get("fontId", 0)), each)
        is_struck = _setting(font, "strike") in _TRUE
        style = _Style(int(each.get("numFmtId", 0)), _setting(font, "name"), is_struck)
        if style.number_format or is_struck or marks.is_symbol_font(style.font):
            styles[str(index)] = style
    return styles


def _setting(holder: Element, path: str) -> str:
    return next((each.get("val", "1") for each in holder.iterfind(f"{{*}}{path}")), "")


def _rich(item: Element) -> str:
    """The text, if a part of it is raised, lowered or in a symbol font."""
    runs = [(run, run.findtext("{*}t") or "") for run in item.iter("{*}r")]
    spelled = "".join(
        marks.marked(
            marks.as_drawn(text, _setting(run, "rPr/{*}rFont")),
            marks.BY_ALIGNMENT.get(_setting(run, "rPr/{*}vertAlign"), ""),
        )
        for run, text in runs
    )
    return (
        "" if spelled == "".join(text for _, text in runs) else _ESCAPED_CONTROL.sub(" ", spelled)
    )


@functools.cache
def _column(letters: str) -> int:
    return functools.reduce(lambda total, c: total * 26 + ord(c) - 64, letters.upper(), 0) - 1


def _text(value: object, style: _Style | None) -> str:
    match value:
        case str():
            return marks.as_drawn(value, style.font) if style else value
        case bool():
            return str(value).upper()
        case CellError():
            return value.value
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' * (seconds < 10)}{seconds:g}"
    return str(value).removesuffix("000") if "." in str(value) else str(value)
