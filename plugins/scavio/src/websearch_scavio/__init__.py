"""Web search through Scavio."""

import websearch
from websearch_scavio._search import Scavio

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Scavio()]
