"""The async client: where a call enters."""

import contextlib
import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Self

import httpx
from attrs import evolve

from websearch._call import checking as check
from websearch._call.converting import converted
from websearch._call.fetch import fetch, wanted_part
from websearch._call.focusing import Focusing
from websearch._call.job import Job
from websearch._call.ranking import rank
from websearch._call.reading import read_sources, without_page
from websearch._call.search import search
from websearch._client.controls import Controls
from websearch._client.entering import Entry, enter
from websearch._client.meters import collect_meters
from websearch._client.state import ClientState
from websearch._context.context import Context
from websearch._context.tally import flush_tallies
from websearch._errors import ErrorCode, WebError
from websearch._locales import country_code, language_tag
from websearch._messages import Message
from websearch._passages.paging import Wanted
from websearch._plugins.registry import PluginSources, Registry
from websearch._settings.schema import normal_id
from websearch._settings.store import ConfigSource, Store
from websearch._values import (
    FetchRequest,
    FetchResult,
    Kind,
    Meter,
    OnRedirect,
    Ranking,
    SafeSearch,
    SearchRequest,
    SearchResult,
    TimeRange,
)

_READ_CHARS = 12_000
# A page that never answers must leave time to rank the others.
_DOWNLOAD_SHARE = 0.85
_ONLY_A_PART = Message(
    "focus.part", "Only the given part of the page was searched.", "Fetch it with whole=True."
)
_TEST_QUERY = "python programming language"
_TEST_URL = "https://example.com/"


