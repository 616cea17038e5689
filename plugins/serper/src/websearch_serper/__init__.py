"""Web search through Serper."""

import websearch
from websearch_serper._search import Serper

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Serper()]
