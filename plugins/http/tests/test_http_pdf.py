import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from websearch import WebError
from websearch.testing import Reply

FONT = b"/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
IMAGE = b"100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"
LOCKED = b"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%b> /U <%b> >>" % (
    (b"ab" * 32,) * 2
)
# Each of nine forms draws the next one ten times.
ENDLESS = b"/X1 Do"


def text(*lines):
    return b"BT /F 12 Tf 14 TL 72 720 Td %b ET" % b" ".join(b"(%b) '" % s.encode() for s in lines)


def stream(content, entries=b""):
    packed = zlib.compress(content)
    head = b"<< %b /Filter /FlateDecode /Length %d >>" % (entries, len(packed))
    return b"%b\nstream\n%b\nendstream" % (head, packed)


def pdf(*pages, trailer=b"", padding=0):
    """A page is its drawing commands, or None for one that the file has lost."""
    forms = b" ".join(b"/X%d %d 0 R" % (n, n + 4) for n in range(1, 10))
    first = 14
    kids = b" ".join(b"%d 0 R" % (first + 2 * n) for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /MediaBox [0 0 612 792] /Count %d /Kids [%b] >>" % (len(pages), kids),
        b"<< /Title (Tide tables) >>",
        b"<< %b /XObject << %b >> >>" % (FONT, forms),
    ]
    form = b"/Subtype /Form /BBox [0 0 9 9] /Resources 4 0 R"
    objects += [stream(b"/X%d Do " % (n + 1) * 10, form) for n in range(1, 10)]
    for content in pages:
        page = b"<< /Type /Page /Parent 2 0 R /Resources 4 0 R /Contents %d 0 R >>"
        objects += [page % (len(objects) + 2) if content else b"null", stream(content or b"")]
    file, table = bytearray(b"%PDF-1.4\n%" + b" " * padding + b"\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"trailer\n<< /Size %d /Root 1 0 R /Info 3 0 R %b >>" % (size, trailer)
    return b"%bxref\n0 %d\n%b%b\nstartxref\n%d\n%%%%EOF" % (file, size, table, ending, len(file))


def served(body, content_type="application/pdf"):
    return Reply(body=body, headers={"Content-Type": content_type})


@pytest.mark.parametrize(
    ("content_type", "before"),
    [
        ("application/pdf", b""),
        ("application/octet-stream", b"Warning: a stray line\n"),
        ("application/x-download", b""),
        ("text/html", b"\r\n"),
    ],
)
def test_a_pdf_is_known_by_its_signature(fetch, content_type, before):
    page = fetch(served(before + pdf(text("High water", "Low water")), content_type))
    assert (page.title, page.content) == ("Tide tables", "High water\nLow water")
    assert (page.format, page.warnings) == ("text", ())


def test_a_text_that_mentions_the_signature_is_text(fetch):
    assert fetch(served("Starts with %PDF-1.7", "text/plain")).content == "Starts with %PDF-1.7"


def test_a_hyphenated_word_is_joined(fetch):
    assert fetch(served(pdf(text("The equi-", "noctial tide")))).content == "The equinoctial tide"


def test_pages_are_numbered_and_missing_ones_reported(fetch):
    page = fetch(served(pdf(text("One"), IMAGE, None, text("Four"))))
    assert page.content == "[Page 1]\nOne\n\n[Page 4]\nFour"
    assert [warning.split()[0] for warning in page.warnings] == ["Damaged", "Pages"]


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (pdf(text("Secret"), trailer=LOCKED), "WEB_UNSUPPORTED_CONTENT_TYPE", "encrypted"),
        (pdf(IMAGE), "WEB_UNSUPPORTED_CONTENT_TYPE", "OCR"),
        (pdf(text("Cut short"))[:200], "WEB_PROVIDER_ERROR", "damaged"),
        (b"\x00\x01 not a PDF", "WEB_UNSUPPORTED_CONTENT_TYPE", "binary"),
    ],
    ids=["encrypted", "image", "damaged", "other"],
)
def test_a_pdf_without_readable_text_says_why(refusal, body, code, words):
    assert words in refusal(code, served(body))


def test_a_pdf_has_a_size_limit_of_its_own(fetch, refusal):
    large = pdf(text("High water"), padding=6_000_000)
    assert fetch(served(large)).content == "High water"
    for body in (large, [large]):
        assert "max_pdf_mb" in refusal("WEB_FETCH_TOO_LARGE", served(body), max_pdf_mb=5)


def test_two_thousand_pages_are_read_to_the_end(fetch):
    page = fetch(served(pdf(*(text(f"Tide {n}") for n in range(1, 2001)))))
    assert page.content.endswith("[Page 2000]\nTide 2000")


def test_a_page_that_never_ends_costs_only_the_pages_from_there_on(fetch):
    page = fetch(served(pdf(text("One"), ENDLESS, text("Three"))), timeout=5)
    assert (page.content, page.truncated) == ("[Page 1]\nOne", True)
    assert "first 1 of the PDF's 3 pages" in page.warnings[0]


def test_a_deadline_before_the_first_page_is_a_timeout(refusal):
    refusal("WEB_TIMEOUT", served(pdf(ENDLESS)), timeout=1)


def test_the_reader_is_ended_with_the_call(reader, server, monkeypatch):
    started, popen = [], subprocess.Popen

    def start_a_reader_that_hangs(command, **options):
        started.append(popen([command[0], "-c", "import time; time.sleep(60)"], **options))
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", start_a_reader_that_hangs)
    server.reply(served(pdf(text("One"))))
    with reader() as client, ThreadPoolExecutor() as threads:
        call = threads.submit(client.fetch, server.url)
        server.wait_until(lambda: started)
        client.save({"fetch.enabled": False})
        with pytest.raises(WebError):
            call.result()
        server.wait_until(lambda: started[0].returncode is not None, seconds=5)


def test_many_pdfs_at_once(reader, server):
    server.reply(lambda request: served(pdf(text(request.path))))
    with reader() as client, ThreadPoolExecutor(6) as threads:
        pages = list(threads.map(client.fetch, (f"{server.url}/{n}" for n in range(6))))
    assert [page.content for page in pages] == [f"/{n}" for n in range(6)]
