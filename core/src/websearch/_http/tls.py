"""The trusted certificates, loaded once for the process."""

import contextlib
import functools
import ssl
import threading
from collections.abc import Mapping

import certifi

from websearch._errors import WebError

_loading: list[threading.Thread] = []


def tls_context(env: Mapping[str, str]) -> ssl.SSLContext:
    for thread in _loading:
        thread.join()
    return _context_for(env)


def load_ahead(env: Mapping[str, str]) -> None:
    """OpenSSL reads the certificates without the GIL, so a command does it beside its imports."""

    def load() -> None:
        with contextlib.suppress(WebError):  # the call that needs them raises it again
            _context_for(env)

    thread = threading.Thread(target=load, name="websearch-certificates")
    thread.start()
    _loading[:] = [thread]


def _context_for(env: Mapping[str, str]) -> ssl.SSLContext:
    return _context(env.get("SSL_CERT_FILE") or None, env.get("SSL_CERT_DIR") or None)


@functools.cache
def _context(ca_file: str | None, ca_folder: str | None) -> ssl.SSLContext:
    try:
        if ca_file:
            return ssl.create_default_context(cafile=ca_file)
        return ssl.create_default_context(
            cafile=None if ca_folder else certifi.where(), capath=ca_folder
        )
    except OSError as error:
        message = f"SSL_CERT_FILE ({ca_file}) cannot be read: {error}. Correct or unset it."
        raise WebError("WEB_INVALID_CONFIG", message) from None
