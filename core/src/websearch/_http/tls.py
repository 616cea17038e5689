"""The trusted certificates, loaded once for the process."""

import functools
import ssl
from collections.abc import Mapping

import certifi

from websearch._errors import WebError


def tls_context(env: Mapping[str, str]) -> ssl.SSLContext:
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
