"""Files, folders and releases."""

import base64
import json

import pytest
from pdf_files import at, pdf
from site_stub import PLAIN

from websearch import WebError
from websearch.testing import Reply

HOME, API, RAW = "https://github.com/ann/tides", "/repos/ann/tides", "/raw/ann/tides"
README = "# Tides\n\n" + "It predicts tides.\n\n" * 250 + "## Install\n\nRun make.\n"
REPOSITORY = {
    "html_url": HOME,
    "default_branch": "stable/v2",
    "description": "Tide <tables>.",
    "archived": True,
    "license": {"name": "MIT License"},
    "stargazers_count": 1200,
    "forks_count": 3,
    "pushed_at": "2026-03-04T10:00:00Z",
}


def folder(*names, path="", size=5000):
    kinds = {name.rstrip("/"): "dir" if name.endswith("/") else "file" for name in names}
    entries = [{"name": name, "type": kind, "size": size} for name, kind in kinds.items()]
    return {"type": "dir", "path": path, "entries": entries}


def file(site, name, body):
    site.replies[f"{RAW}/main/{name}"] = Reply(body=body, headers={"Content-Type": "text/plain"})
    return f"{HOME}/blob/main/{name}"


def test_a_repository_is_its_facts_its_files_and_its_readme_in_two_requests(site):
    site.replies = {
        API: REPOSITORY,
        f"{API}/contents/": folder("README.md", "[x].py", "src/"),
        f"{RAW}/stable/v2/README.md": Reply(body=README),
    }
    page = site.fetch(HOME)
    assert page.content.split("\n\n", 5) == [
        "# ann/tides",
        "About: Tide \\<tables>. Archived. Licence: MIT License. Stars: 1,200. Forks: 3. "
        "Last push: 2026-03-04.",
        "## Files at stable/v2",
        "src/, README.md, \\[x\\].py",
        "## README.md",
        README,
    ]
    assert (page.url, site.paths) == (f"{HOME}/tree/stable/v2/", list(site.replies))
    assert site.fetch(f"{HOME}?tab=readme-ov-file#install").content == "## Install\n\nRun make.\n"
    assert "It predicts tides." in site.fetch(f"{HOME}#readme").content


@pytest.mark.parametrize("entry", ["README.md", ".github/"])
def test_a_readme_that_is_a_link_or_in_another_folder_comes_from_the_api(site, entry):
    readme = {"path": "docs/README.md", "content": base64.encodebytes(README.encode()).decode()}
    site.replies = {
        API: REPOSITORY,
        f"{API}/contents/": folder(entry, size=14),
        f"{API}/readme": readme,
    }
    assert site.fetch(HOME).content.endswith(README)


def test_a_folder_is_found_on_a_branch_with_slashes(site):
    unknown = Reply(status=404, json={"message": "No commit found for the ref fix"})
    site.replies = {
        f"{API}/contents/neaps/a%20b%23": unknown,
        f"{API}/contents/a%20b%23": folder("x.py", path="a b#"),
    }
    page = site.fetch(f"{HOME}/tree/fix/neaps/a%20b%23")
    assert page.content == "# ann/tides/a b#\n\n## Files at fix/neaps\n\nx.py"
    assert [each.query["ref"] for each in site.asked] == ["fix", "fix/neaps"]


def test_a_missing_folder_costs_one_request(site):
    assert site.fetch("http://github.com/ann/tides/tree/main/a/b/c").content == PLAIN
    assert len(site.paths) == 1


def test_a_list_that_github_may_have_cut_says_so(site):
    site.replies[f"{API}/contents/big"] = folder(*map(str, range(1000)), path="big")
    page = site.fetch(f"{HOME}/tree/main/big")
    assert (page.truncated, "at most 1,000" in page.warnings[0]) == (True, True)


def test_a_folder_link_to_a_file_gives_the_file(site):
    url = file(site, "a.py", "x = 1\n")
    site.replies[f"{API}/contents/a.py"] = {"type": "file", "path": "a.py"}
    page = site.fetch(url.replace("/blob/", "/tree/"))
    assert (page.url, page.content) == (url, "x = 1\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.py", "x = 'é'\n"), ("a.html", "<!doctype html><p>Source"), ("caf%C3%A9%3F.txt", "Tea")],
)
def test_a_file_is_itself_and_costs_none_of_the_allowance(site, name, text):
    page = site.fetch(url := file(site, name, text))
    assert (page.url, page.content, page.warnings) == (url, text, ())
    assert site.paths == [f"{RAW}/main/{name}"]


