"""`websearch serve` beside the library, its memory, and two replicas racing for one budget.

The provider is a loopback service that answers after 50 ms. The cache is off, every query differs,
and each request to the server carries a token.
"""

import argparse
import asyncio
import collections
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import psutil
from upstream import http_reply, search_reply, upstream

import websearch

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from real_redis import RedisServer

CALLERS = 200
BUDGET, RACERS = 100, 400
WEBSEARCH = [sys.executable, "-m", "websearch"]


def service():
    """`/count` gives the number of searches since it was last asked."""
    results, searches = search_reply("Reading tide tables"), 0

    async def answer(target, body, reader, writer):
        nonlocal searches
        if target == "/count":
            writer.write(http_reply(b"%d" % searches))
            searches = 0
        else:
            searches += 1
            await asyncio.sleep(0.05)
            writer.write(results)

    return answer


def configure(root, state=""):
    Path(os.environ["WEBSEARCH_HOME"], "config.toml").write_text(
        f'[search]\norder = ["tavily"]\n[providers.tavily]\nbase_url = "{root}"\n'
        f'api_key = "tvly-benchmark"\n[state]\ncache = false\n{state}'
    )


def new_token(name):
    command = [*WEBSEARCH, "tokens", "add", name]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@contextlib.contextmanager
def server(**options):
    """Gives the route and the process. The log goes to a file."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as file:
        process = psutil.Popen([*WEBSEARCH, "serve", "--port", "0"], stderr=file, **options)
        try:
            while "\n" not in (said := log.read_text().partition("Serving at ")[2]):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield f"{said.split()[0]}/v1/search", process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()


def session_with(token):
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(headers={"X-API-Key": token}, connector=connector)


async def timed(search, calls, process):
    """Searches a second, and the milliseconds of that process's CPU for each."""

    async def work(numbers):
        for number in numbers:
            await search(number)

    numbers, started, cpu = iter(range(calls)), time.perf_counter(), sum(process.cpu_times()[:2])
    await asyncio.gather(*(work(numbers) for _ in range(CALLERS)))
    cpu = sum(process.cpu_times()[:2]) - cpu
    return calls / (time.perf_counter() - started), cpu / calls * 1000


async def throughput(root, calls, rounds):
    async def by_library(number):
        assert len((await client.search(f"tides {number}")).sources) == 5

    async def by_server(number):
        async with session.post(url, json={"query": f"tides {number}"}) as reply:
            assert len((await reply.json())["sources"]) == 5

    configure(root)
    token, library, served, megabytes = new_token("load"), [], [], []
    with server() as (url, process):
        async with websearch.AsyncClient() as client, session_with(token) as session:
            await timed(by_library, 2 * CALLERS, psutil.Process())
            await timed(by_server, 2 * CALLERS, process)
            for _ in range(rounds):
                library.append(await timed(by_library, calls // rounds, psutil.Process()))
                served.append(await timed(by_server, calls // rounds, process))
                megabytes.append(process.memory_info().rss / 1e6)
    (rate, cpu), (own_rate, own_cpu) = (
        map(statistics.median, zip(*runs, strict=True)) for runs in (served, library)
    )
    print("| Measure | Server | Library | Ratio |\n| --- | --- | --- | --- |")
    print(f"| Searches a second | {rate:.0f} | {own_rate:.0f} | {rate / own_rate:.2f} |")
    print(f"| CPU for each | {cpu:.2f} ms | {own_cpu:.2f} ms | {cpu / own_cpu:.2f} |")
    sizes = ", ".join(f"{size:.1f}" for size in megabytes)
    print(f"\nThe server's memory after each {calls // rounds:,} requests: {sizes} MB")


async def race(root, redis_url, name, *, kill):
    async def search(number):
        try:
            async with session.post(urls[number % 2], json={"query": f"tides {number}"}) as reply:
                status = reply.status
        except aiohttp.ClientError:
            return "no reply"
        if kill and number % 2 == 0 and status == 200 and first.poll() is None:
            first.kill()
        return status

    async def sent():
        async with session.get(f"{root}/count") as reply:
            return await reply.json()

    configure(root, f'url = "{redis_url}"\ncaller_monthly_budget.{name} = {BUDGET}')
    token = new_token(name)
    with server() as (first_url, first), server() as (second_url, _):
        urls = first_url, second_url
        async with session_with(token) as session:
            await sent()
            statuses = collections.Counter(await asyncio.gather(*map(search, range(RACERS))))
            received = await sent()
    async with websearch.AsyncClient(plugins=["state"]) as client:
        counted = next(meter.used for meter in await client.usage() if meter.provider == f"@{name}")
    print(
        f"{RACERS} racing requests, a budget of {BUDGET}, two replicas{', one killed' * kill}: "
        f"{received} sent, {counted} counted. Replies: {dict(statuses)}"
    )
    # A replica may die between counting a request and sending it, but never the other way round.
    assert received <= counted == BUDGET if kill else received == counted == BUDGET


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    for name in list(os.environ):
        if name.startswith("WEBSEARCH_") or name.upper().endswith("_PROXY"):
            del os.environ[name]
    with tempfile.TemporaryDirectory() as home, upstream(service) as root:
        os.environ["WEBSEARCH_HOME"] = home
        asyncio.run(throughput(root, args.calls, args.rounds))
        if not (program := shutil.which("redis-server")):
            sys.exit("Replicas: not measured, as redis-server is not installed.")
        redis = RedisServer(program, home)
        try:
            redis.start()
            asyncio.run(race(root, redis.url, "whole", kill=False))
            asyncio.run(race(root, redis.url, "killed", kill=True))
        finally:
            redis.kill()


if __name__ == "__main__":
    main()
