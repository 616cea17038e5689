"""Serving the page on loopback."""

import asyncio
import contextlib
import mimetypes
import secrets
import socket
import sys
import threading
import webbrowser

import uvicorn
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from websearch import AsyncClient
from websearch.serving import listen, url_of
from websearch_ui._api import api
from websearch_ui._guard import guarded


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn would wait for a call that is running, and then log it as a crash."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        for request in self.server_state.tasks:
            request.cancel()
        await super().shutdown(sockets)


def _cancellable(app: ASGIApp) -> ASGIApp:
    async def run(scope: Scope, receive: Receive, send: Send) -> None:
        with contextlib.suppress(asyncio.CancelledError):
            await app(scope, receive, send)

    return run


def _one_time_link(target: str) -> Route:
    """For the browser's command line, which other users of the machine can read."""
    targets = iter([target])

    async def redirect(_: Request) -> RedirectResponse:
        return RedirectResponse(next(targets, "/"))

    return Route(f"/open/{secrets.token_urlsafe(24)}", redirect)


class PageServer:
    """Listens from the moment it is made, so `url` can be opened before `run` starts."""

    def __init__(self, client: AsyncClient, port: int = 0) -> None:
        # The Windows registry may call these plain text, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        self._client = client
        self._socket = listen("127.0.0.1", port)
        token = secrets.token_urlsafe(24)
        # A fragment is never sent, so the token stays out of logs and Referer headers.
        self.url = f"{url_of(self._socket)}/#token={token}"
        link = _one_time_link(self.url)
        self.one_time_url = url_of(self._socket) + link.path
        files = StaticFiles(packages=[("websearch_ui", "static")], html=True)
        app = Router([Mount("/api", guarded(api(client), token)), link, Mount("/", files)])
        self._server = _Server(
            uvicorn.Config(
                _cancellable(guarded(app)),
                lifespan="off",
                ws="none",
                log_level="warning",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=2,
            )
        )

    async def run(self) -> None:
        async with self._client:
            await self._server.serve([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def serve(port: int, *, open_browser: bool) -> None:
    server = PageServer(AsyncClient(), port)
    with contextlib.suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        print("The settings page is at this address. Press Ctrl-C to stop.", file=sys.stderr)
        if open_browser:
            # A text-mode browser does not return until it is closed.
            threading.Thread(
                target=webbrowser.open, args=[server.one_time_url], daemon=True
            ).start()
        asyncio.run(server.run())
