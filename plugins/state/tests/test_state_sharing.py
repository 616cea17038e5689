"""Identical calls that are in flight at the same time."""

import asyncio
import threading

import pytest

from websearch.testing import Reply
from websearch_state import _cache


@pytest.fixture
def held(site):
    """The upstream answers once this is set."""
    release = threading.Event()
    site.upstream.reply(lambda request: release.wait(30) and site.echo(request))
    yield release
    release.set()


async def under_way(site, *clients, **options):
    """Searches for one query, each begun when the first has reached the upstream."""
    tasks = [asyncio.create_task(clients[0].search("tides", **options))]
    await asyncio.to_thread(site.upstream.wait_until, lambda: site.asked)
    tasks += [asyncio.create_task(client.search("tides")) for client in clients[1:]]
    await asyncio.sleep(0.1)
    return tasks


async def test_identical_calls_share_one_request_and_one_unit_of_budget(site):
    site.set(daily_budget={"one": 1})
    site.upstream.reply(Reply(json={"text": "shared"}, delay=0.1))
    clients = [site.client() for _ in range(3)]
    results = await asyncio.gather(*(c.search("tides") for c in clients for _ in range(10)))
    assert {result.sources[0].title for result in results} == {"shared"}
    assert len(site.asked) == 1


async def test_they_share_a_failure_too(site, refusal):
    site.upstream.reply(Reply(status=500, delay=0.3))
    client = site.client()
    errors = await asyncio.gather(*(refusal(client.search("tides")) for _ in range(5)))
    assert {error.code for error in errors} == {"WEB_PROVIDER_ERROR"}
    assert len(site.asked) == 1


@pytest.mark.parametrize("leaving", [0, 1])
async def test_one_callers_cancellation_does_not_fail_the_others(site, held, leaving):
    tasks = await under_way(site, *[site.client()] * 3)
    left = tasks.pop(leaving)
    left.cancel()
    await asyncio.sleep(0.05)
    held.set()
    assert [r.sources[0].title for r in await asyncio.gather(*tasks)] == ["tides", "tides"]
    assert (left.cancelled(), len(site.asked)) == (True, 1)


async def test_the_first_callers_deadline_does_not_fail_the_others(site, held, refusal):
    hasty, patient = await under_way(site, *[site.client()] * 2, timeout=1)
    assert (await refusal(hasty)).code == "WEB_TIMEOUT"
    held.set()
    assert (await patient).warnings == ()
    assert len(site.asked) == 1


async def test_the_request_ends_when_the_last_caller_has_left(site):
    site.upstream.reply(Reply(json={"text": "late"}, delay=30), site.echo)
    client = site.client()
    for task in await under_way(site, client, client):
        task.cancel()
    await asyncio.to_thread(site.upstream.wait_until, lambda: not site.upstream.open_connections)
    assert (await client.search("tides")).sources[0].title == "tides"


async def test_another_process_takes_over_from_one_that_gave_up(site):
    site.upstream.reply(Reply(json={"text": "late"}, delay=30), site.echo)
    first, second = await under_way(site, site.client(), site.client())
    assert len(site.asked) == 1
    first.cancel()
    assert (await second).sources[0].title == "tides"


async def test_another_process_keeps_waiting_for_a_slow_answer(site, held, monkeypatch):
    monkeypatch.setattr(_cache, "_CLAIM_SECONDS", 0.75)
    tasks = await under_way(site, site.client(), site.client())
    await asyncio.sleep(1)
    held.set()
    assert [result.cached for result in await asyncio.gather(*tasks)] == [False, True]


async def test_a_caller_who_wants_a_fresh_answer_shares_nothing(site):
    site.upstream.reply(Reply(json={"text": "fresh"}, delay=0.1))
    client = site.client()
    await asyncio.gather(*(client.search("tides", cache=False) for _ in range(3)))
    assert len(site.asked) == 3
