"""Web search through SerpApi."""

import websearch
from websearch_serpapi._search import SerpApi

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [SerpApi()]
