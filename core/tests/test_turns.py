"""`context.turn` and `context.back_off`, with no middleware loaded."""

import asyncio
import itertools
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_plugins import Fake, client_with, failure, raises

import websearch
from websearch import Client, SearchResult, WebError


class Polite:
    """A query is a number of seconds to back off, a code to fail with, or anything else."""

    def __init__(self, seconds=0.0, *, alone=False, work=0.0):
        self.id = f"polite-{uuid.uuid4().hex[:8]}"  # a pause outlives the client
        self.seconds, self.alone, self.work = seconds, alone, work
        self.spans = []

    async def search(self, request, context):
        async with context.turn(self.seconds, alone=self.alone):
            began = time.time()
            await asyncio.sleep(self.work)
            self.spans.append((began, time.time()))
            if request.query.isdigit():
                context.back_off(int(request.query))
            if request.query.startswith("WEB_"):
                raise WebError(request.query, "Not now.", retry_after=600)
        return SearchResult()

    @websearch.hookimpl
    def websearch_search_providers(self):
        return [self]


def search(provider, query, **options):
    with Client(plugins=[provider]) as client:
        return client.search(query, **options)


def refusal(provider, query, **options):
    with pytest.raises(WebError) as caught:
        search(provider, query, **options)
    return caught.value


def test_turns_are_spaced_across_queries_clients_and_threads():
    provider, started = Polite(0.05), time.time()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: search(provider, ["a", "b"]), range(3)))
    starts = sorted(began - started for began, _ in provider.spans)
    assert [start >= 0.05 * place for place, start in enumerate(starts)] == [True] * 6


def test_a_turn_alone_counts_from_the_end_of_the_last():
    provider = Polite(0.03, alone=True, work=0.06)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: search(provider, ["a", "b"]), range(2)))
    gaps = [began - ended for (_, ended), (began, _) in itertools.pairwise(provider.spans)]
    assert [gap >= 0.029 for gap in gaps] == [True] * 3


def test_a_turn_that_timed_out_is_given_back():
    provider = Polite(alone=True, work=60)
    assert refusal(provider, "a", timeout=0.2).code == "WEB_TIMEOUT"
    provider.work = 0
    assert search(provider, "a").sources == ()


def test_a_named_allowance_has_a_cooldown_of_its_own():
    class Counted(Polite):
        async def search(self, request, context):
            async with context.turn(0, allowance=request.query):
                context.back_off(600, allowance=request.query)
            return SearchResult()

    provider = Counted()
    search(provider, "pages")
    assert refusal(provider, "pages").code == "WEB_PROVIDER_RATE_LIMITED"
    assert search(provider, "files").sources == ()


def test_a_wait_past_the_deadline_fails_at_once_and_lasts_an_hour_at_most():
    provider = Polite()
    search(provider, "999999")
    error = refusal(provider, "a")
    assert (error.code, len(provider.spans)) == ("WEB_PROVIDER_RATE_LIMITED", 1)
    assert 3000 < error.retry_after <= 3600


@pytest.mark.parametrize(
    ("code", "asked"), [("WEB_PROVIDER_RATE_LIMITED", 1), ("WEB_PROVIDER_QUOTA", 2)]
)
def test_a_rate_limit_holds_later_turns_back_but_a_quota_can_be_topped_up(code, asked):
    provider = Polite()
    refusal(provider, code)
    refusal(provider, code)
    assert len(provider.spans) == asked


def test_a_cooldown_follows_any_providers_rate_limit_and_shows_in_its_status():
    provider = Fake("plain", failure("WEB_PROVIDER_RATE_LIMITED", retry_after=600))
    client = client_with(provider)
    for _ in range(2):
        with raises("WEB_PROVIDER_RATE_LIMITED") as caught:
            client.search("tides")
    assert len(provider.requests) == 1
    assert caught.error.remedy == "Wait until then."  # no command could end it
    assert "cooldown after a rate limit" in client.providers()[0].reason


def test_resume_ends_a_cooldown_of_this_client():
    polite = Polite()
    with client_with(polite) as client:
        client.search("600")
        with raises("WEB_PROVIDER_RATE_LIMITED", "cooldown"):
            client.search("tides")
        assert (client.resume(polite.id), client.resume(polite.id)) == (True, False)
        assert client.search("tides").provider == polite.id
