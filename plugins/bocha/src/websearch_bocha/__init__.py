"""Web search through Bocha."""

import websearch
from websearch_bocha._search import Bocha

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Bocha()]
