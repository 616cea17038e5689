"""What a crawl gives: pages, files and passages."""

import asyncio
import contextlib
import json
import re

import hypothesis
import pytest
from hypothesis import strategies

import websearch
from websearch import WebError
from websearch_crawl import crawl
from websearch_crawl._folder import Folder
from websearch_crawl._urls import cleaned, usable

HOST = "https://tides.example"


@pytest.fixture
def run(client):
    return lambda **options: crawl(f"{HOST}/", **{"client": client, "delay": 0, **options})


def test_a_long_page_comes_whole_from_one_download(site, run):
    site.pages["/"] = "High water. " * 30_000
    (page,) = run()
    assert (page.result.content, page.result.truncated) == (site.pages["/"], False)
    assert site.asked.count("/") == 1


def test_a_dead_page_costs_only_itself(site, run):
    site.link("/", "/gone", "/broken", "/fine")
    site.pages |= {"/gone": 404, "/broken": RuntimeError("a bug")}
    going = run()
    errors = {page.url.removeprefix(HOST): page.error for page in going}
    assert "HTTP 404" in errors.pop("/gone").message
    assert "a bug" in errors.pop("/broken").message
    assert errors == {"/": None, "/fine": None}
    assert going.summary.pages == 2


async def test_pages_come_as_they_arrive_and_closing_ends_the_rest(site):
    site.link("/", "/slow", "/quick")
    site.seconds["/slow"] = 60
    async with websearch.AsyncClient(config={}, plugins=[site], env={}) as client:
        async with contextlib.aclosing(crawl(f"{HOST}/", client=client, delay=0)) as going:
            assert [(await anext(going)).url for _ in range(2)] == [f"{HOST}/", f"{HOST}/quick"]
        await asyncio.sleep(0.05)
        assert site.running == 0
    (left_out,) = going.summary.left_out
    assert (left_out.reason, left_out.example) == ("unfinished", f"{HOST}/slow")


async def test_pages_that_arrive_while_the_caller_is_busy_are_given_though_the_run_stops(site):
    site.link("/", "/quick", "/read", "/spent")
    site.pages["/spent"] = websearch.WebError("WEB_BUDGET_EXCEEDED", "Spent.")
    site.seconds |= {"/read": 0.1, "/spent": 0.2}
    given = set()
    async with websearch.AsyncClient(config={}, plugins=[site], env={}) as client:
        going = crawl(f"{HOST}/", client=client, delay=0)
        async for page in going:
            given.add(page.url.removeprefix(HOST))
            if page.url.endswith("/quick"):
                await asyncio.sleep(0.3)
    assert given == {"/", "/quick", "/read", "/spent"}
    assert going.summary.stopped.code == "WEB_BUDGET_EXCEEDED"


async def test_the_blocking_form_works_inside_a_running_loop(site, run):
    site.link("/", "/a")
    assert len(list(run())) == 2


def test_an_interrupted_run_resumes_from_its_files(site, run, tmp_path):
    site.link("/", "/a")
    site.link("/a", "/b")
    site.link("/b", "/c")
    site.pages["/a"] += "\r\n---\r\n"
    for page in run(out=tmp_path / "out"):
        if page.depth == 2:
            page.path.unlink()
            break
    site.asked.clear()
    pages = list(run(out=tmp_path / "out"))
    assert [path for path in site.asked if "." not in path] == ["/b", "/c"]
    assert [page.result.cached for page in pages] == [True, True, False, False]
    assert [page.change for page in pages] == [None, None, "added", "added"]
    assert pages[1].result.content == site.pages["/a"]
    assert sorted((tmp_path / "out").glob("*.md")) == sorted(page.path for page in pages)
    text = pages[3].path.read_text()
    assert text.startswith(f'---\nurl: "{HOST}/c"\ntitle: "Title of /c"\n')
    assert text.endswith("\n---\n\nPage /c.")
    site.pages["/a"] = "Changed."
    assert list(run(out=tmp_path / "out", cache=False))[1].path.read_text().endswith("Changed.")


@pytest.mark.parametrize(
    "path",
    [
        "/a?token=SECRET",
        "/a?SECRET",
        "/a?next=%23SECRET#/route",
        "/a#/route?token=SECRET",
        "/a#!token=SECRET",
        "/a;token=SECRET",
        "/a%3Ftoken%3DSECRET",
    ],
)
def test_no_value_in_an_address_reaches_a_file_name(site, run, tmp_path, path):
    site.link("/", path, path.replace("SECRET", "SECRET2"))
    site.otherwise = lambda asked: f"Page {len(site.asked)}."
    pages = list(run(out=tmp_path))
    assert len({page.path for page in pages if page.result}) == 3
    assert [file.name for file in tmp_path.rglob("*") if "SECRET" in file.name] == []


