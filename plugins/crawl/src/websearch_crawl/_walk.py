"""Going through a site a few pages at a time, for both a crawl and a map."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Collection, Iterable

from attrs import evolve

from websearch import AsyncClient, Client, Link, page_identity
from websearch_crawl._addresses import Addresses
from websearch_crawl._archive import Archive
from websearch_crawl._copies import Texts
from websearch_crawl._frontier import Candidate, Frontier
from websearch_crawl._options import Options
from websearch_crawl._outcomes import Outcomes
from websearch_crawl._progress import Progress
from websearch_crawl._reader import Reader
from websearch_crawl._robots import Robots
from websearch_crawl._sessions import Sessions
from websearch_crawl._sitemaps import Sitemaps
from websearch_crawl._start import read_start
from websearch_crawl._unreached import settle_unreached
from websearch_crawl._values import Page, Reason, Source
from websearch_crawl._visits import Visit, Visitor


class Walk:
    """Call `start`, then `pages`, and in the end `finish`."""

    def __init__(
        self,
        client: AsyncClient | Client,
        options: Options,
        progress: Progress,
        frontier: Frontier,
        archive: Archive,
    ) -> None:
        self._options = options
        self._progress = progress
        self._frontier = frontier
        self._archive = archive
        reader = Reader(client, options, progress)
        self._robots = Robots(reader, progress, respect=options.respect_robots)
        self._sitemaps = Sitemaps(reader, self._robots, progress)
        self._sessions, self._texts = Sessions(), Texts()
        self._visitor = Visitor(options, reader, self._robots, archive, self._sessions, self._texts)
        self._delivered = self._dropped = 0
        self._is_at_limit = self._keeps_room = False

    async def start(self) -> Page | None:
        """The start page. None if it is left out, or is a sitemap or a feed."""
        await self._robots.allows(self._options.url)  # raises if the rules cannot be had
        start = await read_start(self._options, self._visitor, self._sitemaps, self._archive)
        options, archive, progress = self._options, self._archive, self._progress
        self._start = start
        # A listed page has no depth, unless the list is the start page.
        self._has_listed = options.depth is not None and not start.entries
        self._addresses = Addresses(
            start.scope,
            options.depth,
            self._frontier,
            self._robots,
            self._sessions,
            archive,
            progress,
        )
        self._outcomes = Outcomes(options, self._addresses, self._texts, archive, progress)
        url = start.visit.url
        first = Candidate(key=page_identity(url), url=url, depth=0, source="start")
        self._addresses.claim(first.key)
        archive.unvisited.pop(first.key, None)
        if folder := start.scope.entries_in:
            progress.warn(f"The start page is a list, so its entries in {folder} are covered too.")
        return None if start.entries else await self._outcome(first, start.visit)

    async def listed(self) -> AsyncGenerator[tuple[Candidate, str]]:
        """The pages in sitemaps and llms.txt, each with its title. They are also queued."""
        if self._has_listed:
            return
        self._has_listed = True
        async with contextlib.aclosing(self._listings()) as listings:
            async for source, links in listings:
                for key, title in self._addresses.add_listed(links, source):
                    if candidate := self._frontier.get(key):
                        yield evolve(candidate, source=source), title

    async def queue_listed(self) -> None:
        async for _ in self.listed():
            pass

    async def is_allowed(self, candidate: Candidate) -> bool:
        """Whether robots.txt allows it. If not, it is taken off the queue."""
        if await self._robots.allows(candidate.url):
            return True
        self._frontier.remove(candidate.key)
        self._progress.leave_out("robots", candidate.url)
        return False

    async def pages(self, limit: int, *, all_saved: bool = False) -> AsyncGenerator[Page]:
        """Pages until `limit` have been delivered, failures and the start page included.

        With `all_saved`, every saved page of the scope is accounted for, with a link to it or not.
        """
        if all_saved:
            self._keeps_room = True
            self._archive.keep_to(self._addresses.scope)
        async with contextlib.aclosing(self._queued(limit)) as pages:
            async for page in pages:
                yield page
        if all_saved and not self._progress.stopped:
            known = (self._options, self._addresses, self._archive, self._sitemaps.whole_lists)
            for candidate in settle_unreached(*known, self._progress):
                self._frontier.add(candidate)
            async with contextlib.aclosing(self._queued(limit)) as pages:
                async for page in pages:
                    yield page
        for page in self._archive.gone():
            yield page

    def finish(self, given: Iterable[str] = (), *, is_at_limit: bool = False) -> None:
        """Count the queue as left out, except the keys that a map has `given` unread."""
        for key in given:
            self._frontier.remove(key)
        reason: Reason = "limit" if is_at_limit or self._is_at_limit else "unfinished"
        for candidate in self._frontier:
            self._progress.leave_out(reason, candidate.url)
        self._addresses.finish()

    async def _listings(self) -> AsyncGenerator[tuple[Source, list[Link]]]:
        if self._start.entries:
            yield "sitemap", self._start.entries
            return
        files = self._sitemaps.of_site(self._start.home, self._start.scope.folder)
        async with contextlib.aclosing(files):
            async for listing in files:
                yield listing

    async def _queued(self, limit: int) -> AsyncGenerator[Page]:
        running: dict[asyncio.Task[Visit], Candidate] = {}
        try:
            # A visit can end while an outcome is awaited. It counts, even if it stopped the run.
            while not self._progress.stopped or any(task.done() for task in running):
                while len(running) < self._options.concurrency and self._room(running, limit) > 0:
                    if not running and self._frontier.has_nothing_new():
                        await self.queue_listed()
                    if self._progress.stopped or not (candidate := self._next(running.values())):
                        break
                    if candidate := self._take(candidate, self._room(running, limit)):
                        running[asyncio.create_task(self._visit(candidate))] = candidate
                if not running:
                    break
                await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in [task for task in running if task.done()]:
                    if page := await self._outcome(running.pop(task), task.result()):
                        yield page
        finally:
            for task, candidate in running.items():
                task.cancel()
                self._frontier.add(candidate)
            await asyncio.gather(*running, return_exceptions=True)
        if not self._progress.stopped and (self._frontier.peek() or not self._has_listed):
            self._is_at_limit = True
            self._progress.note_gap("the run was limited by --max-pages")

    def _room(self, running: Collection[object], limit: int) -> int:
        # The first `limit` duplicates do not count, but later ones do: a site can have no end.
        return limit - self._delivered - max(self._dropped - limit, 0) - len(running)

    def _next(self, running: Collection[Candidate]) -> Candidate | None:
        if (candidate := self._frontier.peek()) is None:
            return None
        if not self._has_listed and self._frontier.has_nothing_new():
            return None
        # Of two pages with one text, the saved one must come first, or they would swap places.
        if not candidate.is_saved and any(each.is_saved for each in running):
            return None
        # A slow page nearer the start may yet show a shorter way to it.
        is_early = any(each.depth < candidate.depth - 1 for each in running)
        return None if is_early and self._options.depth is not None else candidate

    def _take(self, candidate: Candidate, room: int) -> Candidate | None:
        """Off the queue. None if it is not to be visited after all."""
        if (taken := self._addresses.take(candidate)) is None:
            return None
        if self._keeps_room and not taken.is_saved and room <= len(self._archive.unvisited):
            self._progress.leave_out("limit", taken.url)
            self._progress.note_gap("the run was limited by --max-pages")
            return None
        self._archive.unvisited.pop(taken.key, None)
        return taken

    async def _visit(self, candidate: Candidate) -> Visit:
        visit = await self._visitor.read(candidate.url, self._is_wanted)
        if visit.result and not visit.saved:
            visit = await self._visitor.without_session(visit, self._is_wanted)
        if visit.result and not (visit.saved or visit.is_variant or candidate.version):
            is_linked = self._addresses.seen.__contains__
            visit = await self._visitor.canonical(visit, self._is_wanted, is_linked)
        return visit

    def _is_wanted(self, url: str) -> bool:
        return not self._addresses.why_left_out(url, is_entry=True)

    async def _outcome(self, candidate: Candidate, visit: Visit) -> Page | None:
        page = await self._outcomes.of(candidate, visit)
        self._delivered += page is not None
        self._dropped += page is None and candidate.source != "start"
        return page
