"""GitHub search, and reading of GitHub's links through its API."""

import websearch
from websearch_github._fetch import GitHubReader
from websearch_github._search import GitHub

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [GitHub()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [GitHubReader()]
