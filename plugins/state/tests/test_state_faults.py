"""A store that is away, locked, full or damaged."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import sqlite3
import time
from pathlib import Path

import pytest
from real_redis import RedisServer

import websearch
from websearch_state import _access, _sqlite

REFUSED = "WEB_PROVIDER_CONFIGURED_UNAVAILABLE"
only_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)
only_redis = pytest.mark.parametrize("site", ["redis"], indirect=True)
only_posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or file limits")


@pytest.fixture
async def half_spent(site):
    """`one` has spent one call of two, and `two` has no budget. No client is open."""
    site.set(monthly_budget={"one": 2})
    async with site.client() as client:
        await client.search("first")


async def assert_refused_or_warned(client, refusal, cause, **options):
    error = await refusal(client.search("refused", **options))
    assert error.code == REFUSED
    assert "budget cannot be checked" in error.message
    assert cause in error.message
    (warning,) = (await client.search("unbudgeted", provider="two", **options)).warnings
    assert "ran uncached" in warning
    assert cause in warning


async def assert_one_call_is_left(client, refusal):
    assert (await client.search("second")).sources
    assert (await refusal(client.search("third"))).code == "WEB_BUDGET_EXCEEDED"


async def test_without_the_store_budgeted_calls_are_refused_until_it_is_back(
    site, half_spent, refusal
):
    client, name = site.client(), "Redis at 127.0.0.1" if site.redis else "state.db"
    with site.store_down():
        await assert_refused_or_warned(client, refusal, name)
        assert name in site.reason()
        assert name in (await client.usage())[0].error
        assert site.asked == ["first", "unbudgeted"]
    await assert_one_call_is_left(client, refusal)
    assert (await site.meters(client))["two", "Attempts today"].used == 1


async def test_without_the_store_a_process_keeps_the_pace_by_itself(site, half_spent, refusal):
    site.set(requests_per_second={"two": 0.01})
    client = site.client()
    with site.store_down():
        await client.search("goes", provider="two")
        error = await refusal(client.search("too soon", provider="two"))
    assert error.code == "WEB_PROVIDER_RATE_LIMITED"


@only_posix
async def test_a_store_that_hangs_holds_up_neither_the_loop_nor_the_deadline(
    site, half_spent, refusal
):
    client = site.client()
    await client.search("first")
    with contextlib.ExitStack() as hang:
        if site.redis:
            site.redis.process.send_signal(signal.SIGSTOP)
            hang.callback(site.redis.process.send_signal, signal.SIGCONT)
        else:
            other = hang.enter_context(contextlib.closing(sqlite3.connect(site.database)))
            other.execute("BEGIN IMMEDIATE")
        await assert_refused_or_warned(client, refusal, "did not answer in time", timeout=1.5)
        waiting = asyncio.create_task(client.search("patient", provider="one"))
        site.set(monthly_budget={"one": 9})
        await asyncio.sleep(0.3)  # only a loop that still runs gets to end the hang
        assert not waiting.done()
    assert (await waiting).sources


@only_sqlite
async def test_a_store_that_is_working_through_a_queue_is_not_given_up(site, monkeypatch):
    claim = _sqlite.SqliteStore.claim
    monkeypatch.setattr(_sqlite.SqliteStore, "claim", lambda *a: time.sleep(0.1) or claim(*a))
    monkeypatch.setattr(_access, "_OPTIONAL_SECONDS", 1)
    client = site.client()
    await client.search("first")
    results = await asyncio.gather(*(client.search(f"query {n}") for n in range(50)))
    assert {result.warnings for result in results} == {()}


@only_sqlite
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
    ],
    ids=["emptied", "overwritten", "cut", "zeroed"],
)
async def test_a_damaged_file_is_named_left_alone_and_resets_nothing(
    site, half_spent, refusal, damage
):
    backup = site.database.read_bytes()
    site.database.write_bytes(damage(backup))
    async with site.client() as client:
        await assert_refused_or_warned(client, refusal, "state.db is damaged")
    assert site.database.read_bytes() == damage(backup)
    site.database.write_bytes(backup)
    await assert_one_call_is_left(client, refusal)


@only_sqlite
async def test_no_changed_byte_of_a_count_gives_a_spent_budget_back(site, refusal):
    site.set(daily_budget={"one": 1})
    async with site.client() as client:
        await client.search("first")
    ((page, size),) = site.sql(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'counts'"
    )
    whole = site.database.read_bytes()
    header, row = (
        range((page - 1) * size, (page - 1) * size + 10),
        range(page * size - 20, page * size),
    )
    for position in [*header, *row]:
        damaged = bytearray(whole)
        damaged[position] ^= 1
        site.database.write_bytes(damaged)
        async with client:
            error = await refusal(client.search("second"))
        assert error.code == "WEB_BUDGET_EXCEEDED" or "is damaged" in error.message


@only_posix
@only_sqlite
async def test_deleting_the_file_starts_all_running_clients_again_together(site, refusal):
    site.set(monthly_budget={"one": 2})
    running = site.client()
    await running.search("first")
    site.database.unlink()
    await site.client().search("first")
    await assert_one_call_is_left(running, refusal)


@only_posix
@only_sqlite
async def test_a_disk_that_takes_no_more_is_named_and_resets_nothing(site, half_spent, refusal):
    import resource

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    refused = site.cli("search", "refused", preexec_fn=no_room)
    assert (refused.returncode != 0, "free space" in refused.stderr) == (True, True)
    served = site.cli("search", "tides", "--provider", "two", "--json", preexec_fn=no_room)
    assert "free space" in json.loads(served.stdout)["warnings"][0]
    await assert_one_call_is_left(site.client(), refusal)


@only_redis
async def test_a_redis_that_is_out_of_memory_is_named_and_resets_nothing(site, half_spent, refusal):
    client = site.client()
    site.redis.client.config_set("maxmemory", 1)
    try:
        await assert_refused_or_warned(client, refusal, "maxmemory")
    finally:
        site.redis.client.config_set("maxmemory", 0)
    await assert_one_call_is_left(client, refusal)


@only_redis
async def test_a_running_client_restores_the_count_that_a_restart_lost(site, refusal):
    site.set(monthly_budget={"one": 2})
    client = site.client()
    await client.search("first")
    with site.store_down():
        shutil.rmtree(site.redis.folder)
        site.redis.folder.mkdir()
    await assert_one_call_is_left(client, refusal)


@only_redis
async def test_a_wrong_password_is_named_and_not_shown(site, half_spent, refusal):
    site.set(url=site.redis.url.replace("//", "//nobody:the-wrong-password@"))
    client = site.client()
    await assert_refused_or_warned(client, refusal, "refused the login")
    assert "the-wrong" not in repr([client.settings(), await client.usage(), site.reason()])


@only_redis
def test_usage_fails_for_a_refused_login_and_names_where_the_address_is_set(site, monkeypatch):
    wrong = site.redis.url.replace("//", "//nobody:wrong@")
    monkeypatch.setenv("WEBSEARCH_STATE_URL", wrong)
    assert site.cli("usage").returncode == 0  # the saved address outranks the variable
    site.set(url=None)
    done = site.cli("usage", "--json")
    assert (done.returncode, "password in WEBSEARCH_STATE_URL." in done.stdout) == (1, True)
    client = site.client(websearch.Client)
    assert "WEBSEARCH_STATE_URL" in client.usage()[0].error
    site.set(url=wrong)
    assert client.usage()[0].error.endswith("password in state.url.")


@only_redis
@pytest.mark.parametrize(
    "budget", [{"daily_budget": {"one": 5}}, {"caller_daily_budget": {"*": 5}}]
)
async def test_a_server_that_keeps_nothing_on_disk_is_noted_where_there_are_budgets(
    site, budget, program, tmp_path, request
):
    async def notes():
        return [meter.note for meter in await site.client().usage() if meter.provider == "state"]

    volatile = RedisServer(program("redis-server"), tmp_path, "--appendonly", "no")
    request.addfinalizer(volatile.kill)
    volatile.start()
    site.set(url=volatile.url)
    await site.client().search("tides")
    assert (await notes(), site.reason()) == ([], None)
    site.set(**budget)
    assert "keeps nothing on disk" in site.reason()
    assert (await notes(), site.reason("two")) == ([site.reason()], None)
    volatile.client.config_set("save", "3600 1")
    assert (await notes(), site.reason()) == ([], None)
    volatile.client.config_set("save", "")
    volatile.client.execute_command("ACL", "SETUSER", "default", "-config")
    assert (await notes(), site.reason()) == ([], None)


@only_redis
def test_a_url_without_the_redis_package_says_what_to_install(site):
    code = "import sys, websearch; sys.modules['redis'] = None; print(websearch.search('tides'))"
    assert "pip install redis" in site.python("-c", code).stdout


@only_posix
def test_fifty_kills_during_writes_lose_nothing_that_was_acknowledged(site):
    site.set(monthly_budget={"one": 1_000_000})
    done = site.python(Path(__file__).with_name("state_kills.py"), 50)
    assert done.returncode == 0, done.stderr
    spent = site.client(websearch.Client).usage()[0].used
    assert 50 <= int(done.stdout) <= len(site.asked) <= spent
    if not site.redis:
        assert site.sql("PRAGMA integrity_check") == [("ok",)]


@only_posix
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_counts_its_own_calls_and_none_twice(site):
    client = site.client(websearch.Client)
    client.search("parent")
    parent_closed, closing = os.pipe()
    if not (child := os.fork()):
        try:
            client.search("child")
            os.read(parent_closed, 1)
            client.search("child again")
            client.close()
        finally:
            os._exit(0)
    site.upstream.wait_until(lambda: "child" in site.asked)
    client.close()
    os.write(closing, b".")
    os.waitpid(child, 0)
    assert {meter.used for meter in client.usage()} == {3}
    assert client.search("child again").cached
