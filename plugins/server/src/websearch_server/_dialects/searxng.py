"""SearXNG's JSON, as LibreChat, LangChain and Open WebUI read it."""

from typing import Literal

from pydantic import Field

from websearch import Source
from websearch_server._dialect import Dialect, Endpoint, rank_score
from websearch_server._fields import Fields
from websearch_server._service import Service

_SAFE_SEARCH = {"0": "off", "1": "moderate", "2": "strict"}


class Search(Fields):
    q: str
    language: str | None = None
    time_range: str | None = None
    safesearch: Literal["0", "1", "2"] | None = None
    pageno: int = Field(1, ge=1, le=1)
    format: Literal["json"] = "json"

    usual = {"categories": "general"}
    harmless = ("theme", "image_proxy", "results_on_new_tab", "autocomplete")


async def _search(asked: Search, service: Service) -> object:
    result = await service.search(
        asked.q,
        language=None if asked.language in ("all", "auto") else asked.language,
        time_range=asked.time_range,
        safe_search=asked.safesearch and _SAFE_SEARCH[asked.safesearch],
    )
    return {
        "query": asked.q,
        "number_of_results": len(result.sources),
        "results": [_row(rank, source) for rank, source in enumerate(result.sources)],
        "answers": [],  # LangChain would return the first one in place of the results
        "suggestions": [],
        "infoboxes": [],
        "corrections": [],
        "unresponsive_engines": [],
        "warnings": [*asked.warnings(), *result.warnings],
    }


def _row(rank: int, source: Source) -> object:
    engines = source.providers or ("websearch",)
    return {
        "url": source.url,
        "title": source.title or source.url,
        "content": source.snippet or "",
        "engine": engines[0],
        "engines": engines,
        "category": "general",
        "score": rank_score(rank),
        "publishedDate": source.published_at,
    }


DIALECT = Dialect(
    [Endpoint(["/searxng/search", "/searxng/", "/searxng"], Search, _search, form=True)],
    lambda error: {"error": error.message, "code": error.code},
)
