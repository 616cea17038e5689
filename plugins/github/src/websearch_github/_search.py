"""GitHub's search of repositories and issues: request and reply."""

import html

from attrs import frozen

from websearch import Context, SearchRequest, SearchResult, Source
from websearch_github._errors import refusal, seconds_until_reset
from websearch_github._queries import KIND_OF_ISSUE, searches
from websearch_github._settings import Service, Settings

_HEADERS = {"Accept": "application/vnd.github.text-match+json"}
_BODY_CHARS = 600
_INCOMPLETE = "github ran out of time, so results may be missing. Narrow the query."


@frozen
class Match:
    fragment: str | None = None


@frozen
class Item:
    """A repository or an issue."""

    html_url: str
    full_name: str | None = None
    title: str | None = None
    description: str | None = None
    body: str | None = None
    text_matches: list[Match] | None = None
    pushed_at: str | None = None
    created_at: str | None = None
    score: float | None = None

    @property
    def snippet(self) -> str:
        fragments = [match.fragment or "" for match in self.text_matches or []]
        found = " … ".join(each for each in fragments if each not in (self.title or ""))
        body = self.body or ""
        return self.description or found or body[:_BODY_CHARS] + "…" * (len(body) > _BODY_CHARS)


@frozen
class Reply:
    items: list[Item]
    incomplete_results: bool | None = None


class GitHub(Service):
    description = "Repositories, issues and pull requests on GitHub."
    pricing = "Free: 10 searches a minute, or 30 with a token"
    filters = ("time_range", "published_after", "published_before")

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        scope = "issues" if KIND_OF_ISSUE.search(request.query) else context.settings.scope
        for search in searches(request, scope, context):
            reply = await _ask(scope, {**search.params, "per_page": request.max_results}, context)
            if reply.items:
                warnings = [search.warning, _INCOMPLETE if reply.incomplete_results else None]
                return SearchResult(
                    sources=[_source(item) for item in reply.items],
                    warnings=[warning for warning in warnings if warning],
                )
        return SearchResult()


async def _ask(scope: str, params: dict[str, str | int], context: Context[Settings]) -> Reply:
    # GitHub asks for one request at a time, and for none while a limit is reached.
    async with context.turn(0, alone=True):
        response = await context.get(f"/search/{scope}", params, _HEADERS | context.auth_headers())
        if not response.is_success:
            raise refusal(response, context)
        context.back_off(seconds_until_reset(response) or 0)
    reply = context.read(response, Reply)
    if reply.incomplete_results and not reply.items:
        raise context.error(response, remedy="It ran out of time. Narrow the query.")
    return reply


def _source(item: Item) -> Source:
    # The core reads titles and snippets as HTML, but here a `<div>` is often the subject.
    return Source(
        url=item.html_url,
        title=html.escape(item.full_name or item.title or ""),
        snippet=html.escape(item.snippet),
        published_at=item.pushed_at or item.created_at,
        score=item.score,
    )
