"""Mixed calls against a faulty upstream, while callers cancel, settings change and plugins unload.

It fails if a call outlives its deadline, ends in anything but a result or a WebError, or gets
another's answer, or if memory, sockets, tasks or threads grow.
"""

import argparse
import asyncio
import collections
import gc
import json
import os
import random
import sys
import tempfile
import threading
import time

import psutil
from upstream import http_reply, search_reply, upstream

import websearch

CALLERS = 40
PHASES = 5
TIMEOUT = 1.0
# For a shared machine, where the whole process can be held up.
GRACE = 1.0
FAULTS = ["none"] * 30 + ["stall", "reset", "drip", "garbage", "cut", "limit", "fault", "huge"]


def faulty_service():
    chance = random.Random(1)

    async def answer(target, body, reader, writer):
        host, port = writer.get_extra_info("sockname")
        if body:
            query = json.loads(body)["query"]
            good = search_reply(query, f"http://{host}:{port}/{query}?rank={{}}")
        else:
            text = f"<p>The page {target} tells of high water, twice a day.</p>" * 40
            good = http_reply(f"<article>{text}</article>".encode(), "text/html")
        match chance.choice(FAULTS):
            case "none":
                writer.write(good)
            case "stall":
                await reader.read()
            case "reset":
                writer.transport.abort()
            case "drip":
                for start in range(0, len(good), 20):
                    writer.write(good[start : start + 20])
                    await writer.drain()
                    await asyncio.sleep(0.05)
            case "garbage":
                writer.write(chance.choice([b"\0\1\r\n\r\n", http_reply(chance.randbytes(99))]))
            case "cut":
                writer.write(good[: len(good) // 2])
                writer.close()
            case "limit":
                writer.write(http_reply(b"{}", status=429, extra="Retry-After: 0\r\n"))
            case "fault":
                writer.write(http_reply(b"{}", status=503))
            case "huge":
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n")
                await reader.read()

    return answer


class Soak:
    def __init__(self, client, root):
        self.client, self.root = client, root
        self.chance = random.Random(2)
        self.endings = collections.Counter()
        self.problems = []
        self.latest = 0.0

    async def ask(self, number):
        # One in five repeats a neighbour, so that the cache and shared requests take part.
        token = f"t{number - number % 4 if number % 5 == 0 else number}x"
        if number % 3 == 0:
            page = await self.client.fetch(f"{self.root}/{token}", max_chars=1000, timeout=TIMEOUT)
            texts = [page.content] if page.format == "markdown" and page.status_code == 200 else []
        else:
            queries = [token, f"{token}2"] if number % 7 == 0 else token
            found = await self.client.search(queries, read=int(number % 11 == 0), timeout=TIMEOUT)
            texts = [source.title for source in found.sources] or ["a failure as no results"]
        if strays := [text for text in texts if token not in text]:
            self.problems.append(f"{token} got {strays[0][:60]!r}")

    async def caller(self, numbers):
        for number in numbers:
            call, started = asyncio.create_task(self.ask(number)), time.monotonic()
            if self.chance.random() < 0.1:
                await asyncio.sleep(self.chance.random() * 0.03)
                call.cancel()
            await asyncio.wait([call], timeout=TIMEOUT + GRACE)
            self.latest = max(self.latest, time.monotonic() - started)
            self.endings[self.ending(call)] += 1

    def ending(self, call):
        if call.cancel():
            self.problems.append("a call outlived its deadline")
            return "late"
        if call.cancelled():
            return "cancelled"
        if (error := call.exception()) is None:
            return "result"
        if not isinstance(error, websearch.WebError) or "plugin's author" in error.message:
            self.problems.append(f"a call raised {error!r}")
        return getattr(error, "code", "crash")

    async def meddle(self):
        while True:
            await asyncio.sleep(0.25)
            plugin = self.chance.choice(["tavily", "http", "state"])
            self.client.unload(plugin)
            self.client.load(plugin)
            await asyncio.sleep(0.25)
            changes = {
                "limits.max_results": self.chance.randint(1, 8),
                "state.cache": self.chance.random() < 0.5,
                "search.disabled": ["tavily"],
            }
            self.client.save(changes)
            self.client.use("tavily")

    async def phase(self, numbers):
        meddling = asyncio.create_task(self.meddle())
        await asyncio.gather(*(self.caller(numbers) for _ in range(CALLERS)))
        if not meddling.cancel():
            meddling.result()
        await asyncio.sleep(TIMEOUT)


def resources():
    gc.collect()
    process = psutil.Process()
    return {
        "MB": round(process.memory_info().rss / 1e6),
        "objects": len(gc.get_objects()),
        "sockets": len(process.net_connections("tcp")),
        "tasks": len(asyncio.all_tasks()),
        "threads": threading.active_count(),
    }


async def run(root, calls):
    async with websearch.AsyncClient() as client:
        soak = Soak(client, root)
        asyncio.get_running_loop().set_exception_handler(
            lambda _, context: soak.problems.append(f"the loop reported {context}")
        )
        client.save(
            {
                "search.order": ["tavily"],
                "providers.tavily.base_url": root,
                "providers.http.allow_networks": ["127.0.0.0/8"],
            }
        )
        readings, size = [], calls // PHASES
        for start in range(0, calls, size):
            await soak.phase(iter(range(start, start + size)))
            readings.append(resources())
            print(f"after {start + size:6,} calls: {readings[-1]}", flush=True)
    # The first phases fill the pools and the bounded caches. Thread pools fill at any time.
    early, last = readings[1], readings[-1]
    room = {"MB": 15, "objects": 15_000, "sockets": CALLERS, "tasks": 1, "threads": 8}
    soak.problems += [f"{name} grew" for name in room if last[name] > early[name] + room[name]]
    if soak.endings["result"] < calls / 3:
        soak.problems.append("too few calls gave a result")
    print(dict(soak.endings.most_common()))
    print(f"The longest call took {soak.latest:.2f} s, against a deadline of {TIMEOUT:g} s.")
    return soak.problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000)
    calls = parser.parse_args().calls
    with tempfile.TemporaryDirectory() as home, upstream(faulty_service) as root:
        os.environ.update(WEBSEARCH_HOME=home, TAVILY_API_KEY="tvly-soak", no_proxy="*")
        problems = collections.Counter(asyncio.run(run(root, calls)))
    for problem, count in problems.most_common(20):
        print(f"PROBLEM, {count} times: {problem}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
