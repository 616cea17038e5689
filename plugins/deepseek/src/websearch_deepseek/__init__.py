"""DeepSeek search and page reading."""

import websearch
from websearch_deepseek._fetch import DeepSeekFetch
from websearch_deepseek._messages import DeepSeekMessages
from websearch_deepseek._search import DeepSeekSearch

__all__: list[str] = []


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [DeepSeekSearch(), DeepSeekMessages()]


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [DeepSeekFetch()]
