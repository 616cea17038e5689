"""The index as a search and a fetch provider. Its files are opened only when one is there."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from attrs import evolve, frozen

from websearch import (
    Context,
    ErrorCode,
    FetchRequest,
    FetchResult,
    Message,
    Meter,
    SearchRequest,
    SearchResult,
    WebError,
    WorkQueue,
    is_within,
    setting,
)

if TYPE_CHECKING:
    from websearch_index._sites import Holdings, Site

T = TypeVar("T")
# One at a time: a process's readers share one lock, and while they overlap no writer gets a turn.
_READS = WorkQueue("searches of the index", at_once=1, backlog=300)
_EMPTY = Message("index.empty", "The index has no site yet.", 'Run "websearch index add URL".')


@frozen(kw_only=True)
class Settings:
    folder: str | None = setting(
        None,
        description="Where the index's files are, if not in the state folder.",
        env="WEBSEARCH_INDEX_FOLDER",
    )


def folder_of(context: Context[Settings]) -> Path | None:
    if context.settings.folder:
        return Path(context.settings.folder).expanduser()
    return context.state_dir and context.state_dir / "index"


def _holdings(context: Context[Settings]) -> "Holdings | None":
    if not ((folder := folder_of(context)) and folder.exists()):
        return None
    from websearch_index._sites import holdings

    held = holdings(folder)
    return held if held.sites or held.failures else None


class Index:
    id = "index"
    label = "Local index"
    description = "Sites that you have read into this machine. It needs no key and no network."
    collection = "the indexed sites"
    billing = "free"
    local = True
    settings_class = Settings
    filters = ("include_domains", "exclude_domains")
    takes_folders = True

    def unavailable_reason(self, context: Context[Settings]) -> str | None:
        return None if _holdings(context) else _EMPTY

    def claimed_sites(self, context: Context[Settings]) -> list[str]:
        return held.places if (held := _holdings(context)) else []

    def claims(self, request: object, context: Context[Settings]) -> bool:
        if not isinstance(request, SearchRequest) or not (held := _holdings(context)):
            return False
        # A file that cannot be read may be of that site, and the failure then says so.
        return not held.unknown(request.include_domains) or bool(held.failures)

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        from websearch_index._searching import search

        held = _required(context)
        sites = [site for site in held.sites if _is_asked(site, request.include_domains)]
        if held.failures and (not sites or held.unknown(request.include_domains)):
            raise next(iter(held.failures.values()))
        if not sites:
            cause = f"The index holds none of those sites, only {', '.join(held.places)}."
            raise _error(cause, 'Add one with "websearch index add URL".')
        result = await _in_turn(lambda: search(sites, request), context)
        return evolve(result, warnings=(*result.warnings, *_gaps(held, sites, request)))

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        held = _required(context)
        if (page := await _in_turn(lambda: _newest_copy(held.sites, request.url), context)) is None:
            absent = _error("That page is not in the index.", "Read it with another provider.")
            raise next(iter(held.failures.values()), absent)
        assert page.fetched_at is not None
        if (
            request.max_age is not None
            and time.time() - page.fetched_at.timestamp() > request.max_age
        ):
            cause = (
                f"The index's copy is of {page.fetched_at:%Y-%m-%d}, and a newer one was asked for."
            )
            raise _error(cause, 'Accept a cached copy, or run "websearch index refresh".')
        return page

    def meters(self, context: Context[Settings]) -> list[Meter]:
        if not (held := _holdings(context)):
            return []
        from humanize import naturalsize

        return [
            *(
                Meter(
                    provider=self.id,
                    label=", ".join(site.places),
                    used=site.pages,
                    unit="pages",
                    note=naturalsize(site.size),
                    as_of=site.fetched_at,
                )
                for site in held.sites
            ),
            *(
                Meter(provider=self.id, label=name, error=error.message)
                for name, error in held.failures.items()
            ),
        ]


async def _in_turn(read: Callable[[], T], context: Context[Settings]) -> T:
    async with _READS.turn(1, context.time_left()):
        return await _READS.in_thread(lambda _: read())


def _required(context: Context[Settings]) -> "Holdings":
    if held := _holdings(context):
        return held
    raise WebError(ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE, _EMPTY)


def _is_asked(site: "Site", domains: Sequence[str]) -> bool:
    """Whether the site lies within one of the domains, or one of them within the site."""
    return not domains or any(
        is_within(f"https://{place}", [domain]) or is_within(f"https://{domain}", [place])
        for place in site.places
        for domain in domains
    )


def _gaps(held: "Holdings", sites: Sequence["Site"], request: SearchRequest) -> Iterator[str]:
    """What the search was about and could not cover."""
    if partly := held.partly_held(request.include_domains):
        places = ", ".join(place for site in sites for place in site.places)
        yield f"Of {', '.join(partly)}, the index holds and searched only {places}."
    for site in sites:
        if site.gap:
            yield f"The index has only {site.pages:,} pages of {site.places[0]}, as {site.gap}."
    if not request.include_domains:
        yield from (f"{name} was not searched. {error}" for name, error in held.failures.items())


def _newest_copy(sites: Sequence["Site"], url: str) -> FetchResult | None:
    from websearch_index._database import reading
    from websearch_index._pages import find_page, load_page

    copies = []
    for site in sites:
        with reading(site.path) as database:
            for address in dict.fromkeys([url, url.partition("#")[0]]):
                if database and (number := find_page(database, address)):
                    page = load_page(database, site.path, number)
                    # `#/a` is a part of a JSON file, but another page of a single-page site.
                    copies += [page] if address == url or page.verbatim else []
    return max(copies, key=lambda copy: copy.fetched_at or 0, default=None)


def _error(cause: str, remedy: str) -> WebError:
    return WebError(ErrorCode.PROVIDER_ERROR, cause, remedy=remedy)
