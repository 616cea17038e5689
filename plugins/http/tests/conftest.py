import io
import subprocess
import zipfile

import pytest

import websearch_http
from websearch import Client, WebError
from websearch.testing import Reply


@pytest.fixture
def reader():
    """`reader(**settings)` is a client that may reach loopback, unless the settings say not."""

    def reader(env=(), **settings):
        config = {"providers": {"http": {"allow_networks": ["127.0.0.1/32"], **settings}}}
        return Client(config=config, plugins=[websearch_http], env=dict(env))

    return reader


@pytest.fixture
def fetch(reader, server):
    """`fetch(*replies, **settings)` reads /page of a server that gives these replies in turn."""

    def fetch(*replies, url=None, timeout=None, **settings):
        server.reply(*replies)
        with reader(**settings) as client:
            return client.fetch(url or f"{server.url}/page", timeout=timeout)

    return fetch


@pytest.fixture
def refusal(fetch):
    """As `fetch`, for one that must fail with this code. Gives the message."""

    def refusal(code, *replies, **settings):
        with pytest.raises(WebError) as caught:
            fetch(*replies, **settings)
        assert (caught.value.code, caught.value.provider) == (code, "http"), caught.value
        return caught.value.message

    return refusal


@pytest.fixture
def in_child(monkeypatch):
    """`in_child(code)` runs the code in each child process, before its work. Gives the children."""
    popen, started = subprocess.Popen, []

    def in_child(code):
        script = "sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
        program = f"import os, runpy, sys; {code}; {script}"

        def start(command, **options):
            started.append(popen([*command[:2], "-c", program, *command[2:]], **options))
            return started[-1]

        monkeypatch.setattr(subprocess, "Popen", start)
        return started

    return in_child


@pytest.fixture
def read(reader, server):
    """`read(file, fragment, **options)` serves bytes, or a library's document, and fetches it."""

    def read(file, fragment="", **options):
        if not isinstance(file, bytes):
            file.save(saved := io.BytesIO())
            file = saved.getvalue()
        server.reply(Reply(body=file, headers={"Content-Type": "application/octet-stream"}))
        with reader() as client:
            return client.fetch(f"{server.url}/file{fragment}", **options)

    return read


@pytest.fixture
def opendocument():
    """`opendocument(kind, body, styles, masters)` is a file of kind "text", "spreadsheet"..."""
    prefixes = {name: name for name in ("office", "text", "table", "style", "presentation")}
    prefixes |= {"draw": "drawing", "svg": "svg-compatible", "fo": "xsl-fo-compatible"}
    names = 'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    for prefix, name in prefixes.items():
        names += f' xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'

    def opendocument(kind, body, styles="", masters=""):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
            archive.writestr(
                "content.xml",
                f"<office:document-content {names}><office:automatic-styles>{styles}"
                f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
                "</office:body></office:document-content>",
            )
            archive.writestr(
                "styles.xml",
                f"<office:document-styles {names}><office:master-styles>{masters}"
                "</office:master-styles></office:document-styles>",
            )
        return file.getvalue()

    return opendocument


@pytest.fixture(scope="module")
def convert():
    """`convert(text, name, **options)` reads it as the file https://example.org/NAME."""

    def convert(text, name, **options):
        data = text if isinstance(text, bytes) else text.encode()
        return client.convert(data, url=f"https://example.org/{name}", **options)

    with Client(config={}, plugins=[websearch_http], env={}) as client:
        yield convert
