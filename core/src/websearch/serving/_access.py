"""Who may call: the holder of a token, or without tokens a program on this machine."""

import base64
import contextlib
import os
import re
import secrets
from collections.abc import Iterator, Mapping

from websearch import ErrorCode, WebError
from websearch.serving._listening import is_loopback
from websearch.serving._tokens import Tokens

# As ASGI servers give them: names in lower case, and values decoded as Latin-1.
Headers = Mapping[str, str]
_HOST_AND_PORT = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d{1,5})?")


class RefusalError(WebError):
    """An error with the HTTP `status` and `headers` of its reply."""

    def __init__(
        self, status: int, code: str, cause: str, remedy: str, headers: Headers | None = None
    ) -> None:
        super().__init__(code, cause, remedy=remedy)
        self.status, self.headers = status, dict(headers or {})


def identify(headers: Headers, tokens: Tokens, *, needs_token: bool = True) -> str | None:
    """Check a request, and return its token's name, if any. Header names must be lower case."""
    check_origin(headers)
    try:
        tokens.read()
    except WebError as error:  # its message has a path, and this caller is a stranger so far
        remedy = 'Its owner can run "websearch tokens list".'
        raise RefusalError(503, error.code, "The server cannot read its tokens.", remedy) from None
    if not tokens.required:
        check_host(headers, 'To serve other names, run "websearch tokens add NAME".')
        return None
    if not needs_token or has_token(headers, tokens.nameless):
        return None
    for token in _offered(headers):
        if name := tokens.name_of(token):
            return name
    raise RefusalError(
        401,
        ErrorCode.UNAUTHORIZED,
        "The token is missing, wrong or withdrawn.",
        "Send it as Authorization: Bearer TOKEN. "
        'The owner of this server makes one with "websearch tokens add NAME".',
        {"WWW-Authenticate": "Bearer"},
    )


def check_host(headers: Headers, remedy: str = "") -> None:
    """Refuse a Host header that is not loopback, which stops DNS rebinding."""
    if not _names_this_machine(headers.get("host", "")):
        cause = "This server answers only to localhost and loopback addresses."
        raise RefusalError(421, ErrorCode.FORBIDDEN, cause, remedy)


def check_origin(headers: Headers, *, has_pages: bool = False) -> None:
    """Refuse web pages that are not on this machine, or with `has_pages` not on this server."""
    origin = headers.get("origin")
    if origin is None:
        # An image or a link on another site makes such a GET. A link may lead to a page.
        is_allowed = has_pages or headers.get("sec-fetch-site") != "cross-site"
    elif has_pages:
        is_allowed = origin == f"http://{headers.get('host')}"
    else:
        is_allowed = _names_this_machine(origin.partition("://")[2])
    if not is_allowed:
        cause = "Web pages of other sites may not call this server."
        raise RefusalError(403, ErrorCode.FORBIDDEN, cause, "Call it from a program.")


def has_token(headers: Headers, token: str) -> bool:
    """Whether the request carries this token. An empty token never matches."""
    wanted = os.fsencode(token)
    return bool(token) and any(secrets.compare_digest(each, wanted) for each in _offered(headers))


def _names_this_machine(host_and_port: str) -> bool:
    """On any port, so that a server works through an SSH tunnel."""
    match = _HOST_AND_PORT.fullmatch(host_and_port)
    return match is not None and is_loopback(match[1] or match[2])


def _offered(headers: Headers) -> Iterator[bytes]:
    yield headers.get("x-api-key", "").encode("latin-1").strip()
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield value.encode("latin-1").strip()
    elif scheme.lower() == "basic":  # from a host that takes only a URL: http://name:TOKEN@...
        with contextlib.suppress(ValueError):
            yield base64.b64decode(value).partition(b":")[2].strip()
