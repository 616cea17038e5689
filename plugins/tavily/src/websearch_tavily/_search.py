"""Tavily's `/search`."""

from typing import Any

from attrs import frozen

from websearch import Context, SearchRequest, SearchResult, Source
from websearch_tavily._countries import COUNTRY_NAMES
from websearch_tavily._credits import Usage, count_credits
from websearch_tavily._service import Settings, Tavily, post, refusal


@frozen
class Hit:
    url: str
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


@frozen
class Reply:
    results: list[Hit]
    answer: str | None = None
    usage: Usage | None = None


class TavilySearch(Tavily):
    filters = ("include_domains", "exclude_domains", "time_range", "country")
    max_query_chars = 400
    max_results = 20

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        body, warnings = _body(request, context.settings)
        response = await post(context, "/search", body)
        if not response.is_success:
            raise refusal(response, context)
        reply = context.read(response, Reply)
        list_price = 2 if context.settings.search_depth == "advanced" else 1
        count_credits(context, reply.usage, list_price)
        sources = [
            Source(
                url=hit.url, title=hit.title, snippet=hit.content, published_at=hit.published_date
            )
            for hit in reply.results
        ]
        return SearchResult(sources=sources, content=reply.answer, warnings=warnings)


def _body(request: SearchRequest, settings: Settings) -> tuple[dict[str, Any], list[str]]:
    country, warnings = COUNTRY_NAMES.get(request.country or ""), []
    if request.country and (country is None or settings.topic != "general"):
        lack = f"the topic {settings.topic}" if country else request.country
        country = None
        warnings.append(f"tavily has no country filter for {lack}, so it was not applied.")
    body = {
        "query": request.query,
        "max_results": request.max_results,
        # Always stated, so that the server never picks a dearer one.
        "search_depth": settings.search_depth,
        "topic": settings.topic,
        "include_answer": settings.include_answer,
        "time_range": request.time_range,
        "include_domains": request.include_domains,
        "exclude_domains": request.exclude_domains,
        "country": country,
    }
    return {name: value for name, value in body.items() if value}, warnings
