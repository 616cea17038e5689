"""Following redirects. The core checks the address of every request, so of every hop."""

from collections.abc import Callable

import httpx
from attrs import define, field, frozen

from websearch import ErrorCode, Freshness, Message, WebError

_MAX_REDIRECTS = 5
_STATUSES = (301, 302, 303, 307, 308)
_LOOP = "The page redirects more than {count} times. It may be in a loop, or need a login."
_NOWHERE = Message("http.to-nowhere", "no address")
_UNREADABLE = Message("http.to-unreadable", "an address that cannot be read")
_NOT_HTTP = Message("http.to-other-scheme", "an address that is not http or https")
_REMEDY = "Try another address."


@frozen
class MetaRefresh:
    """A page that only sends its reader on, as static sites do in place of a redirect."""

    location: str


@define
class RedirectChain:
    """The URL that a fetch has reached, with the cookies and cache rules of the earlier hops."""

    url: httpx.URL
    on_redirect: Callable[[str, int], object] | None = None
    redirects: int = 0
    cookies: httpx.Cookies = field(factory=httpx.Cookies, repr=False)
    freshness: Freshness = field(factory=Freshness)

    def follow(self, location: str, status: int = 301) -> None:
        """A page that only sends its reader on counts as a permanent redirect."""
        if self.redirects == _MAX_REDIRECTS:
            message = Message("http.redirect-loop", _LOOP, _REMEDY, count=_MAX_REDIRECTS)
            raise WebError(ErrorCode.REDIRECT_BLOCKED, message)
        try:
            target = self.url.join(location)
            # httpx takes any text for a host, and escapes what cannot be in one.
            readable = "%" not in target.host and 0 <= (target.port or 0) <= 65535
        except (httpx.InvalidURL, ValueError):
            readable = False
        if not readable:
            raise self._error(ErrorCode.PROVIDER_ERROR, _UNREADABLE)
        if target.scheme not in ("http", "https") or not target.host:
            raise self._error(ErrorCode.REDIRECT_BLOCKED, _NOT_HTTP)
        if self.on_redirect:
            self.on_redirect(str(target), status)
        self.url = target
        self.redirects += 1

    def follow_if_redirect(self, response: httpx.Response) -> bool:
        if response.status_code not in _STATUSES:
            return False
        locations = response.headers.get_list("location")
        if not locations or not locations[0]:
            raise self._error(ErrorCode.PROVIDER_ERROR, _NOWHERE)
        self.follow(locations[0], response.status_code)
        return True

    def _error(self, code: ErrorCode, target: str) -> WebError:
        cause, host = "{host} redirects to {target}.", self.url.host
        return WebError(
            code, Message("http.bad-redirect", cause, _REMEDY, host=host, target=target)
        )
