"""Firecrawl's scrape and search, as LibreChat, Open WebUI and firecrawl-py send and read them."""

from datetime import UTC
from typing import Any

from pydantic import Field

from websearch import ErrorCode, FetchResult, WebError
from websearch_server._dialect import Dialect, Endpoint
from websearch_server._fields import Fields
from websearch_server._service import Pages, Service, page_warnings

_FORMATS = {"markdown", "html", "rawHtml", "links"}
# The nearest to an hour is a day.
_TIME_RANGES = {"qdr:h": "day", "qdr:d": "day", "qdr:w": "week", "qdr:m": "month", "qdr:y": "year"}


class Typed(Fields):
    """A format or a source, in its long form."""

    type: str


class ScrapeOptions(Fields):
    formats: list[str | Typed] | None = Field(None, max_length=20)
    timeout: float | None = Field(None, gt=0)
    max_age: float | None = Field(None, ge=0, alias="maxAge")
    store_in_cache: bool | None = Field(None, alias="storeInCache")
    zero_data_retention: bool | None = Field(None, alias="zeroDataRetention")
    lockdown: bool | None = None

    usual = {
        "blockAds": True,
        "checkPromptInjection": False,
        "fastMode": False,
        "mobile": False,
        "onlyMainContent": True,
        "parsePDF": True,
        "parsers": ["pdf"],
        "proxy": "auto",
        "redactPII": False,
        "removeBase64Images": True,
        "skipTlsVerification": False,
        "waitFor": 0,
    }
    harmless = ("origin", "integration")


class Scrape(ScrapeOptions):
    url: str


class Search(Fields):
    query: str
    limit: int | None = 5
    sources: list[str | Typed] | None = None
    include_domains: list[str] | None = Field(None, alias="includeDomains")
    exclude_domains: list[str] | None = Field(None, alias="excludeDomains")
    tbs: str | None = None
    country: str | None = None
    timeout: float | None = Field(None, gt=0)
    scrape_options: ScrapeOptions | None = Field(None, alias="scrapeOptions")

    usual = {"domainTools": False, "highlights": False}
    harmless = ("origin", "integration", "ignoreInvalidURLs")  # no result has an invalid URL


async def _scrape(asked: Scrape, service: Service) -> object:
    page = await service.page(asked.url, **_fetch_arguments(asked))
    data = _document(asked.url, page, asked)
    if warnings := [*asked.warnings(), *page.warnings, *_missing_formats(asked, data)]:
        data["warning"] = " ".join(warnings)
    return {"success": True, "data": data}


async def _search(asked: Search, service: Service) -> object:
    options = asked.scrape_options or ScrapeOptions.model_validate({"formats": []})
    fetching = None if options.formats == [] else _fetch_arguments(options)
    result = await service.search(
        asked.query,
        max_results=asked.limit,
        include_domains=asked.include_domains,
        exclude_domains=asked.exclude_domains,
        time_range=_TIME_RANGES.get(asked.tbs or ""),
        country=asked.country,
        timeout=asked.timeout and service.at_most(asked.timeout / 1000),
    )
    pages: Pages = await service.pages_of(result, **fetching) if fetching else {}
    warnings = asked.warnings(
        sources=_types(asked.sources, "web") != {"web"},
        tbs=asked.tbs and asked.tbs not in _TIME_RANGES,
    )
    if asked.tbs == "qdr:h":
        warnings.append("tbs was widened from an hour to a day.")
    warnings += [*result.warnings, *page_warnings(pages)]
    rows = []
    for position, source in enumerate(result.sources, 1):
        row: dict[str, object] = {"url": source.url, "title": source.title or source.url}
        row |= {"description": source.snippet or "", "position": position}
        if isinstance(page := pages.get(source.url), FetchResult):
            row |= _document(source.url, page, options)
            warnings += _missing_formats(options, row)
        rows.append(row)
    reply = {"success": True, "data": {"web": rows}}
    return reply | ({"warning": " ".join(dict.fromkeys(warnings))} if warnings else {})


def _types(given: list[str | Typed] | None, default: str) -> set[str]:
    return {each if isinstance(each, str) else each.type for each in given or [default]}


def _html_formats(options: ScrapeOptions) -> set[str]:
    """Markdown and HTML would take two fetches. LibreChat asks for both, and needs the first."""
    formats = _types(options.formats, "markdown")
    return set() if "markdown" in formats else formats & {"html", "rawHtml"}


def _fetch_arguments(options: ScrapeOptions) -> dict[str, Any]:
    formats = _types(options.formats, "markdown")
    if not formats & _FORMATS:
        message = f"formats must have one of: {', '.join(sorted(_FORMATS))}."
        raise WebError(ErrorCode.INVALID_REQUEST, message)
    if options.lockdown:  # to ignore it would send the request that it forbids
        cause = "lockdown is not offered, as this server may have to ask the site."
        raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy="Leave it out.")
    return {
        "raw": bool(_html_formats(options)),
        "links": "links" in formats,
        "timeout": options.timeout and options.timeout / 1000,
        "max_age": options.max_age and options.max_age / 1000,
        "store": options.store_in_cache is not False and not options.zero_data_retention,
    }


def _document(url: str, page: FetchResult, options: ScrapeOptions) -> dict[str, object]:
    data: dict[str, object] = {"markdown": page.content}
    if page.format == "html" and (html := _html_formats(options)):
        data = dict.fromkeys(html, page.content)
    if "links" in _types(options.formats, "markdown"):
        data["links"] = [link.url for link in page.links]
    data["metadata"] = {
        "title": page.title or "",
        "sourceURL": url,
        "url": page.url,
        "statusCode": page.status_code or 200,
        **_cache_fields(page),
    }
    return data


def _missing_formats(options: ScrapeOptions, data: dict[str, object]) -> list[str]:
    missing = _types(options.formats, "markdown") - set(data)
    return [f"{name[:40]} is not given." for name in sorted(missing)]


def _cache_fields(page: FetchResult) -> dict[str, str]:
    if not (page.cached and page.fetched_at):
        return {"cacheState": "miss"}
    time = page.fetched_at.astimezone(UTC).isoformat(timespec="milliseconds")
    return {"cacheState": "hit", "cachedAt": time.replace("+00:00", "Z")}


DIALECT = Dialect(
    # firecrawl-py drops the path of the address that it is given, hence the last of each.
    [
        Endpoint(["/firecrawl/v1/scrape", "/firecrawl/v2/scrape", "/v2/scrape"], Scrape, _scrape),
        Endpoint(["/firecrawl/v2/search", "/v2/search"], Search, _search),
    ],
    lambda error: {"success": False, "error": error.message, "code": error.code},
    statuses={502: 500},  # on a 502 firecrawl-py sends the request again, and each may be billed
)
