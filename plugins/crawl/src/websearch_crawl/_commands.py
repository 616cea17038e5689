"""`websearch map` and `websearch crawl`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from attrs import evolve

from websearch import Command, to_json
from websearch_crawl._crawl import CHUNK_CHARS, CRAWL_PAGES, FOCUS_CHARS, crawl
from websearch_crawl._map import MAP_PAGES, map_site
from websearch_crawl._values import MapEntry, Page
from websearch_crawl.commands import Terminal, add_options, follow, options_of

_OF_CRAWL = "focus max_chars chunks out refresh prune".split()


def _add_shared(parser: ArgumentParser, pages: int) -> None:
    option = parser.add_argument
    option("url", metavar="URL", help="the start page; only its host and folder are covered")
    add_options(parser, pages)
    option("--json", action="store_true", help="print one line of JSON for each page")


def _add_crawl(parser: ArgumentParser) -> None:
    _add_shared(parser, CRAWL_PAGES)
    option = parser.add_argument
    option("--out", metavar="DIR", help="write one Markdown file for each page, and resume there")
    option("--refresh", action="store_true", help="update the pages in DIR that have changed")
    option("--prune", action="store_true", help="refresh, and remove pages that are gone")
    option("--chunks", action="store_true", help="print one line of JSON for each section")
    option("--focus", metavar="QUESTION", help="only the site's passages that best answer this")
    option(
        "--max-chars",
        metavar="N",
        type=int,
        help=f"for all passages (default {FOCUS_CHARS}), or for each chunk ({CHUNK_CHARS})",
    )


def _map(args: Namespace) -> int:
    def show(entry: MapEntry, terminal: Terminal) -> None:
        terminal.result(json.dumps(to_json(entry)) if args.json else entry.url)

    terminal = Terminal(args.max_pages or MAP_PAGES, verb="Listed")
    return follow(map_site(args.url, **options_of(args)), terminal, show)


def _crawl(args: Namespace) -> int:
    def show(page: Page, terminal: Terminal) -> None:
        terminal.problems(page)
        if args.chunks:
            for row in _as_chunks(page):
                terminal.result(json.dumps(row))
        elif args.json:
            terminal.result(json.dumps(_as_json(page)))
        elif page.result and (args.focus or not page.path):
            terminal.result(_as_text(page))
        elif page.path:
            terminal.result(f"{page.change}\t{page.path}" if refreshes else str(page.path))

    refreshes = args.refresh or args.prune
    own = {name: getattr(args, name) for name in _OF_CRAWL}
    limit = args.max_pages or (None if refreshes else CRAWL_PAGES)
    run = crawl(args.url, **own, **options_of(args))
    return follow(run, Terminal(limit, refreshes=refreshes), show)


def _as_json(page: Page) -> dict[str, Any]:
    """As `websearch fetch` prints one of several pages."""
    about = {"requestedUrl": page.url, "depth": page.depth}
    saved = {"path": to_json(page.path), "change": page.change}
    if page.result is None:
        return {**about, "error": to_json(page.error), **(saved if page.change else {})}
    return {**about, **to_json(evolve(page.result, links=())), "digest": page.digest, **saved}


def _as_chunks(page: Page) -> list[dict[str, Any]]:
    """A page that is gone has one line with no text, so that a pipeline can drop its chunks."""
    about = {"page": page.url, "change": page.change}
    if page.result is None:
        return [about] if page.change else []
    about |= {"title": page.result.title, "fetchedAt": to_json(page.result.fetched_at)}
    about["publishedAt"] = page.result.published_at
    return [to_json(chunk) | about for chunk in page.chunks]


def _as_text(page: Page) -> str:
    result = page.result
    assert result is not None
    lines = [f"==> {result.url} <=="]
    if result.match:
        missing = ", ".join(result.missing_words)
        lines.append(f"Match: {result.match}." + (missing and f" Not on the page: {missing}."))
    cited = dict.fromkeys(passage.url for passage in result.passages)
    after = [f"From {url}" for url in cited if url != result.url]
    if result.match and result.truncated:
        after += [f"Section {entry.url} {entry.text}" for entry in result.outline]
    return "\n".join([*lines, result.content.rstrip(), "", *after, *([""] if after else [])])


COMMANDS = [
    Command(
        name="map",
        help="List a site's pages, from llms.txt, sitemaps and links.",
        run=_map,
        add_arguments=lambda parser: _add_shared(parser, MAP_PAGES),
        examples=("websearch map https://example.org/docs/",),
    ),
    Command(
        name="crawl",
        help="Read a site's pages, or the passages of them that answer a question.",
        run=_crawl,
        add_arguments=_add_crawl,
        examples=(
            "websearch crawl https://example.org/docs/ --max-pages 200 --out docs",
            'websearch crawl https://example.org/docs/ --focus "reset the device"',
        ),
    ),
]
