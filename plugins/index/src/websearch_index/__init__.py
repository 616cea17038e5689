"""Reads a site once, and then answers searches from that copy."""

import websearch
from websearch_index._commands import COMMAND
from websearch_index._provider import Index


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Index()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [Index()]


@websearch.hookimpl
def websearch_meters(client: websearch.AsyncClient) -> list[websearch.Meter]:
    return Index().meters(client.context(Index.id))


@websearch.hookimpl
def websearch_commands() -> list[websearch.Command]:
    return [COMMAND]
