"""The blocking client, and the module-level functions that use a shared one."""

import contextlib
import functools
import weakref
from collections.abc import Callable, Coroutine, Mapping
from types import MethodType
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx

from websearch._client.asynchronous import AsyncClient
from websearch._client.background import BackgroundLoop
from websearch._client.controls import Controls
from websearch._client.entering import BEGUN, Entry
from websearch._errors import WebError
from websearch._plugins.registry import PluginSources
from websearch._settings.store import ConfigSource
from websearch._values import Kind

P = ParamSpec("P")
T = TypeVar("T")
_GRACE_SECONDS = 0.5


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]], kind: Kind | None = None
) -> Callable[Concatenate["Client", P], T]:
    """The same method for `Client`, with its signature and docstring."""

    @functools.wraps(method)
    def run(self: "Client", /, *arguments: P.args, **options: P.kwargs) -> T:
        return self._run(lambda: method(self._client, *arguments, **options), kind, options)

    return run


class Client(Controls):
    """A blocking `AsyncClient`, with the same arguments and methods.

    It works inside a running event loop, from many threads and after a fork.
    """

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
        self._state = self._client._state
        self._loop = BackgroundLoop()
        weakref.finalize(self, self._loop.stop_after, self._client.aclose).atexit = False

    search = _blocking(AsyncClient.search, "search")
    fetch = _blocking(AsyncClient.fetch, "fetch")
    convert = _blocking(AsyncClient.convert)
    focus = _blocking(AsyncClient.focus)
    rank = _blocking(AsyncClient.rank)
    test = _blocking(AsyncClient.test)
    usage = _blocking(AsyncClient.usage)

    def _run(
        self,
        work: Callable[[], Coroutine[Any, Any, T]],
        kind: Kind | None,
        options: Mapping[str, Any],
    ) -> T:
        # Plugins are imported in the caller's thread, or the loop would seem stuck.
        call = Entry(self._state)
        if kind is not None:
            with contextlib.suppress(WebError):  # the work itself raises it
                call.select(kind, options.get("provider"))

        async def begun() -> T:
            BEGUN.set(call)
            return await work()

        # Ends the wait even if a provider blocks the loop, where no timer can fire.
        limit = call.limits.timeout
        return self._loop.run(
            begun, lambda: min(options.get("timeout") or limit, limit) + _GRACE_SECONDS
        )

    def close(self) -> None:
        """The same as `AsyncClient.aclose`. Leaving a `with` block calls it."""
        if thread := self._loop.stop_after(self._client.aclose):
            thread.join(timeout=2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@functools.cache
def _shared_client() -> Client:
    return Client()


def _shared(method: Callable[Concatenate[Client, P], T]) -> Callable[P, T]:
    """A method as a function, on one client with the user's settings."""

    def run(*arguments: P.args, **options: P.kwargs) -> T:
        return method(_shared_client(), *arguments, **options)

    # Bound to a stand-in, so that `help` and agent frameworks see no `self`.
    functools.update_wrapper(run, MethodType(method, Client), updated=())
    run.__qualname__, run.__module__ = run.__name__, __name__  # where pickle looks for it
    return run


search = _shared(Client.search)  # `Client.search`, on a shared client
fetch = _shared(Client.fetch)  # `Client.fetch`, on a shared client
