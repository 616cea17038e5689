"""What is answered from the cache, and what never is."""

import asyncio
import json
import threading
from datetime import UTC, datetime, timedelta

import pytest
from attrs import evolve

from websearch import Client, Link
from websearch.testing import Reply
from websearch_state import _cache

URL = "https://tides.example/manual"


async def test_a_repeated_search_is_answered_whole_from_the_cache(site):
    first = await site.client().search("潮汐 'tides'")
    second = await site.client().search("潮汐 'tides'")
    assert (first.cached, second.cached) == (False, True)
    assert evolve(second, cached=False, attempts=first.attempts) == first
    assert len(site.asked) == 1


async def test_a_repeated_fetch_is_answered_whole_from_the_cache(site):
    site.upstream.reply(Reply(json={"text": "# Tides\n\n\U0001f30a \0 ebb"}))
    first, second = await site.client().fetch(URL), await site.client().fetch(URL)
    assert second.cached
    assert evolve(second, cached=False, attempts=first.attempts) == first
    assert len(site.asked) == 1


async def test_a_large_hit_is_decoded_beside_the_event_loop(site, monkeypatch):
    def noting(*given):
        threads.append(threading.current_thread())
        return decode(*given)

    threads, decode = [], _cache.decode
    site.upstream.reply(Reply(json={"text": "The tide turns. " * 20_000}))
    first = await site.client().fetch(URL, whole=True)
    monkeypatch.setattr(_cache, "decode", noting)
    second = await site.client().fetch(URL, whole=True)
    assert (second.cached, second.content) == (True, first.content)
    assert threads[0] is not threading.current_thread()


async def test_anchors_and_links_survive_the_cache(site):
    text = "# Tides\n\nThey turn.\n\n## Neaps\n\nThey are small."
    link = {"url": "https://tides.example/moon", "text": "Moon"}
    page = {"anchors": [[text.index("## Neaps"), "neaps"]]}
    site.upstream.reply(Reply(json={"text": text, "page": page, "links": [link]}))
    first, second = [
        await site.client().fetch(f"{URL}#neaps", links=True, max_chars=30) for _ in range(2)
    ]
    assert (second.cached, second.links) == (True, (Link(**link),))
    assert second.content.startswith("## Neaps")
    assert evolve(second, cached=False, attempts=first.attempts) == first


async def test_a_page_whose_warnings_are_about_the_document_is_cached_with_them(site):
    warnings = ("Page 3 is a scan.",)
    site.upstream.reply(
        Reply(json={"text": "a", "warnings": warnings, "page": {"cacheable": True}})
    )
    await site.client().fetch(URL)
    second = await site.client().fetch(URL)
    assert (second.cached, second.warnings) == (True, warnings)


async def test_a_cached_search_keeps_scores_and_the_text_that_spares_a_download(site):
    source = {"score": 0.5, "content": "Neap tides are small."}
    site.upstream.reply(Reply(json={"text": "Tides", "source": source}))
    first, second = [await site.client().search("neap tides", read=1) for _ in range(2)]
    assert (second.cached, second.sources, second.sources[0].score) == (True, first.sources, 0.5)
    assert source["content"] in second.sources[0].content
    assert site.asked == ["neap tides"]


async def test_no_cache_asks_again_and_renews_the_entry(site):
    site.upstream.reply(Reply(json={"text": "old"}), Reply(json={"text": "new"}))
    client = site.client()
    await client.search("tides")
    fresh, later = await client.search("tides", cache=False), await client.search("tides")
    assert (fresh.cached, later.cached, later.sources[0].title) == (False, True, "new")


async def test_the_key_covers_provider_request_and_settings(site):
    client = site.client()
    await client.search("tides")
    for options in [
        {"provider": "two"},
        {"max_results": 3},
        {"include_domains": ["tides.example"]},
        {"exclude_domains": ["other.example"]},
        {"time_range": "year"},
        {"language": "de"},
        {"country": "DE"},
        {"safe_search": "strict"},
    ]:
        assert not (await client.search("tides", **options)).cached, options
    for change in [{"providers.one.region": "south"}, {"providers.one.proxy": "direct"}]:
        client.save(change)
        assert not (await client.search("tides")).cached, change
    client.save({"limits.timeout": 20})
    assert (await client.search("tides")).cached


async def test_errors_and_partial_results_are_not_stored(site, refusal):
    partial = Reply(json={"text": "some", "warnings": ["One engine was blocked."]})
    site.upstream.reply(Reply(status=500), partial, site.echo)
    client = site.client()
    assert (await refusal(client.search("tides"))).code == "WEB_PROVIDER_ERROR"
    assert (await client.search("tides")).warnings == ("One engine was blocked.",)
    assert b"One engine was blocked." not in site.stored_bytes()
    whole = await client.search("tides")
    assert (whole.cached, whole.warnings) == (False, ())


