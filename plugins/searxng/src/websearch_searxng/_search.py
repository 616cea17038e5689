"""Searching a SearXNG server: paging, and telling no hits from failed engines."""

import asyncio
import re
from collections.abc import Sequence

import httpx

from websearch import Context, SearchRequest, SearchResult, WebError
from websearch_searxng._reply import Hit, Page
from websearch_searxng._request import form_of, headers_of
from websearch_searxng._settings import Settings

_WEB_URL = re.compile(r"https?://(?P<host>[^/?#:@]+|\[.*?\])(?:[:/?][^#]*)?(?=#|$)", re.IGNORECASE)
# A later page is given up while there is still time to return the earlier ones.
_SHARE_OF_TIME_LEFT = 0.8
_MAX_NAMED = 12
_REMEDIES = {
    403: 'Add "json" to search.formats in the server\'s settings.yml, then restart it.',
    404: "Check providers.searxng.base_url or SEARXNG_URL: it needs the server's whole path.",
    429: "Its limiter refuses programs: set server.limiter to false in its settings.yml, or add "
    "this machine to pass_ip in its limiter.toml.",
}


class SearXNG:
    id = "searxng"
    label = "SearXNG"
    description = "Your own metasearch server, which asks many engines at once."
    billing = "self-hosted"
    configuration_url = "https://docs.searxng.org/admin/installation.html"
    credential_hint = "Needed only if a proxy in front of the server asks for one."
    api_key_env = "SEARXNG_API_KEY"
    api_key_optional = True
    settings_class = Settings
    filters = (
        "include_domains",
        "exclude_domains",
        "time_range",
        "language",
        "country",
        "safe_search",
    )

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        form, warnings = form_of(request, context.settings)
        pages = [await _ask(form, context)]
        try:
            while len(pages) < context.settings.max_pages and _wants_more(pages, request):
                async with asyncio.timeout(context.time_left() * _SHARE_OF_TIME_LEFT):
                    pages.append(await _ask({**form, "pageno": str(len(pages) + 1)}, context))
        except (WebError, httpx.RequestError, TimeoutError) as error:
            warnings.append(f"Further results are missing: {str(error) or 'no answer in time'}")
        hits, content = _hits(pages), pages[0].content()
        if failures := [each for page in pages for each in page.failures()]:
            named = _listed(failures, context)
            if not hits and not content:
                raise WebError(
                    "WEB_PROVIDER_ERROR",
                    f"searxng has no results because engines failed: {named}. The server rests a "
                    "failed engine, so try later, or choose others in providers.searxng.engines.",
                )
            warnings.append(f"Results may be missing, because engines of searxng failed: {named}.")
        if not hits and not content:
            warnings += _why_empty(pages[0], form, context)
        warnings += _unasked_engines(hits, context)
        sources = [hit.source() for hit in hits]
        return SearchResult(sources=sources, content=content, warnings=warnings)


async def _ask(form: dict[str, str], context: Context[Settings]) -> Page:
    response = await context.http.post(
        context.endpoint("/search"), data=form, headers=headers_of(context)
    )
    status = response.status_code
    if status == 403:  # a fresh server's answer to format=json, and no matter of keys
        proxy = " If it is there already, a proxy in front refused the request or its key."
        raise context.error(response, code="WEB_PROVIDER_ERROR", remedy=_REMEDIES[403] + proxy)
    if not response.is_success:
        raise context.error(response, remedy=_REMEDIES.get(status))
    return context.read(response, Page)


def _hits(pages: Sequence[Page]) -> list[Hit]:
    return [hit for page in pages for hit in page.results]


def _wants_more(pages: Sequence[Page], request: SearchRequest) -> bool:
    """The last page added something, and what the core will keep is not yet enough."""
    hosts = _hosts_by_url(pages)
    if len(hosts) == len(_hosts_by_url(pages[:-1])):
        return False
    wanted = [
        host
        for host in hosts.values()
        if (not request.include_domains or _is_within(host, request.include_domains))
        and not _is_within(host, request.exclude_domains)
    ]
    return len(wanted) < request.max_results


def _hosts_by_url(pages: Sequence[Page]) -> dict[str, str]:
    matches = filter(None, (_WEB_URL.match(hit.url or "") for hit in _hits(pages)))
    return {url[0].partition("://")[2].rstrip("/"): url["host"].lower() for url in matches}


def _is_within(host: str, domains: Sequence[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def _why_empty(page: Page, form: dict[str, str], context: Context[Settings]) -> list[str]:
    notes = []
    if "time_range" in form:
        notes.append(
            f"Nothing was found for the last {form['time_range']}. searxng skips engines that "
            "cannot filter by time, so perhaps none ran. Try again without time_range."
        )
    if page.corrections:
        notes.append(f"Did you mean: {_listed(page.corrections, context)}?")
    if page.suggestions:
        notes.append(f"Related searches: {_listed(page.suggestions, context)}.")
    return notes


def _unasked_engines(hits: Sequence[Hit], context: Context[Settings]) -> list[str]:
    """The server answers a mistyped engine name with its default engines, and says nothing."""
    settings = context.settings
    answered = {engine for hit in hits for engine in hit.engines or ()}
    only_engines = settings.engines and not settings.categories
    if not (only_engines and answered and answered.isdisjoint(settings.engines)):
        return []
    return [
        f"searxng knows none of the engines {_listed(settings.engines, context)}, so its default "
        "engines ran. Put exact names from its /config page in providers.searxng.engines."
    ]


def _listed(texts: Sequence[str], context: Context[Settings]) -> str:
    distinct = list(dict.fromkeys(texts))
    more = f" and {len(distinct) - _MAX_NAMED} more" if len(distinct) > _MAX_NAMED else ""
    return ", ".join(map(context.quote, distinct[:_MAX_NAMED])) + more
