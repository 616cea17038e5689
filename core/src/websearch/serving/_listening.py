"""Where a server listens, and which names mean this machine."""

import contextlib
import errno
import ipaddress
import socket

from websearch import ErrorCode, WebError
from websearch.serving._tokens import Tokens


def is_loopback(host: str) -> bool:
    """No name is looked up, as its answer could change."""
    with contextlib.suppress(ValueError):
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


def listen(host: str, port: int, tokens: Tokens | None = None) -> socket.socket:
    """Open a listening socket. Any address but loopback needs a token."""
    host = host.strip("[]")
    host = "127.0.0.1" if host.lower() == "localhost" else host
    if not (tokens and (tokens.read() or tokens.nameless)) and not is_loopback(host):
        cause = f"Other machines could reach --host {host!r} and spend your keys."
        remedy = 'Run "websearch tokens add NAME" first.'
        if tokens and tokens.variable:
            remedy += f" Or set {tokens.variable} to a long random text, which clients then send."
        raise WebError(ErrorCode.INVALID_CONFIG, cause, remedy=remedy)
    if port not in range(65536):
        raise WebError(ErrorCode.INVALID_REQUEST, f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the second is for a name that cannot be encoded
        cause = f"Port {port} cannot be used on {host!r}: {getattr(error, 'strerror', error)}."
        is_taken = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
        remedy = "Give another --port, or 0 for a free one." if is_taken else "Give another --host."
        raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy) from None
    # Connections inherit it. Otherwise each body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
