"""Saves are atomic and locked, and lose nothing that the user wrote."""

import asyncio
import errno
import os
import tomllib
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from attrs import frozen
from fake_plugins import Fake, Rest, Stall, fetcher, raises

import websearch
from websearch.testing import Reply

TYPED = """\
# My settings
[limits]
maxResults = 5  # keep replies short

[providers.absent]
region = "eu"
"""


@pytest.fixture
def file(home):
    return home / "config.toml"


def opened(home, *plugins, cls=websearch.Client):
    return cls(config=home, plugins=plugins or [Rest()], env={})


def full_disk():
    return mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_save_keeps_comments_spellings_and_absent_plugins_tables(home, file, newline):
    file.write_bytes(TYPED.replace("\n", newline).encode())
    opened(home).save({"limits.max_results": "7"})
    expected = "version = 1\n\n" + TYPED.replace("= 5", "= 7")
    assert file.read_bytes() == expected.replace("\n", newline).encode()


def test_none_restores_the_default(home):
    client = opened(home)
    client.save({"limits.timeout": 5})
    client.save({"limits.timeout": None})
    assert client.config().limits.timeout == 30


@pytest.mark.parametrize(
    "bad", [{"limits.timeout": 0}, {"limits.nonsense": 1}, {"providers.rest.base_url": "ftp://x"}]
)
def test_one_bad_value_saves_nothing(home, file, bad):
    with raises("WEB_INVALID_CONFIG"):
        opened(home).save({"limits.max_results": 3, **bad})
    assert not file.exists()


@frozen(kw_only=True)
class Paces:
    pace: dict[str, float] = websearch.setting({}, minimum=0.001)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("{ brave = 0 }", "has a wrong entry: each value must be a number, at least 0.001."),
        ('{ brave = "fast" }', "each value must be a number"),
        ("5", "must be a table, such as { name = 1 }."),
    ],
)
def test_a_table_of_numbers_says_whether_it_or_an_entry_is_wrong(home, typed, words):
    with raises("WEB_INVALID_CONFIG", words):
        opened(home, Fake("acme", settings_class=Paces)).save({"providers.acme.pace": typed})


@pytest.mark.parametrize("declared", [{"renders": False}, {"local": True}])
def test_a_reader_that_runs_no_javascript_is_refused_as_the_renderer(home, declared):
    client = opened(home, fetcher("plain", **declared), fetcher("browser"))
    with raises("WEB_INVALID_CONFIG", "fetch.renderer cannot be plain"):
        client.save({"fetch.renderer": "plain"})
    client.save({"fetch.renderer": "browser"})
    assert {row.id: row.renders for row in client.providers()} == {"plain": False, "browser": True}


def test_a_refused_key_is_named(home, server):
    client = opened(home)
    with raises("WEB_INVALID_CONFIG", "The key for rest must be"):
        client.set_key("rest", "clé")
    server.reply(Reply(status=401))
    client.save({"providers.rest.base_url": server.url})
    client.use("rest")
    client.set_key("rest", "a-stored-key")
    with client, raises("WEB_PROVIDER_AUTH", "refused the key in REST_API_KEY"):
        client.search("tides")


def test_a_save_can_mend_a_bad_value(home, file):
    file.write_text("[limits]\ntimeout = 900")
    opened(home).save({"limits.timeout": 9})
    assert opened(home).config().limits.timeout == 9


@pytest.mark.parametrize("name", ["config.toml", "credentials.toml"])
@pytest.mark.parametrize("text", ["[limits\ntimeout = 5", "version = 2"])
def test_a_damaged_or_newer_file_is_never_overwritten(home, name, text):
    (home / name).write_text(text)
    with raises("WEB_INVALID_CONFIG", name):
        opened(home).save({"limits.timeout": 9})
    with raises("WEB_INVALID_CONFIG", name):
        opened(home).set_key("rest", "a-new-key")
    assert (home / name).read_text() == text


def test_a_stale_revision_is_refused(home):
    client = opened(home)
    seen = client.config().revision
    newer = opened(home).save({"limits.timeout": 5}, revision=seen)
    with raises("WEB_CONFIG_CONFLICT"):
        client.save({"limits.timeout": 9}, revision=seen)
    assert (client.config().limits.timeout, client.config().revision) == (5, newer)


def test_concurrent_saves_lose_nothing(home):
    ids = [f"p{number}" for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda id_: opened(home, *map(Fake, ids)).use(id_), ids))
    assert sorted(opened(home).config().search.order) == sorted(ids)


@pytest.mark.skipif(os.name != "posix", reason="file modes and links are POSIX")
def test_credentials_are_private_and_a_linked_config_stays_linked(home, file, tmp_path):
    (tmp_path / "dotfile").write_text(TYPED)
    file.symlink_to(tmp_path / "dotfile")
    opened(home).set_key("rest", "a-new-key")
    opened(home).use("rest")
    credentials = home / "credentials.toml"
    assert credentials.stat().st_mode & 0o777 == 0o600
    assert tomllib.loads(credentials.read_text()) == {"version": 1, "REST_API_KEY": "a-new-key"}
    assert file.is_symlink()


def test_after_a_failed_save_no_request_is_sent_until_one_succeeds(home, file, server):
    server.reply(Reply(json={"hits": []}))
    client = opened(home)
    client.save({"providers.rest.base_url": server.url})
    before = file.read_bytes()
    with full_disk(), raises("WEB_CONFIG_SAVE_FAILED", "No space left"):
        client.disable("rest")
    with raises("WEB_CONFIG_SAVE_FAILED"):
        client.search("tides")
    assert (server.requests, file.read_bytes()) == ([], before)
    client.save({"limits.timeout": 9})
    client.search("tides")
    assert len(server.requests) == 1


async def test_a_failed_save_ends_running_calls(home):
    stall = Stall()
    client = opened(home, Fake("slow", stall), cls=websearch.AsyncClient)
    search = asyncio.create_task(client.search("tides"))
    await stall.began.wait()
    with full_disk(), raises("WEB_CONFIG_SAVE_FAILED"):
        client.disable("slow")
    with raises("WEB_ABORTED"):
        await search
