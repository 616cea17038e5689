"""Exa's `/search`."""

import re
from typing import Any

from attrs import frozen

from websearch import Context, SearchRequest, SearchResult, Source
from websearch_exa._service import Exa, Settings, ask

_SITE_OPERATOR = re.compile(r"(?<!\S)(?:OR )?(-?)site:(\S+)")


@frozen
class Hit:
    url: str
    title: str | None = None
    published_date: str | None = None
    highlights: Any = None  # odd ones must not cost the hit
    text: str | None = None

    @property
    def snippet(self) -> str | None:
        highlights = self.highlights if isinstance(self.highlights, list) else []
        passages = [each for each in highlights if isinstance(each, str) and each.strip()]
        return " … ".join(passages) or self.text


@frozen
class Reply:
    results: list[Hit]


class ExaSearch(Exa):
    filters = ("include_domains", "exclude_domains", "time_range", "country", "safe_search")
    max_results = 100

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        scope, warnings = _scope(request)
        body = {
            **scope,
            "numResults": request.max_results,
            "type": context.settings.search_type,
            "contents": {"highlights": True},
            "startPublishedDate": request.published_after and request.published_after.isoformat(),
            "userLocation": request.country,
            "moderation": request.safe_search in ("moderate", "strict") or None,
        }
        reply = await ask(context, "/search", body, Reply)
        sources = [
            Source(
                url=hit.url, title=hit.title, snippet=hit.snippet, published_at=hit.published_date
            )
            for hit in reply.results
        ]
        return SearchResult(sources=sources, warnings=warnings)


def _scope(request: SearchRequest) -> tuple[dict[str, Any], list[str]]:
    """The query and its domains. Exa would read `site:` as words, and takes one list at a time.

    The core applies the request's own lists to the results, so leaving one out is safe.
    """
    operators = _SITE_OPERATOR.findall(request.query)
    query = " ".join(_SITE_OPERATOR.sub("", request.query).split()) or request.query
    included = [site for minus, site in operators if not minus] or request.include_domains
    unwanted = [site for minus, site in operators if minus]
    if not included:
        excluded = [*unwanted, *request.exclude_domains]
        return {"query": query, "excludeDomains": excluded or None}, []
    warning = "exa cannot apply -site: beside included domains. Use exclude_domains for it."
    return {"query": query, "includeDomains": included}, [warning] if unwanted else []
