"""Brave Search."""

import websearch
from websearch_brave._quota import read_meters
from websearch_brave._search import Brave

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Brave()]


@websearch.hookimpl
def websearch_meters(client: websearch.AsyncClient) -> list[websearch.Meter]:
    return read_meters(client.context("brave"))
