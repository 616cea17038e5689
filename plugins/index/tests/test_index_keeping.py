"""Adding, refreshing and removing sites, and what survives an accident."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading

import pytest

ADD = [sys.executable, "-m", "websearch", "index", "add"]


def found(client, word, domain="127.0.0.1/docs/"):
    result = client.search(word, include_domains=[domain], provider="index", max_results=50)
    return sorted(each.url.rpartition("/")[2] for each in result.sources)


def listed(index):
    return json.loads(index("list", "--json")[1])


def requested(site):
    return [each.path.rpartition("/")[2] for each in site.server.requests if ".md" in each.path]


def test_add_list_and_remove(site, index, home):
    site.pages = {"a.md": "Apples.", "b.md": "Beans."}
    status, _, said = index("add", site.url, "--name", "Fruit", "--delay", 0)
    assert status == 0
    assert "--include-domain 127.0.0.1/docs/" in said
    assert (home / "index" / "fruit.db").stat().st_mode & 0o777 == 0o600
    assert index("list")[1].splitlines()[1].split()[:2] == ["fruit", "3"]
    assert index("remove", "other")[0] == 2
    assert index("remove", "fruit")[0] == 0
    assert (listed(index), list((home / "index").glob("*.db*"))) == ([], [])


def test_a_limit_is_told_and_the_same_command_goes_on(site, index, client):
    site.pages = {f"{n}.md": f"Lamp {n}." for n in range(5)}
    said = index("add", site.url, "--max-pages", 3, "--delay", 0, "--no-cache")[2]
    assert "more than 3 pages" in said
    assert "only 3 pages" in client.search("lamp", provider="index").warnings[0]
    said = index("add", site.url, "--delay", 0)[2]
    assert "3 came from the index" in said
    assert sorted(requested(site)) == sorted(site.pages)
    assert client.search("lamp", provider="index").warnings == ()


def test_a_refresh_changes_only_what_changed(site, index, client):
    site.pages = {"same.md": "Apples.", "changed.md": "Beans.", "gone.md": "Cress."}
    index("add", site.url, "--delay", 0)
    before = listed(index)[0]["fetchedAt"]
    site.pages = {"same.md": "Apples.", "changed.md": "Dates.", "new.md": "Endives."}
    status, printed, said = index("refresh")
    assert (status, "1 added, 2 changed, 1 unchanged, 1 gone" in said) == (0, True)
    assert f"gone\t{site.url}gone.md" in printed
    assert found(client, "apples dates endives") == ["changed.md", "new.md", "same.md"]
    assert found(client, "beans cress") == []
    assert listed(index)[0]["fetchedAt"] > before


@pytest.mark.parametrize("status", [404, 500, None])
def test_a_refresh_during_an_outage_loses_no_page(site, index, client, status):
    site.pages = {"a.md": "Apples."}
    index("add", site.url, "--delay", 0)
    before = listed(index)
    site.status = status
    if status is None:
        site.server.__exit__()
    assert index("refresh")[0] == 1
    assert (listed(index), found(client, "apples")) == (before, ["a.md"])


def test_a_site_that_cannot_be_read_leaves_no_file(site, index, home):
    site.status = 404
    assert index("add", site.url)[0] == 1
    assert list((home / "index").glob("*.db")) == []


def test_searches_go_on_during_an_add_and_after_a_kill_it_resumes(site, index, client):
    site.pages = {f"{n}.md": f"Lamp {n}." for n in range(8)}
    released = threading.Event()

    def answer(request):
        if request.path.endswith("7.md"):
            released.wait(60)
        return site.answer(request)

    site.server.reply(answer)
    options = ["--delay", "0.3", "--concurrency", "1", "--no-cache"]
    with subprocess.Popen([*ADD, site.url, *options], stderr=subprocess.DEVNULL) as adding:
        try:
            site.server.wait_until(lambda: "7.md" in requested(site), 60)
            early = found(client, "lamp")
            assert "Another process" in index("refresh")[2]
        finally:
            adding.kill()
            released.set()
    assert early
    assert found(client, "lamp") == early
    assert "ended early" in client.search("lamp", provider="index").warnings[0]
    site.server.requests.clear()
    assert index("add", site.url, "--delay", 0)[0] == 0
    assert found(client, "lamp") == sorted(site.pages)
    assert not set(early) & set(requested(site))


def test_a_full_disk_keeps_what_was_there(manual, index, client):
    resource = pytest.importorskip("resource")
    folder = manual({"a.md": "Apples."})
    (folder / "b.md").write_text(" ".join(f"bean{n}" for n in range(50_000)))
    limit = listed(index)[0]["bytes"] + 20_000
    done = subprocess.run(
        [*ADD, folder, "--url", "https://docs.example/v1/"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "What it held is kept" in done.stderr) == (1, True), done.stderr
    assert found(client, "apples bean7", "docs.example") == ["a.md"]
    manual({})
    assert found(client, "apples bean7", "docs.example") == ["a.md", "b.md"]


def newer(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")


def of_another_program(path):
    path.unlink()
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")


@pytest.mark.parametrize(
    "spoil",
    [
        newer,
        of_another_program,
        lambda path: path.write_bytes(b"x"),
        lambda path: path.write_bytes(b"no database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"x")),
    ],
    ids=["newer", "foreign", "one byte", "text", "cut short", "overwritten"],
)
def test_a_damaged_or_newer_file_is_named_and_left_untouched(manual, index, client, home, spoil):
    folder = manual({"a.md": "Apples."})
    manual({"b.md": "Apples."}, "https://other.example/")
    spoil(path := home / "index" / "docs.example-v1.db")
    before = path.read_bytes()
    for command in (["list"], ["refresh"], ["add", folder, "--url", "https://docs.example/v1/"]):
        status, _, said = index(*command)
        assert (status, str(path) in said) == (1, True), said
    result = client.search("apples", include_domains=["docs.example/v1/"])
    assert (result.provider, str(path) in result.warnings[0]) == ("web", True)
    assert str(path) in client.search("apples", provider="index").warnings[0]
    assert client.search("apples", include_domains=["other.example"]).warnings == ()
    assert path.read_bytes() == before
    assert (index("remove", path.stem)[0], path.exists()) == (0, False)


def test_a_copy_of_the_files_serves_a_replica(manual, client, home, tmp_path):
    manual({"a.md": "Apples."})
    shutil.move(home / "index", tmp_path / "copy")
    client.save({"providers.index.folder": str(tmp_path / "copy")})
    assert found(client, "apples", "docs.example") == ["a.md"]


def test_a_folder_is_read_as_a_site(manual, index, client, tmp_path):
    (tmp_path / "secret.md").write_text("Apples in private.")
    files = {
        "a b#1.md": "\ufeffApples.\r\n".encode(),
        "guide.html": "<meta charset=latin1><p>Apples à volonté.".encode("latin-1"),
        "guide.txt": "Apples, the source of that page.",
        "broken.pdf": "%PDF-1.4 Apples",
        "note.rst": "Apples in a note.",
        ".git/x.md": "Apples.",
        "logo.png": b"\x89PNG",
    }
    folder = manual(files)
    (folder / "link.md").symlink_to(tmp_path / "secret.md")
    expected = ["a%20b%231.md", "guide.html", "note.rst#L1"]
    status, _, said = index("refresh")
    assert (status, found(client, "apples", "docs.example")) == (0, expected)
    assert "error: https://docs.example/v1/broken.pdf" in said
    assert "3 unchanged" in said
    assert f"not followed, such as {folder / 'link.md'}" in said

    (folder / "guide.html").write_text("<p>Beans.")
    (folder / "guide.txt").unlink()
    (folder / "note.rst").unlink()
    assert "1 changed, 1 unchanged, 1 gone" in index("refresh")[2]
    folder.rename(tmp_path / "moved")
    for _ in ("missing", "empty"):
        assert index("refresh")[0] == 1
        assert found(client, "apples beans", "docs.example") == expected[:2]
        folder.mkdir(exist_ok=True)


def test_a_provider_that_may_bill_is_named_again_for_a_refresh(site, index, home):
    site.pages = {"a.md": "Apples."}
    index("add", site.url, "--delay", 0, "--provider", "http")
    assert index("refresh")[0] == 0
    with contextlib.closing(sqlite3.connect(next(home.glob("index/*.db")))) as database, database:
        database.execute("UPDATE site SET origin = json_set(origin, '$.provider', 'paid')")
    site.server.requests.clear()
    status, _, said = index("refresh")
    assert (status, "Add --provider paid" in said, site.server.requests) == (1, True, [])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["docs.example/v2"], "neither a folder nor a web address"),
        (["https://user:secret@docs.example/"], "not a web address"),
        (["."], "--url"),
        ([".", "--url", "docs"], "not a web address"),
        (["https://docs.example/v2/", "--name", "../x"], "A name has"),
        (["https://docs.example/v2/", "--name", "docs.example-v1"], "another --name"),
        (["https://docs.example/v2/", "--max-pages", "0"], "max_pages must be"),
        (["https://docs.example/v1", "--name", "again"], "indexed as docs.example-v1"),
        (["https://docs.example/v1"], "another kind of source"),
    ],
)
def test_wrong_arguments_are_named_and_change_nothing(manual, index, arguments, said):
    manual({"a.md": "Apples."})
    before = listed(index)
    status, _, message = index("add", *arguments)
    assert (status, said in message, "secret" in message) == (2, True, False), message
    assert listed(index) == before
