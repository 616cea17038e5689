"""What a middleware is told of a call."""

from collections.abc import Awaitable, Callable

from attrs import field, frozen

from websearch._context.pacing import Pace
from websearch._values import Kind, Request


@frozen(kw_only=True)
class Call:
    """One request to one provider.

    `fingerprint` changes with any setting that could change the answer or what may be reached,
    and `account` with the key, the address or the proxy. Neither holds a key. `cache` is false
    when the caller wants a fresh answer, and `continues` is true for a later part of a page.
    `caller` is the name given to the client's `on_behalf_of`. `pace` is the provider's.
    `local` is true if the provider answers from this machine, so that no cache should.

    Middleware that counts requests passes the call on with a `reserve`. The core awaits that
    before each billed request after the first, and a `WebError` from it stops the request.
    """

    kind: Kind
    provider: str
    request: Request
    fingerprint: str
    account: str = ""
    cache: bool = True
    continues: bool = False
    local: bool = False
    caller: str | None = None
    pace: Pace = field(factory=lambda: Pace(""), eq=False, repr=False)
    reserve: Callable[[], Awaitable[None]] | None = field(default=None, eq=False, repr=False)
