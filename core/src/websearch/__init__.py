"""Web search and page reading for AI agents."""

from websearch._client.asynchronous import AsyncClient
from websearch._client.blocking import Client, fetch, search
from websearch._context.call import Call
from websearch._context.context import Context
from websearch._context.keys import KeyStatus
from websearch._context.pacing import Cooldown, Pace
from websearch._errors import ErrorCode, WebError
from websearch._freshness import Freshness
from websearch._hookspecs import hookimpl
from websearch._json import to_json
from websearch._locales import country_code, language_tag
from websearch._messages import Message
from websearch._network.guard import is_private_host
from websearch._protocols import (
    Command,
    Converter,
    FetchProvider,
    Metadata,
    Middleware,
    Proceed,
    Ranker,
    SearchProvider,
    SharedState,
)
from websearch._queues import WorkQueue
from websearch._selection.rules import Selection
from websearch._selection.statuses import ProviderStatus
from websearch._settings.fields import Setting, setting
from websearch._settings.schema import Config
from websearch._urls import is_within, page_identity, without_section, without_tracking
from websearch._values import (
    Attempt,
    FetchRequest,
    FetchResult,
    Link,
    Meter,
    OutlineEntry,
    Passage,
    Ranking,
    SearchRequest,
    SearchResult,
    Source,
)
from websearch._version import VERSION

__version__ = VERSION

__all__ = [
    "AsyncClient",
    "Attempt",
    "Call",
    "Client",
    "Command",
    "Config",
    "Context",
    "Converter",
    "Cooldown",
    "ErrorCode",
    "FetchProvider",
    "FetchRequest",
    "FetchResult",
    "Freshness",
    "KeyStatus",
    "Link",
    "Message",
    "Metadata",
    "Meter",
    "Middleware",
    "OutlineEntry",
    "Pace",
    "Passage",
    "Proceed",
    "ProviderStatus",
    "Ranker",
    "Ranking",
    "SearchProvider",
    "SearchRequest",
    "SearchResult",
    "Selection",
    "Setting",
    "SharedState",
    "Source",
    "WebError",
    "WorkQueue",
    "country_code",
    "fetch",
    "hookimpl",
    "is_private_host",
    "is_within",
    "language_tag",
    "page_identity",
    "search",
    "setting",
    "to_json",
    "without_section",
    "without_tracking",
]