def test_lines_of_a_file_are_given_and_cited(site):
    code = "".join(f"def step_{n}():\n    return {n}\n\n\n" for n in range(300))
    url = file(site, "a.py", code)
    assert site.fetch(f"{url}#L5-L6").content == "def step_1():\n    return 1\n"
    assert site.fetch(url, focus="step_2", max_chars=300).passages[0].url == f"{url}#L9-L10"


def test_markdown_has_sections_and_in_the_plain_view_lines(site):
    url = file(site, "guide.md", README)
    assert site.fetch(f"{url}#install").content == "## Install\n\nRun make.\n"
    page = site.fetch(f"{url}?plain=1#L3")
    assert (page.content, page.url) == ("It predicts tides.\n", f"{url}?plain=1#L3")


def test_a_pdf_is_read_by_its_pages_and_within_the_readers_limit(site):
    url = file(site, "a.pdf", pdf(at(72, 700, "Spring tides"), at(72, 700, "Neap tides")))
    content = site.fetch(f"{url}#page=2").content
    assert ("Neap tides" in content, "Spring" in content) == (True, False)
    file(site, "a.pdf", pdf(at(72, 700, "Spring tides"), padding=1_000_000))
    with site.client(http={"max_pdf_mb": 1}) as client, pytest.raises(WebError, match="1 MB"):
        client.fetch(url)


def test_a_notebook_is_its_cells_and_names_the_output_that_is_left_out(site):
    outputs = [
        {"text": ["2\n"]},
        {"data": {"text/plain": "<Figure>", "image/png": "AAAA"}},
        {"traceback": ["\x1b[31mKeyError\x1b[0m"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Tides\n", "Twice a day."]},
        {"cell_type": "code", "source": "print('```')", "outputs": outputs},
    ]
    text = json.dumps({"metadata": {"language_info": {"name": "python"}}, "cells": cells})
    url = file(site, "a.ipynb", text)
    assert site.fetch(url).content == (
        "# Tides\nTwice a day.\n\n````python\nprint('```')\n````\n\nOutput:\n\n```\n2\n```\n\n"
        "Output:\n\n```\n<Figure>\n```\n\n(Output as image/png is left out.)\n\n"
        "Output:\n\n```\nKeyError\n```"
    )
    assert site.fetch(f"{url}?plain=1").content == text
    assert site.fetch(file(site, "old.ipynb", '{"worksheets": []}')).content == '{"worksheets": []}'


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(500), "binary data"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n",
            "https://media.githubusercontent.com/media/ann/tides/main/a.bin",
        ),
    ],
)
def test_a_file_without_text_is_left_to_the_plain_page_with_the_reason(site, body, said):
    page = site.fetch(file(site, "a.bin", body).replace("https", "http"))
    assert (page.content, said in page.warnings[0]) == (PLAIN, True)


def test_a_private_file_comes_from_the_api_which_alone_gets_the_token(site):
    def contents(request):
        is_raw = ".raw" in request.headers["accept"]
        return Reply(body="x = 1\n") if is_raw else {"type": "file", "path": "a.py"}

    site.replies[f"{API}/contents/a.py"] = contents
    table = {"api_key": "github-test-token", "read_with_token": True}
    assert site.fetch(f"{HOME}/blob/main/a.py", table).content == "x = 1\n"
    assert ["authorization" in each.headers for each in site.asked] == [False, True, True]


@pytest.mark.parametrize(
    ("link", "path"), [("latest", "latest"), ("tag/sea%2Fv2.0%2B1", "tags/sea/v2.0%2B1")]
)
def test_a_release_has_its_notes_and_its_assets(site, link, path):
    download = f"{HOME}/releases/download/v2/a(1).zip"
    site.replies[f"{API}/releases/{path}"] = {
        "html_url": f"{HOME}/releases/tag/v2",
        "tag_name": "v2",
        "name": None,
        "body": "## Fixed\r\n\r\n- Neaps",
        "author": {"login": "ann"},
        "prerelease": True,
        "published_at": "2026-03-04T10:00:00Z",
        "assets": [{"name": "a(1).zip", "browser_download_url": download, "size": 2048}],
    }
    page = site.fetch(f"{HOME}/releases/{link}")
    assert page.content.split("\n\n") == [
        "# v2",
        "Pre-release v2 of ann/tides. Published 2026-03-04 by ann.",
        "> ## Fixed\n>\n> - Neaps",
        "## Assets",
        f"- [a(1).zip]({HOME}/releases/download/v2/a%281%29.zip), 2,048 bytes",
    ]
    assert page.url == f"{HOME}/releases/tag/v2"
