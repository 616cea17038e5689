import gzip
import io
import json
import os
import re
import threading
import zipfile

import httpx
import pytest

from websearch.testing import Reply
from websearch_http._fetch.download import download
from websearch_http._settings import Settings

OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
RTF = rb"{\rtf1\ansi {\b Spring} tides\par}"


def served(body, content_type="application/octet-stream"):
    return Reply(body=body, headers={"Content-Type": content_type})


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def relations(kind, *targets):
    each = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets)
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{each}</Relationships>'


def package(main, kind, parts):
    types = (
        f'<Types xmlns="{OOXML}/package/2006/content-types"><Override PartName="/{main}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/></Types>'
    )
    head = {"[Content_Types].xml": types, "_rels/.rels": relations("officeDocument", main)}
    return zipped(head | parts)


def docx(text, **parts):
    body = (
        f'<w:document xmlns:w="{OOXML}/wordprocessingml/2006/main"><w:body>'
        f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>"
    )
    main = "word/document.xml"
    return package(main, "wordprocessingml.document", {main: body, **parts})


def xlsx(*rows, hidden=None):
    spreadsheet = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
    cells = "".join(
        f'<row r="{n}" hidden="{int(n == hidden)}">'
        + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row)
        + "</row>"
        for n, row in enumerate(rows, start=1)
    )
    sheets = '<sheets><sheet name="Fees" sheetId="1" r:id="r0"/></sheets>'
    parts = {
        "xl/workbook.xml": f"<workbook {spreadsheet}>{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": relations("worksheet", "fees.xml"),
        "xl/fees.xml": f"<worksheet {spreadsheet}><sheetData>{cells}</sheetData></worksheet>",
    }
    return package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(*texts):
    names = (
        f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
        f'xmlns:r="{RELATIONS}"'
    )
    slides = {
        f"ppt/slide{n}.xml": f"<p:sld {names}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r>"
        f"<a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
        for n, text in enumerate(texts)
    }
    ids = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(texts)))
    main = "ppt/presentation.xml"
    parts = {
        main: f"<p:presentation {names}><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": relations("slide", *(name[4:] for name in slides)),
    }
    return package(main, "presentationml.presentation", parts | slides)


def odt(text):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<o:document-content xmlns:o="{urn}:office:1.0" xmlns:t="{urn}:text:1.0"><o:body><o:text>'
        f'<t:h t:outline-level="1">{text}</t:h></o:text></o:body></o:document-content>'
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(body):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/>'
            "</rootfiles></container>",
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="one" '
            'href="one.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="one"/></spine></package>',
            "one.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>',
        }
    )


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (docx("Spring tides"), "application/zip", "Spring tides"),
        (xlsx(("Berth", "Fee"), ("Buoy", "19")), "text/plain", "| Buoy | 19 |"),
        (pptx("Springs", "Neaps"), "application/pdf", "Springs\n\n[Page 2]\nNeaps"),
        (odt("Spring tides"), "text/html", "# Spring tides"),
        (epub("<ul><li>Springs</li></ul>"), "image/png", "- Springs"),
        (b"\xef\xbb\xbf\r\n" + RTF + b"\r\n\0", "text/rtf", "**Spring** tides"),
        (gzip.compress(docx("Spring tides")), "application/x-gzip", "Spring tides"),
    ],
    ids=["docx", "xlsx", "pptx", "odt", "epub", "rtf", "gzipped"],
)
def test_a_document_is_known_by_its_signature(fetch, body, content_type, expected):
    page = fetch(served(body, content_type))
    assert expected in page.content
    assert (page.format, page.warnings) == ("markdown", ())


@pytest.mark.parametrize("suffix", [".doc", ".xls", ".ppt"])
def test_the_older_formats_are_read(fetch, shared, suffix):
    folder = shared("documents") / "office"
    (path,) = folder.glob(f"*{suffix}")
    first, *_ = json.loads((folder / "expect.json").read_text(encoding="utf-8"))[path.name]
    assert re.sub(r"\W", "", first) in re.sub(r"\W", "", fetch(served(path.read_bytes())).content)


