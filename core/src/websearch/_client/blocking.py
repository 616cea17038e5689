"""The blocking client, and the module-level functions that use a shared one."""

import contextlib
import functools
import weakref
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from typing import Any, Self, TypedDict, TypeVar, Unpack

import httpx

from websearch._client.asynchronous import AsyncClient
from websearch._client.background import BackgroundLoop
from websearch._client.controls import Controls
from websearch._errors import WebError
from websearch._plugins.registry import PluginSources
from websearch._settings.store import ConfigSource
from websearch._values import FetchResult, Kind, Meter, SafeSearch, SearchResult, TimeRange

T = TypeVar("T")
_GRACE_SECONDS = 0.5


class _CallOptions(TypedDict, total=False):
    provider: str | None
    max_chars: int | None
    timeout: float | None
    cache: bool


class _SearchOptions(_CallOptions, total=False):
    max_results: int | None
    include_domains: Iterable[str] | None
    exclude_domains: Iterable[str] | None
    time_range: TimeRange | None
    language: str | None
    country: str | None
    safe_search: SafeSearch | bool | None
    read: int | None
    original_question: str | None


class _FetchOptions(_CallOptions, total=False):
    focus: str | None
    offset: int | None


class Client(Controls):
    """`AsyncClient`, blocking. It works in a running event loop, from threads and after a fork."""

    def __init__(
        self,
        *,
        config: ConfigSource = None,
        plugins: PluginSources = None,
        env: Mapping[str, str] | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
        overrides: Mapping[str, Any] | None = None,
    ) -> None:
        self._client = AsyncClient(
            config=config, plugins=plugins, env=env, transport=transport, overrides=overrides
        )
        self._runtime = self._client._runtime
        self._loop = BackgroundLoop()
        weakref.finalize(self, self._loop.stop_after, self._client.aclose).atexit = False

    def search(self, query: str | Sequence[str], **options: Unpack[_SearchOptions]) -> SearchResult:
        """See `AsyncClient.search`."""
        return self._run(self._client.search(query, **options), options.get("timeout"))

    def fetch(self, url: str, **options: Unpack[_FetchOptions]) -> FetchResult:
        """See `AsyncClient.fetch`."""
        return self._run(self._client.fetch(url, **options), options.get("timeout"))

    def test(
        self, provider: str | None = None, *, kind: Kind = "search"
    ) -> SearchResult | FetchResult:
        """See `AsyncClient.test`."""
        return self._run(self._client.test(provider, kind=kind))

    def usage(self) -> tuple[Meter, ...]:
        """See `AsyncClient.usage`."""
        return self._run(self._client.usage())

    def _run(self, work: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
        def patience() -> float:
            # Ends the wait even if a provider blocks the loop, where no timer can fire.
            limit = self._runtime.last_view.config.limits.timeout
            return min(timeout or limit, limit) + _GRACE_SECONDS

        with contextlib.suppress(WebError):  # the work itself raises it
            _ = self._runtime.last_view  # importing the plugins is no part of the deadline
        return self._loop.run(work, patience)

    def close(self) -> None:
        """End running calls and close connections. A later call opens new ones."""
        if thread := self._loop.stop_after(self._client.aclose):
            thread.join(timeout=2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@functools.cache
def _shared_client() -> Client:
    return Client()


def search(query: str | Sequence[str], **options: Unpack[_SearchOptions]) -> SearchResult:
    """Search with the user's settings. See `AsyncClient.search`."""
    return _shared_client().search(query, **options)


def fetch(url: str, **options: Unpack[_FetchOptions]) -> FetchResult:
    """Read a page with the user's settings. See `AsyncClient.fetch`."""
    return _shared_client().fetch(url, **options)
