"""How long small requests take at `websearch serve` while another token overloads it.

Each load gets a new server with the default settings. The sites are loopback services, and their
pages are made up here. A small request should take at most 5 times its idle time, plus 100 ms.
"""

import argparse
import asyncio
import collections
import contextlib
import itertools
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from server import server, session_with
from upstream import http_reply, upstream

from websearch.serving import Tokens

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from pdf_files import PROSE, pdf, text

SYLLABLES = "ba cor del fin gar hul ki lom mar nes op pil ros sta tid ver wen".split()
WORDS = ["".join(each) for each in itertools.product(SYLLABLES, repeat=3)]
SLOW_SECONDS = 4
PATIENCE = 8  # for long PDFs, which would otherwise take the 24 s that they are allowed


def manual(size):
    """HTML of about that many bytes, nearly all of it text."""
    choose = random.Random(size).choices

    def paragraph():
        return "<p>" + " ".join(f"The {' '.join(choose(WORDS, k=9))}." for _ in range(4))

    sections = (
        f"<h2 id=s{n}>{' '.join(choose(WORDS, k=3))}</h2>" + "".join(paragraph() for _ in range(5))
        for n in range(size // 2000)
    )
    return f"<title>Manual</title><main>{''.join(sections)}".encode()


def site():
    """`/NAME/N` is a file, and each N makes a page's text differ."""
    pages = {"small": manual(4000), "medium": manual(400_000), "large": manual(2_000_000)}
    files = {
        "sheet": pdf(text(*PROSE)),
        "long": pdf(*[text(*PROSE * 15)] * 3000),
        "heavy": pdf(*[text(*PROSE * 15)] * 10, padding=25_000_000),
    }
    # On a new connection each time, so that the host name is looked up each time.
    close = "Connection: close\r\n"
    replies = {name: http_reply(b, "application/pdf", extra=close) for name, b in files.items()}

    async def answer(target, body, reader, writer):
        _, name, number = target.split("/")
        if name == "slow":
            await asyncio.sleep(SLOW_SECONDS)
        page = pages.get(name, pages["small"]) + f"<p>This is copy {number}.".encode()
        reply = memoryview(replies.get(name) or http_reply(page, "text/html", extra=close))
        for start in range(0, len(reply), 1 << 18):
            writer.write(reply[start : start + (1 << 18)])
            await writer.drain()
            await asyncio.sleep(0)
        writer.close()

    return answer


def loads(root):
    """By name: the route, and the bodies that are all sent at once."""

    def focusing(count, name, *, same):
        return "/v1/fetch", [
            {"url": f"{root}/{name}/{0 if same else n}", "focus": " ".join(WORDS[n::1300])}
            for n in range(count)
        ]

    def fetching(count, name, **more):
        return "/v1/fetch", [{"url": f"{root}/{name}/{n}", **more} for n in range(count)]

    batches = [{"urls": [f"{root}/slow/{n}-{m}" for m in range(20)]} for n in range(13)]
    return {
        "12 focus one 2 MB page": focusing(12, "large", same=True),
        "40 focus one 2 MB page": focusing(40, "large", same=True),
        "40 focus one cached 2 MB page": focusing(40, "large", same=True),
        "12 focus different 2 MB pages": focusing(12, "large", same=False),
        "40 focus different 2 MB pages": focusing(40, "large", same=False),
        "40 focus different 400 kB pages": focusing(40, "medium", same=False),
        "3 long PDFs": fetching(3, "long", timeout=PATIENCE),
        "60 PDFs of 25 MB": fetching(60, "heavy"),
        "13 slow batches": ("/tavily/extract", batches),
    }


async def timed(session, url, body=None):
    """The status, and the milliseconds until the reply was read."""
    started = time.perf_counter()
    async with session.request("POST" if body else "GET", url, json=body) as reply:
        await reply.read()
    return reply.status, (time.perf_counter() - started) * 1000


def megabytes(process):
    """Of the server, and of it with its children."""
    sizes = []
    for each in [process, *process.children()]:
        with contextlib.suppress(psutil.Error):
            # A child that has not yet started its program still shows its parent's memory.
            if each is process or "serve" not in each.cmdline():
                sizes.append(each.memory_info().rss / 1e6)
    return sizes[0], sum(sizes)


async def measure(name, route, bodies, root, tokens):
    numbers = itertools.count()

    async def probe(kind):
        if kind == "health":
            return await timed(light, f"{address}/health")
        return await timed(light, f"{address}/v1/fetch", {"url": f"{root}/{kind}/{next(numbers)}"})

    async def keep_probing(kind):
        samples = []
        while not load.done():
            await asyncio.sleep(0.5 if kind == "sheet" else 0.1)
            samples.append(await probe(kind))
        return samples

    async def keep_weighing():
        while not load.done():
            memory.append(await asyncio.to_thread(megabytes, process))
            await asyncio.sleep(0.25)

    kinds, memory = ["health", "small", *["sheet"] * ("long PDFs" in name)], []
    # As a service would be. Linux shares the cores by session, and each child process has its own.
    with server(start_new_session=True) as (url, process):
        address = url.removesuffix("/v1/search")
        async with session_with(tokens[0]) as heavy, session_with(tokens[1]) as light:
            idle = [statistics.median([(await probe(k))[1] for _ in range(7)]) for k in kinds]
            if "cached" in name:
                await timed(heavy, address + route, bodies[0])
            load = asyncio.gather(*(timed(heavy, address + route, body) for body in bodies))
            _, *probed = await asyncio.gather(keep_weighing(), *map(keep_probing, kinds))
    outcomes = collections.defaultdict(list)
    for status, milliseconds in load.result():
        outcomes[status].append(milliseconds / 1000)
    replies = "; ".join(
        f"{len(seconds)} × {status} ({statistics.median(seconds):.1f}, {max(seconds):.1f})"
        for status, seconds in sorted(outcomes.items())
    )
    own, total = map(max, zip(*memory, strict=True))
    cells = [*map(summary, idle, probed), ""][:3]
    row = [name, *cells, f"{own:.0f}, {total:.0f}", replies, f"{psutil.getloadavg()[0]:.1f}"]
    print(f"| {' | '.join(row)} |", flush=True)


def summary(idle, samples):
    """Idle, median and slowest, and how many were refused or missed the target."""
    times = [milliseconds for _, milliseconds in samples]
    missed = sum(status != 200 or taken > 5 * idle + 100 for status, taken in samples)
    note = f" ({missed} of {len(samples)} missed)" if missed else ""
    return f"{idle:.0f}, {statistics.median(times):.0f}, {max(times):.0f}{note}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the loads with one of these in the name")
    words = parser.parse_args().words or [""]
    for name in list(os.environ):
        if name.startswith("WEBSEARCH_") or name.upper().endswith("_PROXY"):
            del os.environ[name]
    print("Times are in ms: idle, then the median and the slowest under the load.")
    print("The load's own replies are by status, with the median and the slowest in seconds.")
    print("Peak memory is in MB: the server, then with its child processes.\n")
    print("| Load | /health | Small page | One-page PDF | Memory | Replies | Load average |")
    print("| --- " * 7 + "|")
    # Two sites, so that a small page does not wait at its site for the large ones.
    with upstream(site) as busy, upstream(site) as quiet:
        busy, root = (each.replace("127.0.0.1", "localhost") for each in (busy, quiet))
        for name, load in loads(busy).items():
            if any(word in name for word in words):
                with tempfile.TemporaryDirectory() as home:
                    os.environ["WEBSEARCH_HOME"] = home
                    Path(home, "config.toml").write_text(
                        'fetch.order = ["http"]\n'
                        'providers.http.allow_networks = ["127.0.0.0/8", "::1/128"]\n'
                    )
                    asyncio.run(
                        measure(name, *load, root, [*map(Tokens().add, ("heavy", "light"))])
                    )


if __name__ == "__main__":
    main()
