"""Perplexity's Search API."""

import websearch
from websearch_perplexity._search import Perplexity

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Perplexity()]
