"""Page reading through Crawl4AI."""

import websearch
from websearch_crawl4ai._fetch import Crawl4AI

__all__: list[str] = []


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [Crawl4AI()]