async def test_failed_and_empty_pages_are_not_stored(site):
    pages = [{"text": "Busy", "status": 503}, {"text": "Gone", "status": 404}, {"text": " "}]
    site.upstream.reply(*(Reply(json=page) for page in pages), site.echo)
    client = site.client()
    assert [(await client.fetch(URL)).cached for _ in range(5)] == [False] * 4 + [True]


async def test_a_degraded_page_serves_only_its_own_later_parts(site):
    site.upstream.reply(Reply(json={"text": "ab" * 2000, "warnings": ["This is the whole page."]}))
    await site.client().fetch(URL, max_chars=1000)
    later = await site.client().fetch(URL, max_chars=1000, offset=1000)
    assert (later.cached, later.warnings) == (True, ("This is the whole page.",))
    assert not (await site.client().fetch(URL, max_chars=1000)).cached


async def test_no_key_is_stored_even_if_the_provider_echoes_it(site, refusal):
    key = "a-key-that-must-stay-secret"
    quota = Reply(status=402, body=f"No credit on {key}", headers={"Retry-After": "900"})
    site.upstream.reply(Reply(json={"text": f"echoed {key}"}), quota)
    client = site.client(env={"ONE_API_KEY": key}, config=site.home)
    await client.search("tides")
    await refusal(client.search("more"))
    await client.aclose()
    assert b"echoed" in site.stored_bytes()
    assert key.encode() not in site.stored_bytes()


async def test_searches_and_pages_have_their_own_lifetimes(site):
    site.set(search_cache_seconds=0.2)
    client = site.client()
    await client.search("tides")
    await client.fetch(URL)
    await asyncio.sleep(0.25)
    site.set(search_cache_seconds=60)
    assert not (await client.search("tides")).cached
    assert (await client.fetch(URL)).cached


async def test_a_shortened_lifetime_holds_for_what_is_stored_already(site, set_clock):
    await site.client().search("tides")
    set_clock(datetime.now(UTC) + timedelta(seconds=100))
    assert (await site.client().search("tides")).cached
    site.set(search_cache_seconds=50)
    assert not (await site.client().search("tides")).cached


@pytest.mark.parametrize("off", [{"cache": False}, {"search_cache_seconds": 0}])
async def test_a_cache_that_is_off_is_neither_read_nor_written(site, off):
    client = site.client()
    await client.search("before")
    site.set(**off)
    await client.search("before")
    await client.search("meanwhile")
    site.set(**dict.fromkeys(off))
    await client.search("meanwhile")
    assert site.asked == ["before", "before", "meanwhile", "meanwhile"]


async def test_the_oldest_entries_go_when_the_cache_is_full(site):
    site.set(cache_megabytes=0.035)
    client = site.client()
    site.upstream.reply(Reply(json={"text": "x" * 10_000}))
    for number in (0, 1, 2, 2, 2, 3):
        await client.fetch(f"{URL}/{number}", cache=False)
    site.upstream.reply(Reply(json={"text": "x" * 40_000}))
    found = [(await client.fetch(f"{URL}/{number}")).cached for number in (0, 0, 1, 2, 3)]
    assert found == [False, False, True, True, True]


async def test_an_unreadable_entry_is_a_miss(site):
    client = site.client()
    await client.search("tides")
    if site.redis:
        site.redis.client.set(*site.redis.client.keys("websearch:cache:*"), b"\xff{")
    else:
        site.sql("UPDATE cache SET value = ?", b"\xff{")
    assert [(await client.search("tides")).cached for _ in range(2)] == [False, True]


def test_paging_from_the_command_line_downloads_once_until_the_cache_is_cleared(site):
    site.upstream.reply(Reply(json={"text": "a" * 1000 + "b" * 1000}))
    site.set(monthly_budget={"one": 3})
    client = site.client(Client)
    client.fetch(URL, max_chars=1000)
    later = json.loads(site.cli("fetch", URL, "--offset", 1000, "--json").stdout)
    assert (later["content"], later["cached"], len(site.asked)) == ("b" * 1000, True, 1)
    assert site.cli("cache", "clear").stderr == "Removed 1 cached result.\n"
    assert not client.fetch(URL).cached
    assert not json.loads(site.cli("fetch", URL, "--no-cache", "--json").stdout)["cached"]
    assert "budget of one is spent" in site.reason()


async def test_searches_of_two_folders_of_one_host_are_cached_apart(site):
    client = site.client()
    for folder in ("tides.example/2/", "tides.example/3/", "tides.example"):
        assert not (await client.search("tides", include_domains=[folder])).cached
    assert (await client.search("tides", include_domains=["tides.example"])).sources
