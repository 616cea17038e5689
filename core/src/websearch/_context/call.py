"""What a middleware is told of a call."""

from collections.abc import Awaitable, Callable

from attrs import field, frozen

from websearch._context.pacing import Pace
from websearch._values import Kind, Request


@frozen(kw_only=True)
class Call:
    """One request to one provider, as middleware sees it."""

    kind: Kind
    provider: str
    request: Request
    fingerprint: str  # changes with any setting that affects the answer or what may be reached
    account: str = ""  # changes with the key, the address or the proxy, and holds no key
    cache: bool = True  # false if the caller wants a fresh answer
    continues: bool = False  # true for a later part of a page
    local: bool = False  # true if the provider answers from this machine, so do not cache
    caller: str | None = None
    pace: Pace = field(factory=lambda: Pace(""), eq=False, repr=False)
    # Awaited before each billed request after the first, which it stops by raising `WebError`.
    # Middleware that counts requests sets it with `attrs.evolve`, and awaits any earlier one.
    reserve: Callable[[], Awaitable[None]] | None = field(default=None, eq=False, repr=False)
