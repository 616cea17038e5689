"""Ranking long pages: parsed once, beside other calls, and no longer than the caller waits."""

import asyncio
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_plugins import async_client_with, client_with, failure, fetcher, raises

from websearch import FetchResult
from websearch._call import focusing
from websearch._passages import layout, parses, units

URL = "https://tides.example/"


def manual(sections):
    text = "The tide turns at pier {0}, where the boats settle into the mud. " * 5
    return "".join(f"## Pier {n}\n\n{text.format(n)}\n\n" for n in range(sections))


LONG, VERY_LONG = manual(150), manual(1000)


@pytest.fixture(autouse=True)
def parsing(monkeypatch):
    """`texts` are those parsed. The very long one waits for `go`, and sets `began`."""
    split = layout.split_blocks
    seen = types.SimpleNamespace(texts=[], began=threading.Event(), go=threading.Event())

    def split_blocks(text):
        seen.texts.append(text)
        if text == VERY_LONG:
            seen.began.set()
            assert seen.go.wait(60)
        return split(text)

    parses._kept.clear()
    monkeypatch.setattr(layout, "split_blocks", split_blocks)
    yield seen
    seen.go.set()


def site():
    return fetcher("site", lambda request: VERY_LONG if "very" in request.url else LONG)


def test_a_text_is_parsed_once_and_each_reply_is_of_its_own_copy(parsing):
    copies = iter(range(9))
    provider = fetcher(
        "site", lambda _: FetchResult(url=URL, content=manual(150), warnings=[f"{next(copies)}"])
    )
    with client_with(provider) as client:
        replies = [
            client.fetch(URL, focus="pier 7"),
            client.fetch(URL, focus="pier 91", max_chars=900),
            client.fetch(URL, find="pier 33,"),
            client.fetch(URL, outline=True, focus="boats"),
        ]
    assert len(parsing.texts) == 1
    assert [reply.warnings for reply in replies] == [("0",), ("1",), ("2",), ("3",)]
    assert len({reply.fetched_at for reply in replies} - {None}) == 4
    assert "pier 91" in replies[1].content


def test_the_same_text_elsewhere_is_cited_by_its_own_address():
    pages = [FetchResult(url=url, content=LONG) for url in (URL, URL, "https://mirror.example/")]
    with client_with() as client:
        for page in pages:
            assert client.focus([page], "pier 7")[0].passages[0].url == page.url
        first, twin = client.focus(pages[:2], "pier 7")
    assert first.passages
    assert first.content != twin.content


def test_nothing_parsed_is_kept_against_a_wish_or_for_another_caller(parsing):
    with client_with(site()) as client:
        client.fetch(URL, focus="mud", store=False)
        client.fetch(URL, focus="mud")
        with client.on_behalf_of("ada"):
            client.fetch(URL, focus="mud")
    assert len(parsing.texts) == 3


async def test_a_very_long_page_holds_up_neither_a_shorter_one_nor_the_loops_threads(parsing):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    async with async_client_with(site()) as client:
        slow = asyncio.create_task(client.fetch(f"{URL}very", focus="pier 7"))
        assert await asyncio.to_thread(parsing.began.wait, 60)
        assert await asyncio.to_thread(bool, 1)
        assert (await client.fetch(URL, focus="pier 7")).passages
        assert not slow.done()
        parsing.go.set()
        assert (await slow).passages


async def test_work_stops_when_its_caller_has_left(parsing, monkeypatch):
    cut, spans = [], units.spans
    monkeypatch.setattr(units, "spans", lambda *given: cut.append(given) or spans(*given))
    async with async_client_with(site()) as client:
        calls = [asyncio.create_task(client.fetch(f"{URL}very", focus="mud")) for _ in range(3)]
        assert await asyncio.to_thread(parsing.began.wait, 60)
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
    parsing.go.set()
    await focusing._VERY_LONG_PAGES.in_thread(bool)  # after all that was begun
    assert (len(parsing.texts), cut) == (1, [])


async def test_past_the_backlog_a_server_refuses_and_a_program_waits(parsing, monkeypatch):
    monkeypatch.setattr(focusing._VERY_LONG_PAGES, "_backlog", 0)
    async with async_client_with(site()) as client:
        calls = asyncio.gather(*(client.fetch(f"{URL}very", find="pier 7,") for _ in range(3)))
        assert await asyncio.to_thread(parsing.began.wait, 60)
        with client.refusing_when_busy(), raises("WEB_SERVER_BUSY", "long pages"):
            await client.fetch(f"{URL}very", focus="mud")
        parsing.go.set()
        assert [page.matches for page in await calls] == [5] * 3


async def test_a_busy_server_does_not_fail_over():
    paid, busy = fetcher("paid"), fetcher("busy", failure("WEB_SERVER_BUSY", retry_after=5))
    async with async_client_with(
        busy, paid, config={"fetch": {"order": ["busy", "paid"]}}
    ) as client:
        with raises("WEB_SERVER_BUSY"):
            await client.fetch(URL)
    assert (len(busy.requests), paid.requests) == (1, [])
