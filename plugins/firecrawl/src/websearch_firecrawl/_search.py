"""Firecrawl's `/v2/search`. Hits are never scraped: each would be billed."""

from attrs import frozen

from websearch import Context, SearchRequest, SearchResult, Source
from websearch_firecrawl._service import Firecrawl, Settings, has_failed, post, refusal

_AGES = {"day": "qdr:d", "week": "qdr:w", "month": "qdr:m", "year": "qdr:y"}


@frozen
class Hit:
    url: str
    title: str | None = None
    description: str | None = None


@frozen
class Hits:
    web: list[Hit] | None = None


@frozen
class Reply:
    data: Hits
    warning: str | None = None


class FirecrawlSearch(Firecrawl):
    filters = ("include_domains", "exclude_domains", "time_range", "country")
    max_results = 100

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        # It takes one list of domains at a time. The core applies both to the results.
        excluded = () if request.include_domains else request.exclude_domains
        body = {
            "query": request.query,
            "limit": request.max_results,
            "sources": [{"type": "web"}],
            "includeDomains": request.include_domains or None,
            "excludeDomains": excluded or None,
            "tbs": _AGES.get(request.time_range or ""),
            "country": request.country,
        }
        response = await post(context, "/v2/search", body)
        if has_failed(response, context):
            raise refusal(response, context)
        reply = context.read(response, Reply)
        return SearchResult(
            sources=[
                Source(url=hit.url, title=hit.title, snippet=hit.description)
                for hit in reply.data.web or ()
            ],
            warnings=[f"firecrawl said: {context.quote(reply.warning)}."] if reply.warning else [],
        )
