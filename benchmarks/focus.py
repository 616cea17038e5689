"""How often a focused fetch of 2,000 characters holds the answer, by language."""

import asyncio
import json
import sys
import time
from pathlib import Path

import websearch

DATA = Path(__file__).parents[2] / "shared" / "passages"
BUDGET = 2000
TARGET = 0.97


class OnePage:
    id = "page"

    def __init__(self, text):
        self.text = text

    async def fetch(self, request, context):
        return websearch.FetchResult(url=request.url, content=self.text)

    @websearch.hookimpl
    def websearch_fetch_providers(self):
        return [self]


async def measure(data):
    text = "\n\n".join(
        "\n\n".join([f"## {section['title']}", *section["paragraphs"]])
        for section in data["sections"]
    )
    found = 0
    started = time.process_time()
    async with websearch.AsyncClient(config={}, plugins=[OnePage(text)], env={}) as client:
        for item in data["questions"]:
            page = await client.fetch(
                "https://example.org/", focus=item["question"], max_chars=BUDGET
            )
            assert len(page.content) <= BUDGET
            found += item["answer"] in page.content
    count = len(data["questions"])
    return len(text), count, found / count, (time.process_time() - started) / count


def main():
    if not DATA.exists():
        print("Focus: skipped, as the optional data ../shared/passages is absent.")
        return
    print(f"| Language | Page, characters | Questions | Answer kept (target {TARGET:.0%}) | CPU |")
    print("| --- | --- | --- | --- | --- |")
    for path in sorted(DATA.glob("*.json")):
        size, count, share, seconds = asyncio.run(measure(json.loads(path.read_bytes())))
        print(f"| {path.stem} | {size:,} | {count} | {share:.1%} | {seconds * 1000:.0f} ms |")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
