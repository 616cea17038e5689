"""Two MCP servers, each with a folder of its own, on one Redis."""

import asyncio
import contextlib
import itertools
import os
import re
import subprocess
import sys
import time

import pytest
from mcp import Client
from real_redis import RedisServer

import websearch
from websearch.testing import Reply

HITS = {"type": "search", "web": {"results": [{"url": "https://tides.example/", "title": "Tides"}]}}


class Replica:
    def __init__(self, home, redis_url, upstream):
        home.mkdir()
        self.home = home
        self.save({"search.order": ["brave"], "providers.brave.base_url": upstream.url})
        variables = {"WEBSEARCH_STATE_URL": redis_url, "BRAVE_API_KEY": "a-test-key"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "websearch", "mcp", "--http", "--port", "0"],
            env=os.environ | variables | {"WEBSEARCH_HOME": str(home)},
            stderr=subprocess.PIPE,
            text=True,
        )

    def save(self, changes):
        with websearch.Client(config=self.home, plugins=["brave", "state"], env={}) as client:
            client.save(changes)

    def url(self):
        return next(m[0] for line in self.process.stderr if (m := re.search(r"http\S+/mcp", line)))


@pytest.fixture
def redis_server(program, tmp_path):
    server = RedisServer(program("redis-server"), tmp_path)
    server.start()
    yield server
    server.kill()


@pytest.fixture
def replicas(redis_server, server, tmp_path):
    server.reply(Reply(json=HITS))
    with contextlib.ExitStack() as running:
        started = []
        for name in ("first", "second"):
            started.append(Replica(tmp_path / name, redis_server.url, server))
            running.enter_context(started[-1].process)
            running.callback(started[-1].process.kill)
        yield started


async def search(host, query):
    """None for success, else what the agent is told."""
    reply = await host.call_tool("web_search", {"queries": [query]})
    return reply.content[0].text if reply.is_error else None


async def test_replicas_share_cache_pace_and_budget(replicas, server):
    for replica in replicas:
        replica.save({"state.monthly_budget.brave": 9, "state.requests_per_second.brave": 5})
    async with Client(replicas[0].url()) as first, Client(replicas[1].url()) as second:
        assert [await search(host, "tides") for host in (first, second)] == [None, None]
        assert len(server.requests) == 1
        started = time.monotonic()
        told = await asyncio.gather(*(search((first, second)[n % 2], f"q{n}") for n in range(12)))
    assert time.monotonic() - started >= 7 / 5  # each by itself would take half as long
    assert told.count(None) == 8
    assert all("WEB_BUDGET_EXCEEDED" in text for text in filter(None, told))
    assert len(server.requests) == 9


async def test_killing_redis_under_load_gives_clear_errors_and_then_recovery(
    replicas, server, redis_server
):
    for replica in replicas:
        replica.save({"state.monthly_budget.brave": 100_000})
    numbers, told, done = itertools.count(), ([], []), False

    async def load(host, endings):
        while not done:
            endings.append(await search(host, f"query {next(numbers)}"))

    async def until_each_has(condition):
        def holds():
            return all(len(ends) >= 5 and all(map(condition, ends[-5:])) for ends in told)

        await asyncio.to_thread(server.wait_until, holds, 60)

    async with Client(replicas[0].url()) as first, Client(replicas[1].url()) as second:
        callers = asyncio.gather(
            *(load(*each) for each in [(first, told[0]), (second, told[1])] * 3)
        )
        try:
            await until_each_has(lambda text: text is None)
            redis_server.kill()
            await until_each_has(lambda text: text is not None)
            await asyncio.to_thread(redis_server.start)
            await until_each_has(lambda text: text is None)
        finally:
            done = True
            await callers
    for text in filter(None, told[0] + told[1]):
        assert "its budget cannot be checked. Redis at 127.0.0.1" in text
    variables = {"WEBSEARCH_STATE_URL": redis_server.url}
    async with websearch.AsyncClient(
        config=replicas[0].home, plugins=["state"], env=variables
    ) as c:
        budget = (await c.usage())[0]
    served = (told[0] + told[1]).count(None)
    # A reservation whose reply died with the server is spent, though nothing was sent.
    assert served == len(server.requests) <= budget.used <= served + 6
