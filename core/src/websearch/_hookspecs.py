"""A plugin implements any of these. The first five are called once for each client."""

# mypy: disable-error-code=empty-body

from collections.abc import Awaitable, Iterable
from typing import TYPE_CHECKING

import pluggy

from websearch._protocols import (
    Command,
    Converter,
    FetchProvider,
    Middleware,
    Ranker,
    SearchProvider,
)
from websearch._values import Meter

if TYPE_CHECKING:
    from websearch import AsyncClient

hookspec = pluggy.HookspecMarker("websearch")
hookimpl = pluggy.HookimplMarker("websearch")  # the decorator that marks a plugin's hooks


@hookspec
def websearch_search_providers() -> Iterable[SearchProvider]:
    """Offer search providers."""


@hookspec
def websearch_fetch_providers() -> Iterable[FetchProvider]:
    """Offer fetch providers."""


@hookspec
def websearch_rankers() -> Iterable[Ranker]:
    """Offer rankers for `focus.ranker`."""


@hookspec
def websearch_converters() -> Iterable[Converter]:
    """Offer readers of file formats."""


@hookspec
def websearch_middleware() -> Iterable[Middleware]:
    """Offer middleware."""


@hookspec
def websearch_meters(client: "AsyncClient") -> Iterable[Meter] | Awaitable[Iterable[Meter]]:
    """Report usage figures. It may be `async`."""


@hookspec
def websearch_commands() -> Iterable[Command]:
    """Add commands to the `websearch` program."""
