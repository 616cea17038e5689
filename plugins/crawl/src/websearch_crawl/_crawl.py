"""Reading a site's pages, or the passages of them that answer a question."""

import asyncio
import contextlib
import functools
import math
import os
from collections.abc import AsyncGenerator, Callable, Iterable

from attrs import evolve

from websearch import AsyncClient, Client, ErrorCode, FetchResult, WebError
from websearch_crawl._options import CONCURRENCY, DELAY, Options, check_number
from websearch_crawl._progress import Progress
from websearch_crawl._run import Run
from websearch_crawl._store import Store
from websearch_crawl._values import Chunk, Page

CRAWL_PAGES = 50
FOCUS_CHARS = 12_000
CHUNK_CHARS = 2000
Path = str | os.PathLike[str]
Pages = Callable[[AsyncClient | Client, Progress], AsyncGenerator[Page]]


def crawl(
    url: str,
    *,
    max_pages: int | None = None,
    depth: int | None = None,
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    focus: str | None = None,
    max_chars: int | None = None,
    chunks: bool = False,
    out: Path | None = None,
    store: Store | None = None,
    refresh: bool = False,
    prune: bool = False,
    provider: str | None = None,
    concurrency: int = CONCURRENCY,
    delay: float = DELAY,
    respect_robots: bool = True,
    cache: bool = True,
    client: AsyncClient | Client | None = None,
) -> Run[Page]:
    """Read each page under `url`. With a `focus`, keep the best passages, within `max_chars`.

    Pages are saved in the folder `out` or in a `store`, from which a later run resumes. With
    `refresh`, that run asks the site what has changed.

    Pages come as they arrive, or with a `focus` best first. Pages that are gone come last.
    """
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
        refresh=refresh or prune,
        prune=prune,
    )
    if out is not None and store is not None:
        raise _invalid("Pages are saved in one place.", "Give either out or store.")
    if options.refresh and out is None and store is None:
        raise _invalid("refresh and prune work on saved pages.", "Name their folder with --out.")
    if focus is not None and (not isinstance(focus, str) or not focus.strip()):
        raise _invalid("The focus is empty.", "Give a question.")
    if focus and chunks:
        raise _invalid("A focus gives passages, and not chunks.", "Leave out one of the two.")
    if max_chars is not None:
        if not (focus or chunks):
            cause = "max_chars limits the passages for a focus, or each of the chunks."
            raise _invalid(cause, "Ask for one of those, or leave it out.")
        check_number("max_chars", max_chars, 1, math.inf)
    pages = functools.partial(_pages, options, focus, out, store)
    if focus:
        return Run(functools.partial(_best_pages, pages, focus, max_chars), client)
    if chunks:
        return Run(functools.partial(_with_chunks, pages, max_chars or CHUNK_CHARS), client)
    return Run(pages, client)


def _invalid(cause: str, remedy: str) -> WebError:
    return WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy)


async def _pages(
    options: Options,
    focus: str | None,
    out: Path | None,
    store: Store | None,
    client: AsyncClient | Client,
    progress: Progress,
) -> AsyncGenerator[Page]:
    # These are imported here, so that listing the commands stays quick.
    from websearch_crawl._archive import Archive
    from websearch_crawl._folder import Folder
    from websearch_crawl._frontier import Frontier
    from websearch_crawl._relevance import FocusedFrontier
    from websearch_crawl._walk import Walk

    def counted(page: Page) -> Page:
        if page.error and page.change != "gone":
            progress.leave_out("failed", page.url)
        progress.pages += page.error is None
        return page

    archive = Archive(store if out is None else Folder(out, progress.warn), options, progress)
    all_saved = options.refresh and not focus
    # The default must not keep a refresh from the pages of a crawl that was given a higher limit.
    is_large = all_saved and len(archive.urls) > CRAWL_PAGES
    limit = options.max_pages or CRAWL_PAGES + (len(archive.urls) if is_large else 0)
    frontier = FocusedFrontier(focus) if focus else Frontier(by_depth=options.depth is not None)
    walk = Walk(client, options, progress, frontier, archive)
    first = await walk.start()
    try:
        if first and first.error:
            await walk.queue_listed()
            if frontier.peek() is None:
                raise first.error
        if first:
            yield counted(first)
        if focus and limit > 1:
            await walk.queue_listed()
        async with contextlib.aclosing(walk.pages(limit, all_saved=all_saved)) as pages:
            async for page in pages:
                yield counted(page)
    finally:
        walk.finish()


async def _with_chunks(
    source: Pages, max_chars: int, client: AsyncClient | Client, progress: Progress
) -> AsyncGenerator[Page]:
    from websearch_crawl._chunks import chunks_of

    async with contextlib.aclosing(source(client, progress)) as pages:
        async for page in pages:
            chunks = chunks_of(page.url, page.result, max_chars) if page.result else iter(())
            yield evolve(page, chunks=await asyncio.to_thread(tuple[Chunk, ...], chunks))


async def _best_pages(
    source: Pages,
    focus: str,
    max_chars: int | None,
    client: AsyncClient | Client,
    progress: Progress,
) -> AsyncGenerator[Page]:
    from websearch_crawl._reader import call

    read: list[Page] = []
    async with contextlib.aclosing(source(client, progress)) as pages:
        async for page in pages:
            if page.result is None:
                yield page
            else:
                read.append(evolve(page, result=evolve(page.result, links=())))
    if not read:
        return
    budget = max_chars or min(FOCUS_CHARS, client.config().limits.max_fetch_chars)
    whole = [page.result for page in read]
    cut: list[FetchResult] = await call(client, "focus", whole, focus, max_chars=budget)
    best = [(page, result) for page, result in zip(read, cut, strict=True) if result.content]
    if all(result.match != "strong" for result in cut):
        progress.warn(_miss(cut))
    best.sort(key=lambda pair: -max((each.score for each in pair[1].passages), default=0))
    for page, result in best:
        yield evolve(page, result=result)


def _miss(pages: list[FetchResult]) -> str:
    how = " well" if any(page.content for page in pages) else ""
    missing = [w for w in pages[0].missing_words if all(w in page.missing_words for page in pages)]
    return (
        f"Nothing in the pages that were read matches the focus{how}. "
        + (f"None of them has: {', '.join(missing)}. " if missing else "")
        + "The site may have the answer on other pages, or in other words."
    )
