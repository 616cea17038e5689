"""Tavily's search and extract, as its SDKs send and read them."""

import contextlib
import time
import uuid
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

import iso3166
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from websearch import ErrorCode, FetchResult, Source, WebError, is_within
from websearch_server._dialect import Dialect, Endpoint, Urls, rank_score
from websearch_server._fields import Fields
from websearch_server._service import Pages, Service, page_warnings

_TIME_RANGES = {"d": "day", "w": "week", "m": "month", "y": "year"}
# Where Tavily's name is not that of ISO 3166.
_COUNTRIES = {
    "bolivia": "BO",
    "brunei": "BN",
    "cape verde": "CV",
    "czech republic": "CZ",
    "iran": "IR",
    "moldova": "MD",
    "north korea": "KP",
    "russia": "RU",
    "south korea": "KR",
    "syria": "SY",
    "tanzania": "TZ",
    "turkey": "TR",
    "united kingdom": "GB",
    "united states": "US",
    "venezuela": "VE",
    "vietnam": "VN",
}


class Key(BaseModel):
    api_key: str


class Search(Fields):
    query: str
    max_results: int | None = 5
    include_domains: list[str] | None = None
    include_domains_mode: Literal["restrict", "prefer"] | None = None
    exclude_domains: list[str] | None = None
    time_range: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    days: int | None = Field(None, ge=1, le=36_500)
    max_age_hours: float | None = None
    country: str | None = None
    language: str | None = None
    safe_search: bool | None = None
    include_raw_content: bool | Literal["markdown", "text"] | None = None
    include_answer: bool | str | None = None

    usual = {
        "auto_parameters": False,
        "exact_match": False,
        "filter_by_language": False,
        "include_favicon": False,
        "include_image_descriptions": False,
        "include_images": False,
        "include_usage": False,
        "search_depth": "basic",
        "topic": "general",
    }
    harmless = ("api_key",)


class Extract(Fields):
    urls: Annotated[Urls, BeforeValidator(lambda urls: [urls] if isinstance(urls, str) else urls)]
    query: str | None = None
    timeout: float | None = None

    usual = {
        "extract_depth": "basic",
        "format": "markdown",
        "include_favicon": False,
        "include_images": False,
        "include_usage": False,
    }
    harmless = ("api_key",)


def _key(body: bytes) -> str | None:
    """Tavily's first clients send it in the body, and many programs still do."""
    with contextlib.suppress(ValidationError):
        return Key.model_validate_json(body).api_key
    return None


async def _search(asked: Search, service: Service) -> object:
    started, after = time.monotonic(), asked.start_date
    if asked.days and not (after or asked.time_range):
        after = f"{datetime.now(UTC) - timedelta(days=asked.days):%Y-%m-%d}"
    hours = asked.max_age_hours
    max_age = hours * 3600 if hours is not None and hours >= 0 else None
    prefers = asked.include_domains_mode == "prefer"
    result = await service.search(
        asked.query,
        max_age=max_age,
        max_results=asked.max_results,
        include_domains=None if prefers else asked.include_domains,
        exclude_domains=asked.exclude_domains,
        time_range=asked.time_range and _TIME_RANGES.get(asked.time_range, asked.time_range),
        published_after=after,
        published_before=asked.end_date,
        country=asked.country and _country_code(asked.country),
        language=asked.language,
        safe_search=asked.safe_search or None,
    )
    sources = list(result.sources)
    if prefers:
        preferred = [_place(each) for each in asked.include_domains or ()]
        sources.sort(key=lambda source: not is_within(source.url, preferred))
    pages = await service.pages_of(result, max_age=max_age) if asked.include_raw_content else {}
    warnings = asked.warnings(
        days=asked.days and (asked.start_date or asked.time_range),
        include_answer=asked.include_answer and not result.content,
    )
    if asked.include_raw_content == "text":
        warnings.append("include_raw_content gives Markdown, not plain text.")
    return {
        "query": asked.query,
        "answer": result.content,
        "images": [],
        "results": [_row(rank, source, pages) for rank, source in enumerate(sources)],
        "warnings": [*warnings, *result.warnings, *page_warnings(pages)],
        **_footer(started),
    }


def _place(domain: str) -> str:
    host, _, folder = domain.strip().split("://")[-1].strip("*./").partition("/")
    return f"{host.lower()}/{folder}/" if folder else host.lower()


def _country_code(name: str) -> str:
    if code := _COUNTRIES.get(name.strip().lower()):
        return code
    if country := iso3166.countries.get(name.strip(), None):
        return country.alpha2
    raise WebError(ErrorCode.INVALID_REQUEST, "country must be a name such as united states.")


def _row(rank: int, source: Source, pages: Pages) -> object:
    page = pages.get(source.url)
    return {
        "title": source.title or source.url,
        "url": source.url,
        "content": source.snippet or "",
        "score": rank_score(rank),
        "raw_content": page.content if isinstance(page, FetchResult) else None,
        "published_date": source.published_at,
    }


async def _extract(asked: Extract, service: Service) -> object:
    started = time.monotonic()
    pages = await service.pages(asked.urls, focus=asked.query, timeout=asked.timeout)
    read = {url: page for url, page in pages.items() if isinstance(page, FetchResult)}
    return {
        "results": [
            {"url": url, "title": page.title or url, "raw_content": page.content, "images": []}
            for url, page in read.items()
        ],
        "failed_results": [{"url": u, "error": str(e)} for u, e in pages.items() if u not in read],
        "warnings": [*asked.warnings(), *page_warnings({**read})],
        **_footer(started),
    }


def _footer(started: float) -> dict[str, object]:
    return {"response_time": round(time.monotonic() - started, 2), "request_id": str(uuid.uuid4())}


DIALECT = Dialect(
    [
        Endpoint(["/tavily/search"], Search, _search),
        Endpoint(["/tavily/extract"], Extract, _extract),
    ],
    lambda error: {"detail": {"error": error.message, "code": error.code}},
    key=_key,
    not_offered=("/tavily/crawl", "/tavily/map", "/tavily/research", "/tavily/feedback"),
)
