"""Perplexity's search, which is also LiteLLM's own format."""

from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from websearch import Source
from websearch_server._dialect import Dialect, Endpoint
from websearch_server._fields import Fields
from websearch_server._service import Service


def _iso_date(text: str) -> str:
    try:
        return date.isoformat(datetime.strptime(text, "%m/%d/%Y"))
    except ValueError:
        raise ValueError("must be a date such as 3/31/2026") from None


class Search(Fields):
    query: str | list[str]
    max_results: int | None = None
    country: str | None = None
    search_domain_filter: list[str] | None = None
    search_language_filter: list[str] | None = Field(None, max_length=1)
    search_recency_filter: str | None = None
    search_after_date_filter: Annotated[str, AfterValidator(_iso_date)] | None = None
    search_before_date_filter: Annotated[str, AfterValidator(_iso_date)] | None = None

    usual = {"search_mode": "web", "search_type": "web"}
    harmless = ("display_server_time",)


async def _search(asked: Search, service: Service) -> object:
    domains = asked.search_domain_filter or []
    recency, warnings = asked.search_recency_filter, asked.warnings()
    if recency == "hour":
        recency = "day"
        warnings.append("search_recency_filter was widened from an hour to a day.")
    result = await service.search(
        asked.query,
        max_results=asked.max_results,
        country=asked.country,
        include_domains=[each for each in domains if not each.startswith("-")],
        exclude_domains=[each[1:] for each in domains if each.startswith("-")],
        language=next(iter(asked.search_language_filter or ()), None),
        time_range=recency,
        published_after=asked.search_after_date_filter,
        published_before=asked.search_before_date_filter,
    )
    rows = [_row(source) for source in result.sources]
    return {"object": "search", "results": rows, "warnings": [*warnings, *result.warnings]}


def _row(source: Source) -> object:
    """LiteLLM refuses a null title or snippet."""
    return {
        "title": source.title or source.url,
        "url": source.url,
        "snippet": source.snippet or "",
        "date": source.published_at and source.published_at[:10],
        "last_updated": None,
    }


DIALECT = Dialect(
    [Endpoint(["/perplexity/search"], Search, _search)],
    lambda error: {"error": {"message": error.message, "type": error.code}},
)
