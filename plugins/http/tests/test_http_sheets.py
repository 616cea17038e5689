import datetime
import gzip
from pathlib import Path

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font

from websearch import WebError

FORMATS = [
    (-1234.1, "0.00;[Red]0.00", "-1234.10"),
    (-7.5, '"£"#,##0.00;[Red]"£"#,##0.00', "-£7.50"),
    (-0.031, "0.0%;[Red]0.0%", "-3.1%"),
    (-1234, "#,##0;(#,##0)", "(1,234)"),
    (-5, "0.0", "-5.0"),
    (-3, "0.00;;", "-3"),
    (42, ";;;", "42"),
    (1, "0%", "100%"),
    (123, "00000", "00123"),
    (3.5, '0.0" kg"', "3.5 kg"),
    (0.1 + 0.2, "General", "0.3"),
    (True, "General", "TRUE"),
    (datetime.date(2024, 2, 1), "dd/mm/yy", "2024-02-01"),
    (datetime.datetime(2024, 2, 1, 3, 4, 5), "m/d/yy h:mm", "2024-02-01 03:04:05"),
    (datetime.time(14, 5), "h:mm AM/PM", "14:05:00"),
    (1.25, "[h]:mm", "30:00:00"),
    (-0.25, "[h]:mm", "-6:00:00"),
]


