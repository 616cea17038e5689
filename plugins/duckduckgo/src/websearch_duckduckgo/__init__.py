"""DuckDuckGo, the search that needs no key."""

import websearch
from websearch_duckduckgo._search import DuckDuckGo

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [DuckDuckGo()]
