"""httpcore2's debug log prints reply headers, which can echo a key."""

import logging
from contextvars import ContextVar

from websearch._secrets import hide

current_secrets: ContextVar[tuple[str, ...]] = ContextVar("websearch_secrets", default=())


def _hide_secrets(record: logging.LogRecord) -> bool:
    if secrets := current_secrets.get():
        record.msg, record.args = hide(record.getMessage(), secrets), None
    return True


def hide_secrets_in_httpcore_logs() -> None:
    for part in ("connection", "http11", "proxy", "socks"):
        logging.getLogger(f"httpcore2.{part}").addFilter(_hide_secrets)
