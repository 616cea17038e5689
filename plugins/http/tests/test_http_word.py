import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

W = nsdecls("w")


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def document(*paragraphs):
    file = docx.Document()
    for xml in paragraphs:
        file.element.body.insert(-1, parse_xml(f"<w:p {W}>{xml}</w:p>"))
    return file


def field(data, code):
    ends = (
        f'<w:fldChar w:fldCharType="begin">{data}</w:fldChar>',
        '<w:fldChar w:fldCharType="end"/>',
    )
    return f"<w:r>{ends[0]}</w:r><w:r><w:instrText>{code}</w:instrText></w:r><w:r>{ends[1]}</w:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (run("10") + run("-", RAISED) + run("3", RAISED) + run(" m"), "10^-3 m"),
        (run("$10") + run("12", RAISED), "$10^12"),
        (run("10") + run("6", '<w:rStyle w:val="Power"/>'), "10^6"),
        (run("10") + run("6", '<w:position w:val="8"/>'), "10^6"),
        (run("101") + run("2", '<w:vertAlign w:val="subscript"/>'), "101_2"),
        (symbol("Symbol", "F0B3") + run(" 5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>'), "≥ 5 μ"),
        (symbol("Wingdings", "F0FE") + run(" Flares"), "☑ Flares"),
        (run("Pier 4") + run("2", "<w:vanish/>"), "Pier 4 (hidden text: 2)"),
        (run("&lt;b&gt;4&lt;/b&gt; [a](b)"), "\\<b>4\\</b> \\[a\\](b)"),
    ],
    ids=[
        "pieces",
        "no cents",
        "style",
        "position",
        "lowered",
        "symbol",
        "tick",
        "hidden",
        "markup",
    ],
)
def test_text_says_what_its_look_says(read, xml, expected):
    file = document(xml)
    file.styles.add_style("Up", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    file.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).base_style = file.styles["Up"]
    page = read(file)
    assert (page.content, page.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("<w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>20</w:t></w:r>", "10-20"),
        (
            f"<w:r><w:ruby><w:rt>{run('しお')}</w:rt><w:rubyBase>{run('潮')}</w:rubyBase></w:ruby></w:r>",
            "潮(しお)",
        ),
        (field("", r'SYMBOL 163 \f "Symbol"') + run("5"), "≤5"),
        (field("<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>", "FORMCHECKBOX"), "☒"),
        (
            field(
                '<w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData>',
                "FORMCHECKBOX",
            ),
            "☐",
        ),
        (
            field(
                '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="Buoy"/>'
                '<w:listEntry w:val="Quay"/></w:ddList></w:ffData>',
                "FORMDROPDOWN",
            ),
            "Quay",
        ),
        (run("10") + run("1", RAISED) + run("2", RAISED + "<w:i/>") + run("4"), "10^12 4"),
    ],
    ids=["hyphen", "ruby", "symbol field", "ticked", "not ticked", "choice", "digit after"],
)
def test_what_word_does_not_store_as_text_is_read(read, xml, expected):
    assert read(document(xml)).content == expected


def test_a_symbol_of_an_unknown_font_is_reported(read):
    page = read(document(run("Depth ") + symbol("Charts", "F041")))
    assert page.content == "Depth \ufffd"
    assert "symbols" in page.warnings[0]


def test_comments_and_page_headers_are_kept(read):
    file = docx.Document()
    file.add_heading("Dredging", 1)
    paragraph = file.add_paragraph("Work starts in ")
    file.add_comment(paragraph.add_run("May"), "No: June", author="Pilot")
    paragraph.add_run(" at the pier.")
    file.sections[0].header.paragraphs[0].text = "Draft 7"
    file.sections[0].footer.paragraphs[0].text = "Page 1 of 3"
    page = read(file)
    assert page.content == (
        "Page header: Draft 7\n\n# Dredging\n\n"
        'Work starts in May at the pier. (Comment by Pilot on "May": No: June)'
    )
    assert page.title == "Dredging"


def test_tracked_changes_are_reported(read):
    gone = "<w:del><w:r><w:delText>4</w:delText></w:r></w:del>"
    page = read(document(f"{run('Pier ')}{gone}<w:ins>{run('2')}</w:ins>"))
    assert page.content == "Pier 2"
    assert "tracked changes" in page.warnings[0]


def listed(form, text, *items):
    properties = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="90"/></w:numPr></w:pPr>'
    file = document(*(properties + run(item) for item in items))
    numbering = file.part.numbering_part.element
    level = f'<w:start w:val="3"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
    shared = (
        f'<w:abstractNum {W} w:abstractNumId="90"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
    )
    numbering.insert(0, parse_xml(shared))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    return file


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        ("decimal", "%1.", "3. Oars\n4. Flares"),
        ("lowerRoman", "%1.", "- iii. Oars\n- iv. Flares"),
        ("upperLetter", "(%1)", "- (C) Oars\n- (D) Flares"),
        ("bullet", "☑", "- ☑ Oars\n- ☑ Flares"),
    ],
)
def test_a_list_keeps_its_labels_and_ticks(read, form, text, expected):
    assert read(listed(form, text, "Oars", "Flares")).content == expected


def test_an_empty_item_does_not_renumber_a_list(read):
    assert "5" in read(listed("decimal", "%1.", "Oars", "", "Flares")).content.splitlines()[-1]


def test_a_merged_cell_is_said_in_each_row(read):
    table = (file := docx.Document()).add_table(3, 2)
    for cell, text in zip(table._cells, ["Berth", "Fee", "Quay", "3", "", "19"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert read(file).content == "| Berth | Fee |\n| --- | --- |\n| Quay | 3 |\n| Quay | 19 |"


def test_a_passage_links_to_its_heading(read):
    file = docx.Document()
    for heading in ("Spring tides", "Neap tides"):
        file.add_heading(heading, 1)
        file.add_paragraph(f"{heading} come twice a month. " * 30)
    assert read(file, focus="neap", max_chars=300).passages[0].url.endswith("#neap-tides")


def test_asking_for_a_page_of_a_document_that_has_none_is_reported(read):
    assert "whole document" in read(document(run("Tides")), "#page=2").warnings[0]


def test_an_odt_file_keeps_raised_text_comments_notes_and_headers(read, opendocument):
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/>'
        "</style:style>"
        for name, look in [
            ("up", 'style:text-position="33% 58%"'),
            ("greek", 'fo:font-family="Symbol"'),
        ]
    )
    body = (
        '<text:p>10<text:span text:style-name="up">4</text:span><office:annotation>'
        "<dc:creator>Pilot</dc:creator><dc:date>2024-01-01</dc:date><text:p>Too much</text:p>"
        '</office:annotation> <text:span text:style-name="greek">m</text:span>g<text:note '
        'text:id="n" text:note-class="footnote"><text:note-body><text:p><text:a '
        'xlink:href="https://tides.test/">Survey</text:a></text:p></text:note-body></text:note></text:p>'
    )
    master = (
        "<style:master-page><style:header><text:p>Draft</text:p></style:header></style:master-page>"
    )
    page = read(opendocument("text", body, styles, master), links=True)
    assert page.content.split("\n\n") == [
        "Page header: Draft",
        "10^4 μg\\[1\\] (Comment by Pilot: Too much)",
        "\\[1\\] [Survey](https://tides.test/)",
    ]
    assert [link.url for link in page.links] == ["https://tides.test/"]
