"""Long documents and large downloads leave room for small ones."""

import asyncio
import gzip
import queue

import pytest
from fake_plugins import raises
from pdf_files import pdf, served, text

import websearch_http
from websearch import AsyncClient
from websearch.testing import Reply
from websearch_http._convert import lanes
from websearch_http._fetch import memory

CONFIG = {"providers": {"http": {"allow_networks": ["127.0.0.1"]}}, "limits": {"timeout": 120}}
SHORT, HEAVY = pdf(text("Short")), pdf(text("Heavy"), padding=6_000_000)
STALL = "import time; time.sleep(120)"


@pytest.fixture
async def client():
    async with AsyncClient(config=CONFIG, plugins=[websearch_http], env={}) as client:
        yield client


async def cancel(*calls):
    for call in calls:
        call.cancel()
    await asyncio.gather(*calls, return_exceptions=True)


async def test_a_short_document_passes_three_long_ones(client, server, in_child, monkeypatch):
    monkeypatch.setattr(lanes, "_SLOW_SECONDS", 60)
    started = in_child(STALL)
    server.reply(served(SHORT))
    calls = [asyncio.create_task(client.fetch(f"{server.url}/{n}")) for n in range(3)]
    await asyncio.to_thread(server.wait_until, lambda: len(started) == 3, 60)
    in_child("pass")
    assert (await client.fetch(server.url)).content == "Short"
    assert not any(call.done() for call in calls)
    await cancel(*calls)


async def test_a_fourth_slow_document_gives_way_and_is_read_later(server, monkeypatch):
    runs, slow_ones = queue.SimpleQueue(), lanes._SLOW_DOCUMENTS._line()

    def slow(ended):
        runs.put(ended)
        return ended.wait(60)

    def start(work):
        return asyncio.create_task(lanes.as_document(work, 1, lambda: 60))

    monkeypatch.setattr(lanes, "_SLOW_SECONDS", 0)
    calls = [start(slow) for _ in range(3)]
    ends = [await asyncio.to_thread(runs.get, timeout=60) for _ in calls]
    await asyncio.to_thread(server.wait_until, lambda: len(slow_ones.running) == 3, 60)
    fourth = start(lambda ended: "whole" if ends[0].is_set() else ended.wait(60) and "cut")
    await asyncio.to_thread(server.wait_until, lambda: slow_ones.waiting, 60)
    monkeypatch.setattr(lanes, "_SLOW_SECONDS", 60)
    assert await start(lambda _: "short") == "short"
    assert not any(end.is_set() for end in ends)
    for end in ends:
        end.set()
    assert await fourth == "whole"
    await asyncio.gather(*calls)


@pytest.mark.parametrize(
    "reply",
    [
        served(HEAVY),
        Reply(raw=b"HTTP/1.0 200 OK\r\n\r\n" + HEAVY),
        Reply(body=gzip.compress(HEAVY), headers={"Content-Encoding": "gzip"}),
        served(gzip.compress(HEAVY), "application/gzip"),
    ],
    ids=["announced", "unannounced", "encoded", "gzipped"],
)
async def test_a_download_holds_its_room_until_it_is_converted(
    client, server, in_child, monkeypatch, reply
):
    monkeypatch.setattr(memory._LARGE_FILES, "_capacity", 7_000_000)
    monkeypatch.setattr(memory._LARGE_FILES, "_backlog", 0)
    started = in_child(STALL)
    server.reply(lambda request: served(SHORT) if request.path == "/short" else reply)
    first = asyncio.create_task(client.fetch(server.url))
    await asyncio.to_thread(server.wait_until, lambda: started, 60)
    in_child("pass")
    waiting = asyncio.create_task(client.fetch(server.url))
    with client.refusing_when_busy():
        with raises("WEB_SERVER_BUSY", "large files"):
            await client.fetch(server.url)
        assert (await client.fetch(f"{server.url}/short")).content == "Short"
    assert (len(started), waiting.done()) == (2, False)
    await cancel(first)
    assert (await waiting).content == "Heavy"