def test_a_book_gives_its_title_and_links(reader, server):
    server.reply(served(epub('<h1>Tides</h1><p><a href="https://tides.test/">Times</a></p>')))
    with reader() as client:
        page = client.fetch(server.url, links=True)
    assert page.title == "Tides"
    assert [(link.url, link.text) for link in page.links] == [("https://tides.test/", "Times")]


@pytest.mark.parametrize("content_type", ["text/csv", "application/vnd.ms-excel"])
def test_csv_stays_as_it_is_served(fetch, content_type):
    table = 'berth;fee\n"Quay; north";8'
    assert fetch(served(table, content_type)).content == table


def test_a_login_page_at_a_documents_address_is_html(fetch):
    page = fetch(served("<html><h1>Sign in</h1>", "application/msword"))
    assert page.content.strip() == "# Sign in"


@pytest.mark.parametrize(
    ("body", "kept", "words"),
    [
        (pptx("Springs", "</p:sld><"), "Springs", "damaged at 'ppt/slide1.xml'"),
        (RTF[:-5], "tides", "damaged at its end"),
        (xlsx(("Berth", "Fee"), ("Buoy", "19"), hidden=2), "Buoy", "hidden"),
    ],
    ids=["slide", "cut", "hidden"],
)
def test_what_is_damaged_or_hidden_is_reported(fetch, body, kept, words):
    page = fetch(served(body))
    assert kept in page.content
    assert words in page.warnings[0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<div><div>Buoys, 4</div><div>2 ropes</div></div>", "Buoys, 4\n\n2 ropes"),
        ("<p>10<sup>6</sup> litres</p>", "10^6 litres"),
        (
            "<style>p {margin: 0} span.up {vertical-align: super}</style>"
            '<p>10<span class="x up">6</span></p>',
            "10^6",
        ),
        ('<p>In 1987<a href="notes.xhtml#n2">2</a>.</p>', "In 1987\\[2\\]."),
        ('<p>Pier 4<span role="doc-pagebreak">17</span> is shut</p>', "Pier 4 (page 17) is shut"),
        ("<title/><p>Slack <a id='x'/>water</p>", "Slack water"),
        ("<title/><p>Slack&nbsp;water<br>café", "Slack water  \ncafé"),
        ('<p><input type="checkbox" checked="checked"/>Flares</p>', "☒ Flares"),
    ],
    ids=["divs", "sup", "class", "note", "page", "xml", "loose", "tick"],
)
def test_a_book_keeps_apart_what_a_reader_sees_apart(fetch, body, expected):
    assert fetch(served(epub(body))).content == expected


def test_a_books_passage_links_to_its_section(read):
    body = f'<h1>Tides</h1><p>{"Twice a day. " * 99}</p><h2 id="n">Neaps</h2><p>They are weak.</p>'
    assert read(epub(body), focus="weak neaps", max_chars=300).passages[0].url.endswith("#n")


def test_running_out_of_time_is_not_called_damage(refusal, in_child):
    in_child("import time; time.sleep(60)")
    assert "damaged" not in refusal("WEB_TIMEOUT", served(docx("Tides")), timeout=1)


def with_password(archive):
    """Sets the flag in the directory's first entry."""
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (docx("Spring tides")[:300], "WEB_PROVIDER_ERROR", "damaged"),
        (
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99),
            "WEB_UNSUPPORTED_CONTENT_TYPE",
            "damaged",
        ),
        (with_password(docx("Secret")), "WEB_UNSUPPORTED_CONTENT_TYPE", "password"),
        (docx(""), "WEB_UNSUPPORTED_CONTENT_TYPE", "no text"),
        (zipped({"notes.txt": "Tides"}), "WEB_UNSUPPORTED_CONTENT_TYPE", "ZIP archive"),
        (gzip.compress(b"Tides " * 99)[:-9], "WEB_PROVIDER_ERROR", "cut short"),
        (b"\x1f\x8b but no gzip", "WEB_PROVIDER_ERROR", "damaged"),
    ],
    ids=["cut", "ole", "password", "empty", "archive", "cut gzip", "false gzip"],
)
def test_a_file_that_cannot_be_read_says_why(refusal, body, code, words):
    assert words in refusal(code, served(body))


