"""Listing a site's pages."""

import contextlib
import functools
from collections.abc import AsyncGenerator, Iterable
from typing import TYPE_CHECKING

from websearch import AsyncClient, Client, ErrorCode, WebError, page_identity
from websearch_crawl._options import CONCURRENCY, DELAY, Options
from websearch_crawl._progress import Progress
from websearch_crawl._run import Run
from websearch_crawl._urls import cleaned, usable
from websearch_crawl._values import MapEntry, Page, Source

if TYPE_CHECKING:
    from websearch_crawl._walk import Walk

MAP_PAGES = 1000
# The page is there, though its links cannot be had.
_UNREADABLE = (ErrorCode.FETCH_TOO_LARGE, ErrorCode.UNSUPPORTED_CONTENT_TYPE)


def map_site(
    url: str,
    *,
    max_pages: int = MAP_PAGES,
    depth: int | None = None,
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    provider: str | None = None,
    concurrency: int = CONCURRENCY,
    delay: float = DELAY,
    respect_robots: bool = True,
    cache: bool = True,
    client: AsyncClient | Client | None = None,
) -> Run[MapEntry]:
    """List the pages under `url`, from llms.txt and sitemaps first, and then from links."""
    options = Options(
        url=url,
        max_pages=max_pages,
        depth=depth,
        include=include,
        exclude=exclude,
        provider=provider,
        concurrency=concurrency,
        delay=delay,
        respect_robots=respect_robots,
        cache=cache,
    )
    return Run(functools.partial(_entries, options), client)


async def _entries(
    options: Options, client: AsyncClient | Client, progress: Progress
) -> AsyncGenerator[MapEntry]:
    # These are imported here, so that listing the commands stays quick.
    from websearch_crawl._archive import Archive
    from websearch_crawl._frontier import Frontier
    from websearch_crawl._walk import Walk

    frontier = Frontier(by_depth=options.depth is not None)
    walk = Walk(client, options, progress, frontier, Archive(None, options, progress))
    limit = options.max_pages or MAP_PAGES
    first = await walk.start()
    given: set[str] = set()
    try:
        async with contextlib.aclosing(_found(walk, first, limit, progress)) as found:
            async for entry in found:
                if (key := page_identity(cleaned(usable(entry.url) or ""))) not in given:
                    given.add(key)
                    progress.pages += 1
                    yield entry
                if len(given) == limit:
                    break
    finally:
        walk.finish(given, is_at_limit=len(given) == limit)
    if not given and first and first.error:
        raise first.error


async def _found(
    walk: "Walk", first: Page | None, limit: int, progress: Progress
) -> AsyncGenerator[MapEntry]:
    if first and (entry := _entry(first, "start", progress)):
        yield entry
    async with contextlib.aclosing(walk.listed()) as listed:
        async for candidate, title in listed:
            with contextlib.suppress(WebError):  # its turn to be read will tell
                if await walk.is_allowed(candidate):
                    yield MapEntry(url=candidate.url, title=title or None, source=candidate.source)
    # Dead links are not listed, so more may have to be read than the limit.
    async with contextlib.aclosing(walk.pages(2 * limit)) as pages:
        async for page in pages:
            if entry := _entry(page, "link", progress):
                yield entry


def _entry(page: Page, source: Source, progress: Progress) -> MapEntry | None:
    if page.result is not None:
        return MapEntry(url=page.result.url, title=page.result.title, source=source)
    assert page.error is not None
    if page.error.needs_javascript:
        progress.warn(f"Some pages' links are missing. {page.error}")
    elif page.error.code not in _UNREADABLE:
        progress.leave_out("failed", page.url)
        return None
    return MapEntry(url=page.url, source=source)
