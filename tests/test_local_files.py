"""Bytes that the caller holds, and the one way to a local file: an argument of the command."""

import gzip
import io
import json

import pytest
from fake_plugins import client_with, raises
from pdf_files import pdf, text

import websearch
from websearch._cli.main import main
from websearch.tools import BlockingTools

BASE = "https://example.org/docs/"
PAGE = b'<title>Tides</title><h2 id="neaps">Neaps</h2><p>See the <a href="tables">tables</a>.</p>'


@pytest.fixture
def client():
    with client_with("http") as client:
        yield client


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        assert main(["fetch", "--json", *arguments]) == status
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def report(tmp_path):
    pages = [text(f"Berth {n} is free in May.") for n in range(1, 30)]
    bookmark = b"/Outlines << /First << /Title (Fuel) /Dest [29 /Fit] >> >>"
    file = tmp_path / "harbour report.pdf"
    file.write_bytes(pdf(*pages, text("Diesel is sold at the quay."), catalog=bookmark))
    return file


def test_a_page_comes_with_its_title_anchors_and_links(client):
    page = client.convert(PAGE, url=f"{BASE}tides.html", links=True)
    assert page.content == f"## Neaps\n\nSee the [tables]({BASE}tables)."
    assert (page.title, page.anchors, page.status_code) == ("Tides", ((0, "neaps"),), None)
    assert [link.url for link in page.links] == [f"{BASE}tables"]


@pytest.mark.parametrize(
    ("name", "content_type", "data", "outcome"),
    [
        ("a.HTM", None, b"<b>Tides</b>", ("markdown", "**Tides**")),
        ("a.md", None, b"<div>\n\n# Tides", ("markdown", "<div>\n\n# Tides")),
        ("a.md.gz", None, gzip.compress(b"# Tides"), ("markdown", "# Tides")),
        ("a", None, b"<p>Tides</p>", ("markdown", "Tides")),
        ("a.html", "text/plain; charset=koi8-r", b"<p>\xcd\xcf\xd2\xc5", ("text", "<p>море")),
    ],
)
def test_the_format_is_told_by_the_type_then_the_name_then_the_bytes(
    client, name, content_type, data, outcome
):
    page = client.convert(data, url=BASE + name, content_type=content_type)
    assert (page.format, page.content) == outcome


def test_the_text_is_whole_unless_a_part_is_asked_for(client):
    data = b"Slack water.\n" * 20_000
    assert client.convert(data, url=f"{BASE}a.txt").content == data.decode()
    assert client.convert(data, url=f"{BASE}a.txt", whole=False).next_offset == 100_000


def test_a_page_that_only_forwards_is_not_followed(client, server):
    data = f'<meta http-equiv=refresh content="0; url={server.url}/new">'.encode()
    page = client.convert(data, url=f"{BASE}old.html")
    assert (page.content, page.canonical_url, server.requests) == ("", f"{server.url}/new", [])
    assert f"only leads to {server.url}/new" in page.warnings[0]


def test_a_local_page_loses_its_permalink_signs_as_a_served_one_does(client):
    page = '<meta charset=utf-8><h2 id="a">Neaps<a href="#a">¶</a></h2><p>Twice a month.'.encode()
    assert client.convert(page, url="file:///docs/a.html").content == "## Neaps\n\nTwice a month."


def test_mistakes_are_named(client):
    with raises("WEB_INVALID_REQUEST", "data must be bytes, not str"):
        client.convert("Tides", url=BASE)
    with raises("WEB_INVALID_URL"):
        client.convert(PAGE, url="tides.html")
    with raises("WEB_UNSUPPORTED_CONTENT_TYPE"):
        client.convert(bytes(100), url=BASE)
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", "websearch-http"):
        client_with().convert(PAGE, url=BASE)


def test_the_command_reads_a_file_as_it_would_a_url(run, report):
    path = f"./{report.name}"
    passage = run(path, "--focus", "diesel", "--max-chars", "400")["passages"][-1]
    assert passage["url"].endswith("/harbour%20report.pdf#page=30")
    assert "Diesel" in passage["text"]
    for address in (passage["url"], f"{report.as_uri()}#page=30", f"{report.name}#page=30"):
        assert run(address)["content"] == "[Page 30]\nDiesel is sold at the quay."
    assert run(path, "--find", "is free")["matches"] == 29
    assert [entry["url"] for entry in run(path, "--outline")["outline"]] == [passage["url"]]
    first = run(path, "--max-chars", "500")
    rest = run(path, "--offset", str(first["nextOffset"]))
    assert first["content"] + rest["content"] == run(str(report), "--all")["content"]


def test_a_name_may_hold_the_mark_of_a_fragment(run, tmp_path):
    (tmp_path / "C#.txt").write_text("Sharp")
    assert run("C#.txt")["content"] == "Sharp"


@pytest.mark.parametrize(
    ("argument", "said"),
    [("./absent.pdf", "No such file"), (".", "cannot be read"), ("example.org/a", "web address")],
)
def test_what_is_no_file_is_named(run, argument, said):
    assert said in run(argument, status=2)["error"]["message"]


def test_nothing_else_reads_the_disk(run, client, report):
    for address in (str(report), f"./{report.name}", report.as_uri()):
        assert run("-", stdin=address, status=1)["error"]["code"] == "WEB_INVALID_URL"
        with raises("WEB_INVALID_URL"):
            client.fetch(address)
        with raises("WEB_INVALID_URL"):
            websearch.fetch(address, raw=True)
        reply = BlockingTools(client).call("web_fetch", {"url": address})
        assert reply.is_error
        assert "Berth" not in reply.text
    assert client.convert(b"Held", url=report.as_uri()).content == "Held"
