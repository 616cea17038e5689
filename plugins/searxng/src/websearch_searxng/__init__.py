"""Search through your own SearXNG server."""

import websearch
from websearch_searxng._search import SearXNG

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [SearXNG()]
