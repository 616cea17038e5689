import gzip
from pathlib import Path

import pytest

FONTS = (
    r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}"
    r"{\f2\fcharset2 Wingdings;}{\f3\fcharset204 Arial;}{\f4\fcharset134 SimSun;}}"
)


def saved(name):
    """LibreOffice saved these files."""
    return gzip.decompress(Path(__file__).with_name("files").joinpath(f"{name}.gz").read_bytes())


def rtf(text):
    return rf"{{\rtf1\ansi\deff0{FONTS}{text}}}".encode()


def test_the_same_digits_are_raised_in_one_paragraph_and_not_in_another(read):
    page = read(saved("survey.doc"))
    assert page.content.split("\n\n") == [
        "Page header: Draft 7",
        "Buoy 104",
        "Buoy 10^4",
        "Silt: 10^-3 **metres**",
        "(Comment by Pilot: Measure again)",
    ]
    assert page.warnings == ()


@pytest.mark.parametrize(
    ("name", "end"),
    [
        (
            "log.doc",
            ["Signed", "\\[1\\] Of 10^4 samples", "Keep clear", "(Comment by Pilot: Say μg)"],
        ),
        ("log.rtf", ["Keep clear", "Signed (Comment by Pilot: Say μg)", "\\[1\\] Of 10^4 samples"]),
    ],
)
def test_text_says_what_its_look_says(read, name, end):
    page = read(saved(name))
    assert page.content.split("\n\n") == [
        "Page header: All in μg",
        "# 1 Silt by the m^3",
        "Lead 5 μg, tin 2 μg, zinc 9 mg\\[1\\]",
        "Pay 200",
        "Pier 4 (hidden text: 2 潮😀) is [shut](https://tides.test/)",
        "(hidden text: Ask first)",
        "- ✓ Oars\n* ✗ Flares\n- Rope",
        "| Before | After |\n| --- | --- |\n| 3 mg | 3 μg |",
        *end,
        "Page footer: Harbour office",
    ]
    (warning,) = page.warnings
    assert "tracked changes" in warning


def test_symbols_and_hidden_text_are_read_as_word_itself_stores_them(read):
    """Word puts an inserted symbol in the formatting, and hides by reversing the style."""
    data = saved("log.doc")
    for old, new in [("4f4a0400514a0400", "096a0400a3f00000"), ("3c0801", "3c0881")]:
        assert bytes.fromhex(old) in data
        data = data.replace(bytes.fromhex(old), bytes.fromhex(new))
    text = read(data).content
    assert "Lead 5 ≤g" in text
    assert "Pier 4 (hidden text: 2 潮😀) is" in text
    assert "(hidden text: Ask first)" in text


def test_a_doc_file_whose_formatting_is_damaged_gives_its_text_and_says_so(read):
    data = bytearray(saved("log.doc"))
    pages = data.index(b"\xec\xa5") + 0xFA  # where the header points to the formatting
    data[pages : pages + 4] = bytes(4)
    page = read(bytes(data))
    assert "zinc 9 mg" in page.content
    assert "formatting of some text could not be read" in page.warnings[0]
    assert "comments" in page.warnings[1]


def test_a_checkbox_that_is_not_read_is_reported(read):
    box = rtf(r"{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}Flares")
    link, instruction = (text.encode("utf-16-le") for text in ('HYPERLINK "h', "FORMCHECKBOX"))
    for file in (box, saved("log.doc").replace(link, instruction)):
        assert "checkboxes" in read(file).warnings[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"10\super\endash 3\nosupersub  m, 10\up6 4\up0  and x{\up2 y}", "10^(–3) m, 10^4 and xy"),
        (r"{\f1 \'a3} 5 \f1 m\plain g", "≤ 5 μg"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 10}{\fldrslt\f1\fs20}}g', "5 μg"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1 m}}g', "5 μg"),
        (r"A\v\f3\'e4\'e0 {\f4\'b3\'b1\uc2\u27728\'cf\'ab}\{\v0 B", "A (hidden text: да 潮汐{) B"),
        (
            r"{\v\uc0 a}{\v b\uc0}\u233 e\v c\uc0\v0\u233 e",
            "(hidden text: ab) é (hidden text: c) ée",
        ),
        (
            r"{\pntext\f2\'fc\tab}{\*\pn\pnlvlblt{\pntxtb\'fc}}Oars\par\pard Rope",
            "✓ Oars\n\nRope",
        ),
        (
            r"{\v\field{\*\fldinst HYPERLINK https://a.test/}{\fldrslt\v0 A}}",
            "[A](https://a.test/)",
        ),
        (r"A{\pict\bin4 }\v }B C:\\deleted", r"AB C:\deleted"),
        (r"{\headerf Draft\par 7}{\footer Page \chpgn}Tides", "Page header: Draft 7\n\nTides"),
        (r"May{\*\annotation No\par June} or so", "May or so (Comment: No June)"),
    ],
    ids=[
        "raised",
        "symbol",
        "symbol field",
        "field with result",
        "code pages",
        "fallbacks",
        "tick",
        "hidden link",
        "no keywords",
        "margins",
        "comment",
    ],
)
def test_each_way_to_write_a_look_in_rtf_is_read(read, text, expected):
    page = read(rtf(text))
    assert (page.content, page.warnings) == (expected, ())


def test_a_deleted_paragraph_mark_joins_two_paragraphs(read):
    assert read(rtf(r"Pay \deleted 100\par or \deleted0 200\par")).content == "Pay 200"
