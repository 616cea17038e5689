"""Exa search and page reading."""

import websearch
from websearch_exa._fetch import ExaFetch
from websearch_exa._search import ExaSearch

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [ExaSearch()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [ExaFetch()]
