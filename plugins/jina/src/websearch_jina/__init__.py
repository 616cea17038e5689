"""Page reading through Jina."""

import websearch
from websearch_jina._fetch import Jina

__all__: list[str] = []


@websearch.hookimpl
def websearch_fetch_providers() -> list[websearch.FetchProvider]:
    return [Jina()]
