"""Firecrawl search and page reading."""

import websearch
from websearch_firecrawl._fetch import FirecrawlFetch
from websearch_firecrawl._search import FirecrawlSearch

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [FirecrawlSearch()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [FirecrawlFetch()]