# A whole folder of format 1, byte for byte, from when names spelled out the query.
EARLIER_FOLDER = {
    "index-13146099b8.md": (
        '---\nurl: "https://tides.example/"\ntitle: "Title of /"\n'
        'warnings: ["site cannot give a page\'s links."]\n---\n\nPage /. [link](/a?token=SECRET)'
    ),
    "a-token-SECRET-cbb3210850.md": (
        '---\nurl: "https://tides.example/a?token=SECRET"\ntitle: "Title of /a?token=SECRET"\n'
        'warnings: ["site cannot give a page\'s links."]\n---\n\nPage /a?token=SECRET.'
    ),
    ".crawl/index-13146099b8.json": (
        '{"version": 1, "page": {"url": "https://tides.example/", "title": "Title of /", '
        '"status_code": 200, "format": "markdown", "truncated": false, "provider": "site", '
        '"warnings": ["site cannot give a page\'s links."], '
        '"links": [{"url": "https://tides.example/a?token=SECRET", "text": "link"}], '
        '"anchors": []}}'
    ),
    ".crawl/a-token-SECRET-cbb3210850.json": (
        '{"version": 1, "page": {"url": "https://tides.example/a?token=SECRET", '
        '"title": "Title of /a?token=SECRET", "status_code": 200, "format": "markdown", '
        '"truncated": false, "provider": "site", '
        '"warnings": ["site cannot give a page\'s links."], "links": [], "anchors": []}}'
    ),
}


@pytest.mark.parametrize("cache", [True, False])
def test_pages_saved_with_the_query_in_their_names_are_found_and_renamed(
    site, run, tmp_path, cache
):
    out = tmp_path / "out"
    (out / ".crawl").mkdir(parents=True)
    for name, text in EARLIER_FOLDER.items():
        (out / name).write_bytes(text.encode())
    site.link("/", "/a?token=SECRET")
    home, page = run(out=out, cache=cache)
    assert [path for path in site.asked if "." not in path] == ([] if cache else list(site.pages))
    assert (home.path.name, page.result.content) == ("index-13146099b8.md", "Page /a?token=SECRET.")
    assert set(out.glob("*.md")) == {home.path, page.path}
    assert {file.stem for file in out.glob(".crawl/*")} == {home.path.stem, page.path.stem}
    assert "SECRET" not in page.path.name


@pytest.mark.parametrize("damage", ["", "{", "[]", json.dumps({"version": 3, "page": {"url": ""}})])
def test_a_page_whose_record_is_damaged_is_read_again(site, run, tmp_path, damage):
    site.pages["/"] = "Home."
    list(run(out=tmp_path))
    (record,) = tmp_path.glob(".crawl/*.json")
    record.write_text(damage)
    assert [page.result.cached for page in run(out=tmp_path)] == [False]


def test_a_folder_that_cannot_be_written_is_refused_before_any_request(site, run, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(WebError, match="Give --out another folder"):
        list(run(out=tmp_path / "file"))
    assert site.asked == []


@hypothesis.given(strategies.text())
@hypothesis.example("%2e%2e%2f%2e%2e%2fetc/passwd")
@hypothesis.example("CON")
@hypothesis.example("潮" * 200)
@hypothesis.example("-rf%00\\a:b")
def test_any_address_gets_a_safe_name_of_its_own(tmp_path_factory, path):
    folder = Folder(root := tmp_path_factory.getbasetemp(), print)
    hypothesis.assume(usable(f"{HOST}/{path}"))
    one, other = (folder.file_for(cleaned(usable(f"{HOST}/{case}/{path}"))) for case in "aA")
    assert one.parent == root
    assert re.fullmatch(r"\w[\w-]*\.md", one.name)
    assert len(one.name.encode()) < 120
    assert one.name.lower() != other.name.lower()


@pytest.mark.parametrize(
    ("label", "answer", "question"),
    [
        ("resetGauge()", "To reset a gauge, hold its button.", "How is a gauge reset?"),
        ("重置潮位计", "重置潮位计时请按住按钮。", "如何重置潮位计"),
    ],
)
def test_a_focus_follows_promising_links_to_cited_passages(site, run, label, answer, question):
    others = [f"/{first}{second}" for first in "abcdef" for second in "abcdef"]
    site.link("/", *others, "/index")
    for other in others:
        site.link(other, "/index")
    filler = "The harbour sells charts of the coast.\n\n" * 50
    site.pages |= {"/index": f"[{label}](/z)", "/z": f"{filler}{answer}\n\n{filler}"}
    assert f"{HOST}/z" not in [page.url for page in run(max_pages=8)]
    pages = list(run(focus=question, max_pages=8, max_chars=400, concurrency=1))
    assert sum(len(page.result.content) for page in pages) <= 400
    (cited,) = (each for page in pages for each in page.result.passages if answer in each.text)
    assert cited.url == f"{HOST}/z"


def test_a_focus_that_nothing_matches_says_so(site, run):
    site.pages["/"] = "The harbour sells charts.\n\n" * 100
    going = run(focus="volcano", max_chars=200)
    assert list(going) == []
    assert "matches the focus. None of them has: volcano." in going.summary.warnings[0]


def test_a_weak_match_is_short_and_says_so(site, run):
    site.pages["/"] = "".join(f"The harbour sells chart {n}.\n\n" for n in range(400))
    going = run(focus="visa rules for a harbour in Mongolia")
    (page,) = going
    assert (page.result.match, len(page.result.content) < 1000) == ("weak", True)
    assert "well. None of them has: visa, rules, Mongolia." in going.summary.warnings[0]
