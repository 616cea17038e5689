"""Stack Exchange search, and reading of its questions through its API."""

import websearch
from websearch_stackexchange._fetch import StackExchangeReader
from websearch_stackexchange._search import StackExchange

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [StackExchange()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [StackExchangeReader()]