class AsyncClient(Controls):
    """Searches and fetches on the caller's event loop, by default with the user's settings.

    - `config`: a path to config.toml, or a mapping shaped like it, which is kept in memory.
    - `plugins`: modules, objects or names of installed plugins, in place of all installed ones.
    - `env`: environment variables, in place of the process's.
    - `transport`: an httpx transport, in place of the network.
    - `overrides`: a mapping that outranks config.toml and is never saved.

    Methods that save settings or keys return the new revision. Failures raise `WebError`.
    """

    def __init__(
        self,
        *,
        config: ConfigSource = None,
        plugins: PluginSources = None,
        env: Mapping[str, str] | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
        overrides: Mapping[str, Any] | None = None,
    ) -> None:
        env = os.environ if env is None else env
        store = Store(config, overrides, env)
        self._state = ClientState(store, Registry(plugins), env, transport)

    async def search(
        self,
        query: str | Sequence[str],
        *,
        provider: str | None = None,
        max_results: int | None = None,
        include_domains: Iterable[str] | None = None,
        exclude_domains: Iterable[str] | None = None,
        time_range: TimeRange | None = None,
        published_after: date | str | None = None,
        published_before: date | str | None = None,
        language: str | None = None,
        country: str | None = None,
        safe_search: SafeSearch | bool | None = None,
        read: int | None = None,
        focus: str | None = None,
        max_chars: int | None = None,
        original_question: str | None = None,
        timeout: float | None = None,
        cache: bool = True,
    ) -> SearchResult:
        """Search for one query, or for several at once.

        `read=3` also fetches the top three sources and attaches the passages that best answer
        `focus` (by default the queries), within `max_chars` in total. `original_question` is sent
        only by providers that are set to use it.
        """
        call = enter(self._state)
        with call.observed("search", query):
            queries = check.check_queries(query, call.limits.max_queries, call.warnings)
            if isinstance(safe_search, bool):
                safe_search = "strict" if safe_search else "off"
            after, before = check.check_dates(published_after, published_before, time_range)
            first = SearchRequest(
                query=queries[0],
                max_results=call.max_results(max_results),
                include_domains=check.check_domains("include_domains", include_domains),
                exclude_domains=check.check_domains("exclude_domains", exclude_domains),
                time_range=check.check_choice("time_range", time_range, TimeRange),
                published_after=after,
                published_before=before,
                language=check.check_code("language", language, language_tag),
                country=check.check_code("country", country, country_code),
                safe_search=check.check_choice("safe_search", safe_search, SafeSearch),
                original_question=check.check_code("original_question", original_question, str)
                or None,
                read=check.check_count("read", 0 if read is None else read, 0),
            )
            if (focus := check.check_text("focus", focus or "")) and not first.read:
                call.warnings.append("focus chooses among the pages that are read. Give read too.")
            budget = call.max_chars(max_chars, _READ_CHARS)
            call.select("search", provider, first)
            job = call.job("search", provider, call.seconds(timeout), cache=cache)
            if first.read:
                with contextlib.suppress(WebError):  # reading says so
                    job.reader = call.select("fetch").providers[0]
            result = await search(job, [first, *(evolve(first, query=q) for q in queries[1:])])
            if first.read and result.sources:
                focusing = Focusing(
                    call.snapshot, focus or "; ".join(queries), budget, job.deadline
                )
                if focus:  # the provider's spans are where it found the queries
                    result = evolve(result, sources=[evolve(s, spans=()) for s in result.sources])
                fetching = _fetch_job(call, job)
                result = await read_sources(
                    fetching, call.state.copies, focusing, result, first.read
                )
            else:
                result = evolve(result, sources=map(without_page, result.sources))
            return call.finish(result)

    async def fetch(
        self,
        url: str,
        *,
        provider: str | None = None,
        focus: str | None = None,
        find: str | None = None,
        outline: bool = False,
        offset: int | None = None,
        max_chars: int | None = None,
        part_bytes: int | None = None,
        whole: bool = False,
        raw: bool = False,
        links: bool = False,
        timeout: float | None = None,
        cache: bool = True,
        max_age: float | None = None,
        store: bool = True,
        previous: FetchResult | None = None,
        on_redirect: OnRedirect | None = None,
        max_bytes: int = 0,
    ) -> FetchResult:
        """Read a page: `max_chars` of it from `offset`, or the passages that answer `focus`.

        `find` returns each place where a text occurs, `outline` the headings, `whole` all the text,
        and `raw` the HTML. `links` adds the page's links. `part_bytes` limits a part's size in
        JSON. `FetchRequest` describes the arguments from `max_age` on.
        """
        call = enter(self._state)
        with call.observed("fetch", url):
            request = FetchRequest(
                url=check.check_url(url),
                raw=bool(raw),
                links=bool(links),
                max_age=check.check_age(max_age) if cache else 0,
                store=bool(store),
                focus=check.check_text("focus", focus or ""),
                previous=previous,
                on_redirect=on_redirect,
                max_bytes=check.check_count("max_bytes", max_bytes, 0),
            )
            if whole and (request.focus or max_chars is not None):
                cause = "whole gives all the text."
                raise check.invalid(cause, "Leave out either it, or focus and max_chars.")
            if previous and (previous.offset or previous.total_chars > len(previous.content)):
                raise check.invalid("previous is a part of a page.", "Fetch it with whole=True.")
            if part_bytes is not None:
                check.check_count("part_bytes", part_bytes, 1)
            room = None if whole else call.max_chars(max_chars)
            wanted = _wanted(request, find, outline, offset, room, part_bytes)
            call.select("fetch", provider, request)
            job = call.job("fetch", provider, call.seconds(timeout), cache=request.max_age != 0)
            return call.finish(await fetch(job, call.state.copies, wanted))

    async def convert(
        self,
        data: bytes,
        *,
        url: str,
        content_type: str | None = None,
        focus: str | None = None,
        find: str | None = None,
        outline: bool = False,
        offset: int | None = None,
        max_chars: int | None = None,
        whole: bool = True,
        raw: bool = False,
        links: bool = False,
        timeout: float | None = None,
    ) -> FetchResult:
        """Read bytes as `fetch` would if `url` had served them. No file or connection is opened.

        Without `content_type`, the file name and the bytes decide the format. The text comes whole,
        unless there is a `focus`, a `max_chars` or `whole=False`.
        """
        call = enter(self._state)
        if not isinstance(data, bytes):
            raise check.invalid(f"data must be bytes, not {type(data).__name__}.")
        request = FetchRequest(
            url=check.check_file_or_web_url(url),
            raw=bool(raw),
            links=bool(links),
            focus=check.check_text("focus", focus or ""),
        )
        is_whole = whole and not request.focus and max_chars is None
        room = None if is_whole else call.max_chars(max_chars)
        wanted = _wanted(request, find, outline, offset, room)
        declared = check.check_text("content_type", content_type or "")
        deadline = time.monotonic() + call.seconds(timeout)
        page = await converted(call.snapshot, data, declared, request, deadline)
        focusing = Focusing(call.snapshot, request.focus, wanted.max_chars, deadline)
        return await wanted_part(page, wanted, focusing, call.warnings)

    async def focus(
        self,
        pages: Sequence[FetchResult],
        question: str,
        *,
        max_chars: int | None = None,
        timeout: float | None = None,
    ) -> tuple[FetchResult, ...]:
        """Cut whole pages to their best passages, within `max_chars` in total.

        A page that has none of those passages comes back with no `content`.
        """
        call = enter(self._state)
        pages = list(pages) if isinstance(pages, Iterable) else [pages]
        if not all(isinstance(page, FetchResult) for page in pages):
            raise check.invalid("pages must be a list of results of fetch.")
        focusing = _focusing(call, question, max_chars, timeout)
        cut = await focusing.best(pages)
        said = [*call.warnings, *focusing.warnings]
        notes = [[_ONLY_A_PART] if p.total_chars > len(p.content) else [] for p in pages]
        return tuple(
            evolve(page, warnings=dict.fromkeys([*said, *note, *page.warnings]))
            for page, note in zip(cut, notes, strict=True)
        )

    async def rank(
        self, question: str, texts: Sequence[str], *, timeout: float | None = None
    ) -> Ranking:
        """Score your own texts with the configured ranker. Higher is a better answer."""
        call = enter(self._state)
        focusing = _focusing(call, question, None, timeout)
        scores = await rank(focusing, texts)
        return Ranking(scores=tuple(scores), warnings=(*call.warnings, *focusing.warnings))

    async def test(
        self, provider: str | None = None, *, kind: Kind = "search"
    ) -> SearchResult | FetchResult:
        """Check a provider with a fixed request that bypasses the cache. It may be billed."""
        if kind == "fetch":
            return await self.fetch(_TEST_URL, provider=provider, cache=False)
        return await self.search(_TEST_QUERY, provider=provider, max_results=1, cache=False)

    async def usage(self) -> tuple[Meter, ...]:
        """Quotas, budgets and counts from all plugins. Some ask their vendor, at no charge."""
        return await collect_meters(self, enter(self._state).snapshot)

    def context(self, id: str) -> Context[Any]:
        """The context that this provider or middleware would be given now."""
        snapshot, id = self._state.current(), normal_id(id)
        for table in (f"providers.{id}", id):
            if component := snapshot.catalog.owner_of(table):
                return snapshot.context(component)
        message = f"No provider or middleware named {id} is loaded."
        raise WebError(ErrorCode.PROVIDER_CONFIGURED_MISSING, message, provider=id)

    def middleware(self, id: str) -> Any:
        """This client's instance of a middleware."""
        if component := self._state.current().catalog.find("middleware", id):
            return component.instance
        message = f"No middleware named {id} is loaded."
        raise WebError(ErrorCode.PROVIDER_CONFIGURED_MISSING, message, provider=id)

    async def aclose(self) -> None:
        """End running calls and close connections. A later call opens new ones."""
        state = self._state
        state.running.end_all("The client was closed.")
        try:
            await state.closer.close(state.latest.catalog.imported() if state.latest else ())
        finally:
            flush_tallies()
            await state.resources.network.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _focusing(call: Entry, question: str, max_chars: int | None, timeout: float | None) -> Focusing:
    if not (question := check.check_text("question", question)):
        raise check.invalid("The question is empty.", "Give some words to look for.")
    deadline = time.monotonic() + call.seconds(timeout)
    return Focusing(call.snapshot, question, call.max_chars(max_chars), deadline)


def _wanted(
    request: FetchRequest,
    find: str | None,
    outline: bool,
    offset: int | None,
    room: int | None,
    part_bytes: int | None = None,
) -> Wanted:
    """Without `room` it is all the text, whatever section is named."""
    if (find := check.check_text("find", find or "")) and (request.focus or outline):
        raise check.invalid("find cannot go with focus or outline.", "Give one of them.")
    offset = 0 if room is None and offset is None else offset
    return Wanted(
        request=request,
        max_chars=room or sys.maxsize,
        part_bytes=part_bytes,
        offset=None if offset is None else check.check_count("offset", offset, 0),
        find=find,
        outline=bool(outline),
    )


def _fetch_job(call: Entry, searching: Job) -> Job | WebError:
    seconds = (searching.deadline - time.monotonic()) * _DOWNLOAD_SHARE
    try:
        return call.job("fetch", None, seconds, cache=searching.cache)
    except WebError as error:
        return error
