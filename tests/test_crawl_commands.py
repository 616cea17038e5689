"""`websearch map` and `websearch crawl` as programs, with the http reader and a real server."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from attrs import evolve

import websearch
from websearch.testing import Reply
from websearch_crawl import map_site

COMMAND = [sys.executable, "-m", "websearch"]
FILLER = "<p>The harbour office measures the water every ten minutes, in every season.</p>" * 30


def html(title, body):
    menu = "".join(f"<a href={name}.html>{name}</a>" for name in ("gauges", "gone", "private"))
    text = f"<title>{title}</title><nav>{menu}</nav><main><h1>{title}</h1>{FILLER}{body}</main>"
    return Reply(body=text, headers={"Content-Type": "text/html"})


@pytest.fixture
def pages(server):
    with websearch.Client() as client:
        client.save({"providers.http.allow_networks": ["127.0.0.1/32"]})
    index = f"<sitemapindex><sitemap><loc>{server.url}/a.xml.gz</loc></sitemap></sitemapindex>"
    urls = f"<urlset><url><loc>{server.url}/docs/orphan.html</loc></url></urlset>"
    text = {"Content-Type": "text/plain"}
    served = {
        "/robots.txt": Reply(body="\ufeffUser-agent: *\r\nDisallow: /docs/private", headers=text),
        "/sitemap.xml": Reply(body=index, headers={"Content-Type": "application/xml"}),
        "/a.xml.gz": Reply(
            body=gzip.compress(urls.encode()), headers={"Content-Type": "application/gzip"}
        ),
        "/llms.txt": html("Not found", ""),
        "/docs/llms.txt": Reply(body="# Tides\n- [Notes](notes.txt)", headers=text),
        "/docs/notes.txt": Reply(body="Plain \x1b[2J notes." + " More." * 20, headers=text),
        "/docs/": html("Tides", "<a href=/shop>Shop</a>"),
        "/docs/gauges.html": html("Gauges", "<h2 id=reset>Reset</h2><p>Hold the red button.</p>"),
        "/docs/orphan.html": html("Orphan", ""),
    }
    server.reply(lambda request: served.get(request.path, Reply(status=404)))
    return served


def run(server, command, *flags):
    arguments = [*COMMAND, command, f"{server.url}/docs/", "--delay", "0", *map(str, flags)]
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def test_a_feed_that_the_reader_writes_out_still_starts_a_crawl(server, pages):
    item = f"<item><title>Gauges</title><link>{server.url}/docs/gauges.html</link></item>"
    feed = f'<rss version="2.0"><channel><title>News</title>{item}</channel></rss>'
    pages["/news/feed.xml"] = Reply(body=feed, headers={"Content-Type": "application/rss+xml"})
    first = next(iter(map_site(f"{server.url}/news/feed.xml", delay=0)))
    assert (first.url, first.source) == (f"{server.url}/docs/gauges.html", "sitemap")


def test_map_prints_the_addresses_and_a_summary(server, pages):
    done = run(server, "map")
    names = {line.removeprefix(f"{server.url}/docs/") for line in done.stdout.splitlines()}
    assert (done.returncode, names) == (0, {"", "notes.txt", "orphan.html", "gauges.html"})
    assert done.stderr.startswith("Listed 4 pages. Left out:")
    assert f"1 closed by robots.txt, first {server.url}/docs/private.html" in done.stderr


def test_crawl_prints_text_without_control_characters_and_a_line_for_a_dead_page(server, pages):
    done = run(server, "crawl")
    assert f"==> {server.url}/docs/gauges.html <==\n# Gauges" in done.stdout
    assert "Plain [2J notes." in done.stdout
    (error,) = (line for line in done.stderr.splitlines() if line.startswith("error"))
    assert "/docs/gone.html: The page answered HTTP 404" in error
    assert done.returncode == 0


def test_a_focus_gives_passages_with_deep_links(server, pages):
    done = run(server, "crawl", "--focus", "red button", "--max-chars", 300, "--json")
    (page,) = (row for row in map(json.loads, done.stdout.splitlines()) if "error" not in row)
    assert "Hold the red button." in page["content"]
    assert page["passages"][-1]["url"] == f"{server.url}/docs/gauges.html#reset"


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_lines_come_as_pages_arrive_and_ctrl_c_can_be_resumed(server, pages, tmp_path):
    pages["/docs/orphan.html"], orphan = Reply(delay=60), pages["/docs/orphan.html"]
    command = [*COMMAND, "crawl", f"{server.url}/docs/", "--json", "--out", tmp_path / "out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        early = [json.loads(process.stdout.readline()) for _ in range(4)]
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1]
    assert process.returncode == 130
    assert "Interrupted. Read 3 pages." in said
    assert "1 not reached, since the run ended early" in said
    assert "--max-pages" not in said
    assert "Traceback" not in said
    pages["/docs/orphan.html"] = orphan
    server.requests.clear()
    done = run(server, "crawl", "--out", tmp_path / "out")
    assert len(files := done.stdout.splitlines()) == 4
    assert re.search(r"Read 4 pages. 3 came from the folder, downloaded .+ ago", done.stderr)
    assert {row["path"] for row in early if "error" not in row} < set(files)
    assert "/docs/gauges.html" not in [each.path for each in server.requests]


def test_a_refresh_asks_conditionally_and_reports_each_page(server, pages, tmp_path):
    def conditional(request):
        reply = pages.get(request.path, Reply(status=404))
        tag = f'"{zlib.crc32(repr(reply.body).encode())}"'
        if request.headers.get("if-none-match") == tag:
            return Reply(status=304)
        sent.append(request.path)
        return evolve(reply, headers={**reply.headers, "ETag": tag})

    sent, out = [], tmp_path / "out"
    server.reply(conditional)
    run(server, "crawl", "--out", out)
    pages["/docs/gauges.html"] = html("Gauges", "<p>Hold the blue button.</p>")
    del pages["/docs/orphan.html"]
    sent.clear()
    done = run(server, "crawl", "--out", out, "--refresh")
    files = {
        Path(path).name.rpartition("-")[0]: change
        for change, path in map(str.split, done.stdout.splitlines())
    }
    assert files == {
        "docs": "unchanged",
        "docs-notes-txt": "unchanged",
        "docs-gauges": "changed",
        "docs-orphan": "gone",
    }
    assert "Read 3 pages. 0 added, 1 changed, 2 unchanged, 1 gone." in done.stderr
    assert not {"/docs/", "/docs/notes.txt"} & set(sent)

    done = run(server, "crawl", "--out", out, "--prune", "--json")
    *others, gone = map(json.loads, done.stdout.splitlines())
    assert (gone["change"], Path(gone["path"]).exists(), done.returncode) == ("gone", False, 0)
    (row,) = (each for each in others if each.get("title") == "Gauges")
    assert row["fetchedAt"]
    assert f'digest: "{row["digest"]}"' in Path(row["path"]).read_text()


def test_chunks_are_lines_of_json(server, pages):
    done = run(server, "crawl", "--chunks", "--max-chars", 500)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    (reset,) = (row for row in rows if "red button" in row["text"])
    page = f"{server.url}/docs/gauges.html"
    assert (reset["url"], reset["page"], reset["title"]) == (f"{page}#reset", page, "Gauges")
    assert reset["headings"] == ["Gauges", "Reset"]
    assert max(len(row["text"]) for row in rows) <= 500
    assert len({row["id"] for row in rows}) == len(rows) > 10


def test_a_sites_own_wishes_reach_the_crawl(server, pages):
    pages["/docs/gauges.html"] = Reply(status=302, headers={"Location": "/docs/private.html"})
    pages["/docs/notes.txt"] = Reply(body="Notes.", headers={"X-Robots-Tag": "noindex"})
    pages["/docs/orphan.html"] = Reply(status=503, headers={"Retry-After": "7200"})
    done = run(server, "crawl", "--concurrency", 1)
    assert "/docs/private.html" not in [each.path for each in server.requests]
    assert "1 marked noindex" in done.stderr
    assert "It asks to wait 7,200 s: come back after" in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize("start", ["/docs/", "/a.xml.gz"])
def test_a_sitemap_may_be_larger_than_a_page(server, pages, start):
    entry = f"<url><loc>{server.url}/docs/{{}}</loc><!-- {'x' * 100_000} --></url>"
    text = f"<urlset>{''.join(entry.format(number) for number in range(400))}</urlset>"
    pages["/a.xml.gz"] = Reply(
        body=gzip.compress(text.encode(), 1), headers={"Content-Type": "application/gzip"}
    )
    listed = []
    for entry in map_site(server.url + start, delay=0):
        listed.append(entry.url)
        if entry.url.endswith("/399"):
            break
    assert listed[-400:] == [f"{server.url}/docs/{number}" for number in range(400)]


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(server, pages):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [*COMMAND, "crawl", f"{server.url}/docs/", "--max-pages", "3"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"0/3" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)


def test_a_closed_address_is_an_error_that_names_the_setting(server):
    done = run(server, "crawl", "--json")
    assert (done.returncode, server.requests) == (1, [])
    assert "providers.http.allow_networks" in json.loads(done.stdout)["error"]["message"]
