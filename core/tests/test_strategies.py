"""first, failover and merge along a saved order, and waiting once when a vendor says how long."""

import asyncio

import pytest
from fake_plugins import (
    Fake,
    Rest,
    Stall,
    async_client_with,
    client_with,
    failure,
    fetcher,
    found,
    raises,
)

from websearch import FetchResult
from websearch.testing import Reply

URL = "https://example.org/"


def along(strategy, *providers, make=client_with, env=None):
    table = {"order": [provider.id for provider in providers], "strategy": strategy}
    return make(*providers, config={providers[0].kinds[0]: table}, env=env)


def outcomes(ending):
    return [(attempt.provider, attempt.outcome) for attempt in ending.attempts]


def test_with_first_a_failure_is_the_answer_and_names_who_else_is_ready():
    second = Fake("b")
    with raises("WEB_PROVIDER_RATE_LIMITED", "websearch use b"):
        along("first", Fake("a", failure("WEB_PROVIDER_RATE_LIMITED")), second).search("tides")
    assert second.requests == []


@pytest.mark.parametrize(
    ("status", "code"), [(402, "WEB_PROVIDER_QUOTA"), (429, "WEB_PROVIDER_RATE_LIMITED")]
)
def test_failover_past_a_spent_quota_says_who_served_and_why(server, status, code):
    server.reply(Reply(status=status, json={"error": "Plan used up"}))
    result = along("failover", Rest(), Fake("b"), env={"REST_BASE_URL": server.url}).search("tides")
    assert (result.provider, outcomes(result)) == ("b", [("rest", code), ("b", "ok")])
    assert "Plan used up" in result.warnings[0]


def test_when_all_fail_the_error_tells_of_each():
    providers = Fake("a", failure("WEB_PROVIDER_AUTH")), Fake("b", RuntimeError("boom"))
    with raises("WEB_PROVIDER_ERROR", "It went wrong.", "boom") as caught:
        along("failover", *providers).search("tides")
    assert outcomes(caught.error) == [("a", "WEB_PROVIDER_AUTH"), ("b", "WEB_PROVIDER_ERROR")]


def test_no_hits_and_a_pages_own_404_are_answers():
    assert along("failover", Fake("a", found()), Fake("b")).search("tides").provider == "a"
    gone = FetchResult(url=URL, content="", status_code=404)
    assert along("failover", fetcher("a", gone), fetcher("b")).fetch(URL).status_code == 404


def test_an_empty_page_is_passed_on():
    assert along("failover", fetcher("a", " \n"), fetcher("b")).fetch(URL).provider == "b"


def test_a_blocked_url_is_never_passed_on():
    second = fetcher("b")
    with raises("WEB_BLOCKED_URL"):
        along("failover", fetcher("a", failure("WEB_BLOCKED_URL")), second).fetch(URL)
    assert second.requests == []


def test_the_calls_own_provider_does_not_fail_over():
    with raises("WEB_PROVIDER_ERROR"):
        along("failover", Fake("a", failure()), Fake("b")).search("tides", provider="a")


async def test_cancellation_is_never_passed_on():
    stall, second = Stall(), Fake("b")
    client = along("failover", Fake("a", stall), second, make=async_client_with)
    call = asyncio.create_task(client.search("tides"))
    await stall.began.wait()
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    await stall.cancelled.wait()
    assert second.requests == []


@pytest.mark.parametrize(("timeout", "share"), [(20, 10), (100, 15)])
def test_a_provider_with_another_behind_it_gets_half_the_time_and_15_s_at_most(timeout, share):
    first, last = Fake("a", failure()), Fake("b")
    client = along("failover", first, last)
    client.save({"limits.timeout": timeout})
    client.search("tides")
    assert share / 2 < first.contexts[0].time_left() <= share
    assert last.contexts[0].time_left() > share


def test_a_stalled_provider_leaves_time_for_the_next():
    result = along("failover", Fake("a", Stall()), Fake("b")).search("tides", timeout=1)
    assert outcomes(result) == [("a", "WEB_TIMEOUT"), ("b", "ok")]


def test_merge_fuses_by_rank_and_says_who_found_each_source():
    a = Fake("a", found("https://one.example/", "https://both.example/page"))
    b = Fake("b", found("https://two.example/", "http://www.both.example/page/?utm_source=b"))
    sources = along("merge", a, b).search("tides").sources
    assert [(source.url, source.providers) for source in sources] == [
        ("https://both.example/page", ("a", "b")),
        ("https://one.example/", ("a",)),
        ("https://two.example/", ("b",)),
    ]


def test_in_a_merge_a_slow_or_failed_provider_costs_a_warning():
    client = along("merge", Fake("slow", Stall()), Fake("bad", failure()), Fake("good"))
    result = client.search("tides", timeout=1)
    assert (result.provider, len(result.sources)) == ("good", 1)
    assert [warning.split()[0] for warning in result.warnings] == ["slow", "bad"]


def test_a_merge_of_a_failure_and_no_hits_is_a_failure():
    with raises("WEB_PROVIDER_ERROR"):
        along("merge", Fake("bad", failure()), Fake("none", found())).search("tides")


@pytest.mark.parametrize(("wait", "requests"), [("0.05", 2), ("3600", 1), ("soon", 1)])
def test_a_stated_wait_that_fits_the_deadline_earns_one_retry(server, wait, requests):
    server.reply(Reply(status=429, headers={"Retry-After": wait}))
    with raises("WEB_PROVIDER_RATE_LIMITED"):
        client_with(Rest(), env={"REST_BASE_URL": server.url}).search("tides")
    assert len(server.requests) == requests


def test_a_retry_that_works_is_a_result(server):
    server.reply(Reply(status=429, headers={"Retry-After": "0"}), Reply(json={"hits": [URL]}))
    result = client_with(Rest(), env={"REST_BASE_URL": server.url}).search("tides")
    assert outcomes(result) == [("rest", "WEB_PROVIDER_RATE_LIMITED"), ("rest", "ok")]
