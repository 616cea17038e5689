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
Proceed = Callable[["Call"], Awaitable[Result]]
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
        """The text of a download, whose body has been read."""


class Middleware(Named, Protocol):
    @property
    def priority(self) -> int:
        """The lowest is outermost."""

    async def wrap(self, call: "Call", context: AnyContext, proceed: Proceed, /) -> Result:
        """`proceed` gives a cleaned result or raises `WebError`. The deadline cancels it."""


class SharedState(Protocol):
    """Memory that all processes share. While its store fails, each method gives None or False."""

    async def recall(self, key: str, /) -> str | None: ...

    async def remember(self, key: str, value: str, seconds: float, /) -> None: ...

    async def take_turn(self, name: str, seconds: float, /) -> float | None:
        """Take a turn if the last one is `seconds` old. Otherwise give the time to wait."""

    async def cooldown(self, provider: str, account: str, /) -> "Cooldown | None": ...

    async def begin_cooldown(self, cooldown: "Cooldown", /) -> bool: ...


@frozen(kw_only=True)
class Metadata:
    """Attributes that say how a provider is shown. None may hold a key."""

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
    # An attrs class. Without one, the object keeps its own configuration.
    settings_class: type | None = None
    # The variable that holds its key, or several. Without the key it is unavailable.
    api_key_env: tuple[str, ...] = ()
    api_key_optional: bool = False
    # Puts its requests behind the address guard.
    public_addresses_only: bool = False
    # Awaited when the client closes or the plugin is unloaded.
    aclose: Callable[[], Awaitable[None]] | None = None


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class ProviderAttributes(CommonAttributes):
    """For search and fetch providers, rankers and converters, beside `Metadata`."""

    # Without a key it uses a vendor's free tier, and then serves only when chosen. If one of its
    # settings has the choices `keyed` and `keyless`, the core obeys that.
    keyless_tier: bool = False
    # It serves when nothing is chosen. Only with `billing = "free"`.
    default: bool = False
    # Whether it takes this call ahead of the usual choice. Only with `billing = "free"`, and it
    # must not touch the network. `claimed_sites` names those sites for lists and for a model.
    claims: Callable[[Request, AnyContext], bool] | None = None
    claimed_sites: Callable[[AnyContext], Iterable[str]] | None = None
    # For the default: false while its settings restrict it in a way that a claimant would not obey.
    allows_claims: Callable[[AnyContext], bool] | None = None
    # It answers from this machine, with no network. Its results are not cached.
    local: bool = False
    # False for a reader that can never run a page's scripts, and so cannot be `fetch.renderer`.
    renders: bool = True
    filters: tuple[Filter, ...] = ()
    # Its domain filters also take `host/folder/`. Otherwise it is given only host names.
    takes_folders: bool = False
    fetch_options: tuple[Literal["raw", "links", "focus", "fragment"], ...] = ()
    # A ranker's score from which a text answers the question, whatever their words.
    strong_score: int | None = None
    max_query_chars: int | None = None
    max_results: int | None = None
    # Advice for its rate-limit and quota errors, unless another provider follows it.
    when_limited: str | None = None
    # Why it cannot serve, which it may also raise as a `WebError`. It must not touch the network.
    unavailable_reason: Callable[[AnyContext], str | None] | None = None


@frozen(kw_only=True, eq=False, repr=False, slots=False)
class MiddlewareAttributes(CommonAttributes):
    # Given the providers' ids: what is wrong with its own settings. Every result carries that.
    warnings: Callable[[AnyContext, Collection[str]], Iterable[str]] | None = None
    # Given each provider's account: a line for the status of some, by id.
    notices: Callable[[AnyContext, Mapping[str, str]], Mapping[str, str]] | None = None
    # Ends the cooldowns that it keeps for a provider, and says whether there were any.
    resume: Callable[[AnyContext, str], bool] | None = None
    # Surrounds a whole search or fetch, given its query or URL. It may yield a function that
    # takes the result.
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
