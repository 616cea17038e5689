"""Running the app until a signal, and then until its calls have ended."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Iterator

import uvicorn

from websearch import AsyncClient, WebError
from websearch.serving import Tokens, url_of
from websearch_server._app import make_app
from websearch_server._capacity import Capacity
from websearch_server._gateway import Gateway
from websearch_server._monitoring import LOGGER, Monitor

# Proxies and clients drop an idle connection sooner, so none is closed just as they reuse it.
_KEEP_ALIVE_SECONDS = 120
# A search and then its pages, each with the longest limits.timeout.
_SHUTDOWN_SECONDS = 250


def serve(
    listener: socket.socket, tokens: Tokens, *, max_concurrent: int, log_queries: bool
) -> None:
    client, capacity = AsyncClient(), Capacity(max_concurrent)
    gateway = Gateway(client, tokens, capacity, Monitor(capacity, log_queries=log_queries))
    config = uvicorn.Config(
        make_app(gateway),
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    LOGGER.addHandler(logging.StreamHandler())
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    # uvicorn raises the signal again once it has stopped. Dying of it would skip exit handlers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    lines = [*_introduction(client, tokens), f"Serving at {url_of(listener)}"]
    print(*lines, sep="\n", file=sys.stderr, flush=True)
    gc.freeze()  # or each full collection would go through all modules, while all callers wait
    uvicorn.Server(config).run(sockets=[listener])


def _introduction(client: AsyncClient, tokens: Tokens) -> Iterator[str]:
    """It also imports the providers, which would otherwise hold up the first callers."""
    try:
        yield from (f"warning: {warning}" for warning in client.warnings())
    except WebError as error:
        yield f"warning: {error}"
    else:
        for kind in ("search", "fetch"):
            try:
                yield f"{kind.capitalize()}: {', '.join(client.selection(kind).providers)}"
            except WebError as error:
                yield f"warning: {error}"
    if names := tokens.read():
        yield f"Tokens: {len(names)}"
    elif tokens.required:
        yield f'warning: {tokens.path} lets nobody in. Run "websearch tokens add NAME".'
    else:
        yield "Tokens: none, so any program on this machine may call"
