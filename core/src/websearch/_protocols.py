"""Everything that the core looks for on the objects that a plugin's hooks return.

The protocols say what an object must have, and the `Attributes` classes what it may have, with
the defaults. All of it is read once, when the plugin loads. A wrong value or a misspelt name is
reported; if the attribute is in `SAFETY_ATTRIBUTES`, the object is not used.
"""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import httpx
from attrs import frozen

from websearch._values import (
    FetchRequest,
    FetchResult,
    Filter,
    Kind,
    Request,
    Result,
    SearchRequest,
    SearchResult,
)

if TYPE_CHECKING:
    import argparse

    from websearch import Call, Context, Cooldown

AnyContext: TypeAlias = "Context[Any]"
Proceed = Callable[["Call"], Awaitable[Result]]  # the type of `proceed` in `Middleware.wrap`
SAFETY_ATTRIBUTES = (
    "api_key_env",
    "collection",
    "keyless_tier",
    "public_addresses_only",
    "settings_class",
    "unavailable_reason",
)


class Named(Protocol):
    @property
    def id(self) -> str:
        """Lower-case letters, digits, `-` and `_`."""


class SearchProvider(Named, Protocol):
    async def search(self, request: SearchRequest, context: AnyContext, /) -> SearchResult: ...


class FetchProvider(Named, Protocol):
    async def fetch(self, request: FetchRequest, context: AnyContext, /) -> FetchResult: ...


class Ranker(Named, Protocol):
    async def score(
        self, query: str, texts: Sequence[str], context: AnyContext, /
    ) -> Sequence[float]:
        """A score for each text, higher for a better answer."""


class Converter(Named, Protocol):
    @property
    def formats(self) -> Collection[str]:
        """Media types and file endings, such as `text/calendar` and `.ics`. `*` is all others."""

    async def convert(
        self, response: httpx.Response, request: FetchRequest, context: AnyContext, /
    ) -> FetchResult:
        """Convert a successful download, whose body has been read."""


class Middleware(Named, Protocol):
    @property
    def priority(self) -> int:
        """The lowest is outermost."""

    async def wrap(self, call: "Call", context: AnyContext, proceed: Proceed, /) -> Result:
        """Return `await proceed(call)`, a cleaned result. The deadline cancels it."""


class SharedState(Protocol):
    """Memory that all processes share. While its store is down, methods return None or False."""

    async def recall(self, key: str, /) -> str | None: ...

    async def remember(self, key: str, value: str, seconds: float, /) -> None: ...

    async def take_turn(self, name: str, seconds: float, /) -> float | None:
        """Take a turn if the last one is `seconds` old. Otherwise return the time to wait."""

    async def cooldown(self, provider: str, account: str, /) -> "Cooldown | None": ...

    async def begin_cooldown(self, cooldown: "Cooldown", /) -> bool: ...


@frozen(kw_only=True)
class Metadata:
    """Optional attributes of a provider, which say how it is shown. None may hold a key."""

    label: str
    description: str | None = None
    billing: Literal["free", "request", "tokens", "self-hosted", "unknown"] = "unknown"
    configuration_url: str | None = None  # HTTPS, a /path or a #hash
    configuration_owner: str | None = None
    credential_hint: str | None = None
    pricing: str | None = None
    pricing_url: str | None = None  # HTTPS
    # The one collection that it searches, if not the web. It then serves only when chosen.
    collection: str | None = None


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class CommonAttributes:
    """Optional attributes of any provider, ranker, converter or middleware."""

    settings_class: type | None = None  # an attrs class with `setting` fields
    # The variable or variables that hold its key. Without a key it is unavailable.
    api_key_env: tuple[str, ...] = ()
    api_key_optional: bool = False  # it also works without a key
    # Puts its requests behind the address guard.
    public_addresses_only: bool = False
    # Awaited when the client closes or the plugin is unloaded.
    aclose: Callable[[], Awaitable[None]] | None = None


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class ProviderAttributes(CommonAttributes):
    """Optional attributes of providers, rankers and converters, besides `Metadata`."""

    # Without a key it uses a vendor's free tier, and serves only when chosen. If a setting has the
    # choices `keyed` and `keyless`, the first requires the key and the second withholds it.
    keyless_tier: bool = False
    # It serves when nothing is chosen. Requires `billing = "free"`.
    default: bool = False
    # Whether it takes this call ahead of the usual provider. Requires `billing = "free"`.
    claims: Callable[[Request, AnyContext], bool] | None = None
    # The sites that it claims, for lists and for the description of `web_search`.
    claimed_sites: Callable[[AnyContext], Iterable[str]] | None = None
    # A default provider returns false to keep its calls from claimants that use the network.
    allows_claims: Callable[[AnyContext], bool] | None = None
    # It answers from this machine, with no network. Its results are not cached.
    local: bool = False
    renders: bool = True  # false if it cannot run scripts, and so cannot be `fetch.renderer`
    filters: tuple[Filter, ...] = ()  # the search filters that it applies
    # Its domain filters also take `host/folder/`, not only host names.
    takes_folders: bool = False
    # The parts of a request that it uses. Without `fragment`, `#section` is removed from its URL.
    fetch_options: tuple[Literal["raw", "links", "focus", "fragment"], ...] = ()
    # For a ranker: the score from which a text counts as a strong match.
    strong_score: int | None = None
    max_query_chars: int | None = None  # the core refuses a longer query
    max_results: int | None = None  # the core lowers a higher count
    # Advice for its rate-limit and quota errors, unless another provider takes over.
    when_limited: str | None = None
    # Returns or raises why it cannot serve. Like `claims`, it must not use the network.
    unavailable_reason: Callable[[AnyContext], str | None] | None = None


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class MiddlewareAttributes(CommonAttributes):
    """Optional methods of middleware. If `warnings`, `notices` or `observe` raise, it is logged."""

    # Given the providers' ids, returns warnings about its own settings, for every result.
    warnings: Callable[[AnyContext, Collection[str]], Iterable[str]] | None = None
    # Given each provider's account, returns lines for their statuses, by id.
    notices: Callable[[AnyContext, Mapping[str, str]], Mapping[str, str]] | None = None
    # Ends its cooldowns for a provider, and returns whether there were any.
    resume: Callable[[AnyContext, str], bool] | None = None
    # Surrounds a whole call, given its unvalidated query or URL. It may yield a function that takes
    # the result. It can neither fail the call nor swallow its error.
    observe: Callable[[Kind, object, AnyContext], AbstractContextManager[Any]] | None = None
    shared_state: Callable[[AnyContext], SharedState] | None = None


@frozen(kw_only=True)
class Command:
    """A command of the `websearch` program. `run` returns the exit status, or raises `WebError`."""

    name: str
    help: str
    run: Callable[["argparse.Namespace"], int | None]
    add_arguments: Callable[["argparse.ArgumentParser"], None] | None = None
    examples: tuple[str, ...] = ()