def workbook(*rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


def lines(page):
    """Without the sheet's name, blank lines and tables' rules."""
    return [line for line in page.content.splitlines()[1:] if line and "---" not in line]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_a_number_keeps_its_sign_and_its_format(read, kind):
    if kind == "xlsx":
        book = workbook(["Berth", "Fee"], *(["Buoy", value] for value, _, _ in FORMATS))
        for y, (_, code, _) in enumerate(FORMATS, 2):
            book.active.cell(y, 2).number_format = code
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("Fees")
        for y, (value, code, _) in enumerate([("Fee", "General", ""), *FORMATS]):
            sheet.write(y, 0, "Buoy")
            sheet.write(y, 1, value, xlwt.easyxf(num_format_str=code))
    page = read(book)
    assert lines(page)[1:] == [f"| Buoy | {shown} |" for _, _, shown in FORMATS]
    assert page.warnings == ()


def test_a_formula_with_no_saved_value_says_so(read):
    page = read(workbook(["Berth", "Fee"], ["Buoy", 19], ["Total", "=SUM(B2:B2)"]))
    assert lines(page)[-1] == "| Total | (no saved value: =SUM(B2:B2)) |"
    assert "without a value" in page.warnings[0]


def test_hidden_cells_are_included_and_marked(read):
    book = workbook(["Berth", "Fee", "Cost"], ["Buoy", 19, 3], ["Quay", 8, 2])
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["C"].hidden = True
    book.create_sheet("Rates").append(["Tax", 20])
    book["Rates"].sheet_state = "veryHidden"
    page = read(book)
    assert lines(page) == [
        "| Berth | Fee | Cost (hidden column) |",
        "| Buoy | 19 | 3 |",
        "| Quay | 8 | 2 (hidden row) |",
        "## Rates (hidden sheet)",
        "| Tax | 20 |",
    ]
    assert "hidden" in page.warnings[0]


def test_an_xls_file_keeps_what_it_hides_merges_and_raises(read):
    sheet = (book := xlwt.Workbook()).add_sheet("Fees")
    sheet.write(0, 0, "Berth")
    sheet.write_rich_text(0, 1, ["m", ("2", xlwt.easyfont("escapement superscript"))])
    sheet.write_merge(1, 2, 0, 0, "Quay")
    sheet.write(1, 1, 19)
    sheet.write(2, 1, 8)
    sheet.write(3, 0, "Total")
    sheet.write(3, 1, xlwt.Formula("SUM(B2:B3)"))
    sheet.row(2).hidden = True
    (rates := book.add_sheet("Rates")).write(0, 0, "Tax")
    rates.visibility = 1
    page = read(book)
    assert lines(page)[:3] == ["| Berth | m^2 |", "| Quay | 19 |", "| Quay | 8 (hidden row) |"]
    assert lines(page)[-2:] == ["## Rates (hidden sheet)", "Tax"]
    assert "never have been calculated" in page.warnings[1]


def test_a_cell_keeps_its_note_link_and_symbols(read):
    raised = TextBlock(InlineFont(vertAlign="superscript"), "4")
    dose = CellRichText("10", raised, " ", TextBlock(InlineFont(rFont="Symbol"), "m"), "g")
    book = workbook([], [None, "Paper", "Dose", "Done", "Was"], [None, "Survey", dose, "ü", 7])
    book.active["B3"].hyperlink = "https://tides.test/survey"
    book.active["C3"].comment = Comment("One <b>sample</b>\nonly", "Pilot")
    book.active["D3"].font = Font(name="Wingdings")
    book.active["E3"].font = Font(strike=True)
    page = read(book, links=True)
    assert lines(page)[1] == (
        "| [Survey](https://tides.test/survey) "
        "| 10^4 μg (Comment: One \\<b>sample\\</b> only) | ✓ | ~~7~~ |"
    )
    assert [link.url for link in page.links] == ["https://tides.test/survey"]


@pytest.mark.parametrize(
    ("rows", "merged", "expected"),
    [
        (
            [["Fees"], ["Year", 2024], ["Berth", "Day", "Week"], ["Buoy", 3, 19]],
            ["A1:C1"],
            ["Fees", "Year 2024", "| Berth | Day | Week |", "| Buoy | 3 | 19 |"],
        ),
        (
            [["Berth", 2024], [None, "Day", "Week"], ["Buoy", 3, 19]],
            ["A1:A2", "B1:C1"],
            ["| Berth | 2024 Day | 2024 Week |", "| Buoy | 3 | 19 |"],
        ),
        ([[None, "Fee"], ["Buoy", 3]], [], ["|  | Fee |", "| Buoy | 3 |"]),
        (
            [["Berth", "Day", "Week"], ["Quay", "Free"], [None, 1, 2], ["Buoy", 3, 19]],
            ["A2:A3", "B2:C2"],
            [
                "| Berth | Day | Week |",
                "| Quay | Free | Free |",
                "| Quay | 1 | 2 |",
                "| Buoy | 3 | 19 |",
            ],
        ),
    ],
    ids=["titles", "two rows", "corner", "merged"],
)
def test_each_row_stands_under_its_columns_names(read, rows, merged, expected):
    assert lines(read(workbook(*rows, merged=merged))) == expected


def test_a_blank_row_starts_a_table_only_before_a_new_header(read):
    first = [["Berth", "Fee"], ["Buoy", 3], [], ["Quay", "n/a"], ["Slip", 4]]
    page = read(workbook(*first, [], ["Boats"], ["Name", "Length"], ["Tern", 7]))
    assert page.content.count("| --- | --- |") == 2
    assert "| Quay | n/a |\n| Slip | 4 |\n\nBoats\n\n| Name | Length |\n| ---" in page.content


def grid(text):
    """Rows are parted by ";" and cells by ","."""
    return [[each or None for each in row.split(",")] for row in text.split(";")]


def test_tables_side_by_side_come_apart_with_their_titles(read):
    book = workbook(
        *grid("Harbour;Fees,,,Boats;Berth,Fee,,Name,Length;Buoy,3,,Tern,7;Quay,19,,Skua,9")
    )
    book.active.merge_cells("A1:E1")
    book.active.row_dimensions[5].hidden = True
    assert lines(read(book)) == [
        "Harbour",
        "Fees",
        "| Berth | Fee |",
        "| Buoy | 3 |",
        "| Quay | 19 (hidden row) |",
        "(Beside the previous table:)",
        "Boats",
        "| Name | Length |",
        "| Tern | 7 |",
        "| Skua | 9 (hidden row) |",
    ]


BESIDE = {
    "three": (
        3,
        "Berth,Fee,,Boat,Length,,Crew,Age;Buoy,3,,Tern,7,,Cook,40;Quay,9,,Skua,9,,Mate,31",
    ),
    "same key": (2, "Year,Rain,,Year,Sun;2020,3,,2011,7;2021,4,,2012,9"),
    "longer": (2, "Berth,Fee,,Depth,Rate;Buoy,3,,1,7;,,,2,8;,,,3,9"),
    "shorter": (2, "Berth,Fee,,Code,Means;A,3,,N,North;B,4,,S,South;C,5;D,6"),
    "lower": (2, "Berth,Fee;Buoy,3,,Boat,Length;Quay,4,,Tern,7;,,,Skua,9"),
    "no corner": (2, ",Day,Week,,,Day,Week;Buoy,3,9,,Tern,1,2;Quay,4,8,,Skua,3,4"),
    "stacked": (3, "Berth,Fee,,Boat,Length;A,1,,Tern,7;B,2;C,3,,Crew,Age;D,4,,Cook,40;,,,Mate,31"),
    "balance": (2, "Assets,2024,,Debts,2024;Cash,3,,Loans,7;Stock,9,,Tax,5;,12,,,12"),
    "years": (1, "Item,,2024,,2023;Sales,,10,,9;Costs,,4,,3"),
    "quarters": (1, ",2023,,,2024;Item,Q1,Q2,,Q1,Q2;Sales,1,2,,3,4;Costs,5,6,,7,8;,6,8,,10,12"),
    "missing": (1, "Item,Plan,,Actual,Change;Sales,1,,n/a,4;Costs,5,,none,8"),
    "currency": (1, "Item,Count,,Price,Tax;Oars,1,,CHF 30,4;Rope,5,,CHF 12,8"),
    "remarks": (1, "Item,Cost,,Remark,By;Oars,1,,Worn,Cook;Rope,5,,New,Mate"),
    "few remarks": (1, "Item,Cost,,Remark,Extra;Oars,1,,Worn,2;Rope,5;Sail,7,,Torn,3"),
    "one remark": (1, "Item,Cost,,Remark,By;Oars,1,,Worn,Cook;Rope,5;Sail,7"),
    "one column": (1, "Item,Cost,,Remark;Oars,1,,Worn;Rope,5;Sail,7"),
    "kinds": (1, "Item,Cost,,Unit,Count;Oars,1,,Each,2;Sail,5,,Each,1"),
    "dates": (1, "Bill,Sum,,Paid on,Paid;A,1,,2024-01-02,1;B,5,,2024-02-03,4"),
}


@pytest.mark.parametrize(("count", "text"), BESIDE.values(), ids=BESIDE)
def test_a_blank_column_parts_tables_but_a_spacer_does_not(read, count, text):
    assert read(workbook(*grid(text))).content.count("\n| ---") == count


def charted():
    book = workbook(["Berth", "Fee"], ["Buoy", 3], ["Quay", 19])
    book.active.title = "Fees"
    book.active.oddHeader.left.text = "R&&D draft"
    for sheet, title in [(book.active, "Fees by berth"), (book.create_chartsheet("Trend"), None)]:
        chart = BarChart()
        chart.add_data(Reference(book.active, 2, 2, 2, 3))
        chart.title, chart.y_axis.title = title, title and "Pounds"
        sheet.add_chart(chart)
    return book


def test_a_chart_is_named(read):
    page = read(charted())
    assert lines(page)[3:] == [
        "(Chart: Fees by berth; Pounds)",
        "Page header: R&D draft",
        "## Trend",
        "(Chart)",
    ]
    assert page.warnings == ()


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_charts_and_text_boxes_are_read_in_the_other_formats(read, kind):
    """LibreOffice saved the files."""
    page = read(Path(__file__).with_name("files").joinpath(f"fees.{kind}.gz").read_bytes())
    said = page.content.splitlines()
    assert said.count("| Buoy | 3 (Comment: Per night) |") == page.content.count("Per night") == 1
    assert {"Page header: Draft 7 R&D", "Page footer: Harbour office"} <= set(said)
    assert "(Chart: Fees by berth; Pounds)" in said
    assert "## Trend\n\n(Chart: Ten years; Pounds)" in page.content
    assert f"## Notes\n\nNo tax on 潮. {'Long. ' * 1500}End" in page.content
    assert page.warnings == ()


def test_an_xls_file_whose_drawings_cannot_be_read_gives_its_cells_and_says_so(read):
    data = gzip.decompress(Path(__file__).with_name("files").joinpath("fees.xls.gz").read_bytes())
    title = b"\x0d\x01" + "Fees by".encode("utf-16-le")
    page = read(data.replace(title, title[:-2] + b"\0\xd8"))  # half a character
    assert "| Quay | 19 |" in page.content
    assert "charts" in page.warnings[0]


def test_a_long_sheet_is_one_table_and_a_focused_row_keeps_its_header(read):
    rows = [["Seal rock" if n == 2500 else f"Berth {n}", n, -n] for n in range(3000)]
    book = workbook(["Moorings"], [], ["Place", "Depth", "Change"], *rows)
    whole = read(book, whole=True).content
    assert whole.endswith("\n".join(f"| {a} | {b} | {c} |" for a, b, c in rows))
    assert "| Place | Depth | Change |" in read(book, focus="Seal rock", max_chars=1000).content


def test_a_sheet_of_billions_of_cells_is_refused_for_its_size(read):
    book = workbook(["Berth"])
    book.active["XFD1048576"] = "Buoy"
    with pytest.raises(WebError, match="limit") as caught:
        read(book)
    assert caught.value.code == "WEB_FETCH_TOO_LARGE"


def cell(text, keys="", more=""):
    paragraph = f"<text:p>{text}</text:p>" if text else ""
    return f"<table:table-cell {keys}>{more}{paragraph}</table:table-cell>"


def row(*cells, keys=""):
    return f"<table:table-row {keys}>{''.join(cells)}</table:table-row>"


def test_an_ods_file_gives_values_and_what_it_hides(read, opendocument):
    note = "<office:annotation><text:p>A refund</text:p></office:annotation>"
    rows = [
        row(cell("Berth"), cell("Fee")),
        row(
            cell("Buoy", 'table:number-rows-spanned="2"'), cell("7.50", 'office:value="-7.5"', note)
        ),
        row("<table:covered-table-cell/>", cell("1/2/24", 'office:date-value="2024-02-01"')),
        row(cell("x", 'table:number-columns-repeated="2"'), keys='table:visibility="collapse"'),
        row(
            cell('<text:a xlink:href="https://tides.test/">Total</text:a>'),
            cell("", 'table:formula="of:=1+2"'),
        ),
        row(
            cell("", 'table:number-columns-repeated="999"'),
            keys='table:number-rows-repeated="999999"',
        ),
    ]
    table = f'<table:table table:name="Fees">{"".join(rows)}</table:table>'
    assert lines(read(opendocument("spreadsheet", table)))[1:] == [
        "| Buoy | -7.50 (Comment: A refund) |",
        "| Buoy | 2024-02-01 |",
        "| x | x (hidden row) |",
        "| [Total](https://tides.test/) | (no saved value: =1+2) |",
    ]


def test_an_ods_file_that_repeats_a_cell_without_end_is_refused(read, opendocument):
    wide = cell("x", 'table:number-columns-repeated="9999"')
    rows = row(wide, keys='table:number-rows-repeated="999999"')
    with pytest.raises(WebError, match="repeated cells"):
        read(opendocument("spreadsheet", f"<table:table>{rows}</table:table>"))