def test_a_package_that_unpacks_past_the_limit_is_refused(refusal):
    body = docx("Tides", padding=bytes(200_000_000))
    assert "200 MB" in refusal("WEB_FETCH_TOO_LARGE", served(body))


@pytest.mark.parametrize("paragraphs", [1, 5000], ids=["in a thread", "in a process"])
def test_a_documents_title_and_links_are_plain_and_whole(reader, server, paragraphs):
    url = "https://example.org/wiki/Tide_(sea)"
    link = f'<a href="{url}">The <b>tide</b> [1]</a>'
    filler = "<p>High water comes twice a day at the pier.</p>" * paragraphs
    code = "<pre>[no](https://example.org/code)</pre>"
    server.reply(served(epub(f'<h1>{link}</h1>{filler}<p><a href="two.xhtml">Next</a></p>{code}')))
    with reader() as client:
        page = client.fetch(server.url, links=True)
    assert page.title == "The tide [1]"
    assert [(link.url, link.text) for link in page.links] == [(url, "The tide [1]")]


def test_a_sheet_of_over_a_million_cells_is_refused(refusal):
    assert "1,000,000 cells" in refusal("WEB_FETCH_TOO_LARGE", served(xlsx(*[["x"] * 1000] * 1001)))


def test_a_package_past_the_converters_own_limit_is_refused(refusal):
    body = epub("<div>" * 5000 + "Tides" + "</div>" * 5000)
    assert "limit" in refusal("WEB_FETCH_TOO_LARGE", served(body))


def test_without_the_extra_the_error_names_it(refusal, in_child):
    in_child("sys.modules['anydoc'] = None")
    message = refusal("WEB_UNSUPPORTED_CONTENT_TYPE", served(docx("Tides")))
    assert 'pip install "./plugins/http[documents]"' in message


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (
            b'<?xml version="1.0"?><urlset><url><loc>https://tides.test/</loc></url></urlset>',
            "text",
        ),
        (b"<!DOCTYPE html><h1>Tides</h1>", "html"),
        (b'<?xml version="1.0"?>\n<html xmlns="http://www.w3.org/1999/xhtml"></html>', "html"),
        (b"High water\n" * 50_000, "text"),
    ],
    ids=["sitemap", "html", "xhtml", "text"],
)
async def test_a_gzipped_file_in_a_reply_already_read_is_unpacked(content, kind):
    response = httpx.Response(
        200,
        content=gzip.compress(content[:20]) + gzip.compress(content[20:]) + bytes(4),
        headers={"Content-Type": "application/gzip"},
        request=httpx.Request("GET", "https://tides.test/"),
    )
    downloaded = await download(response, Settings())
    assert (downloaded.kind, downloaded.body) == (kind, content)


def test_a_gzipped_file_is_held_to_the_limit_of_what_it_holds(fetch, refusal):
    assert fetch(served(gzip.compress(b"a" * 5_000_000))).total_chars == 5_000_000
    assert "5 MB" in refusal("WEB_FETCH_TOO_LARGE", served(gzip.compress(b"a" * 5_000_001)))
    large = served(gzip.compress(b"%PDF-1.4" + bytes(2_000_000)))
    assert "max_pdf_mb" in refusal("WEB_FETCH_TOO_LARGE", large, max_pdf_mb=1)


def test_gzipped_binary_content_is_refused_before_it_is_downloaded(refusal):
    released = threading.Event()

    def stalling_body():
        yield gzip.compress(bytes(512) + os.urandom(50_000))[:20_000]
        released.wait(60)

    refusal("WEB_UNSUPPORTED_CONTENT_TYPE", served(stalling_body(), "application/gzip"))
    released.set()
