"""Tavily search and page reading."""

import websearch
from websearch_tavily._fetch import TavilyFetch
from websearch_tavily._search import TavilySearch

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [TavilySearch()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [TavilyFetch()]


@websearch.hookimpl
async def websearch_meters(client: websearch.AsyncClient) -> list[websearch.Meter]:
    from websearch_tavily._meters import read_meters

    return await read_meters(client.context("tavily"))
