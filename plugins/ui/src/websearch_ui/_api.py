"""The page's requests, each answered through the core's public API."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, Literal, TypeVar

import cattrs
from attrs import frozen
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from websearch import AsyncClient, ErrorCode, WebError, to_json
from websearch.tools import Tools
from websearch_ui._calls import while_wanted
from websearch_ui._guard import refusal
from websearch_ui._json import page_json
from websearch_ui._markdown import formatted
from websearch_ui._saving import Draft, save_draft
from websearch_ui._state import read_state

T = TypeVar("T")


@frozen
class _Test:
    provider: str
    kind: Literal["search", "fetch"]


@frozen
class _Resume:
    provider: str


@frozen
class _Trial:
    tool: Literal["web_search", "web_fetch"]
    arguments: dict[str, Any]


class _Api:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        # After a save that could not be written, the client makes no calls until one succeeds.
        self._paused = False
        # Each call that has ended may have changed the usage figures.
        self._calls = 0

    async def _state(self) -> dict[str, Any]:
        state = await asyncio.to_thread(read_state, self._client)
        return state | {"paused": self._paused, "calls": self._calls}

    async def _timed(self, request: Request, call: Coroutine[Any, Any, T]) -> tuple[T, float]:
        started = time.monotonic()
        try:
            return await while_wanted(request, call), time.monotonic() - started
        finally:
            self._calls += 1

    async def state(self, request: Request) -> Response:
        return _reply(await self._state())

    async def save(self, request: Request) -> Response:
        outcome = await asyncio.to_thread(save_draft, self._client, await _body(request, Draft))
        if outcome.error and outcome.error.code == ErrorCode.CONFIG_SAVE_FAILED:
            self._paused = True
        elif outcome.settings_saved or outcome.keys_saved:
            self._paused = False
        return _reply(to_json(outcome) | {"error": outcome.error, "state": await self._state()})

    async def test(self, request: Request) -> Response:
        wanted = await _body(request, _Test)
        call = self._client.test(wanted.provider, kind=wanted.kind)
        result, seconds = await self._timed(request, call)
        return _reply({"result": result, "seconds": seconds})

    async def trial(self, request: Request) -> Response:
        wanted = await _body(request, _Trial)
        # An answer from the cache would hide a key that no longer works.
        call = Tools(self._client, cache=False).call(wanted.tool, wanted.arguments)
        reply, seconds = await self._timed(request, call)
        shown = {"text": reply.text, "result": reply.result, "error": reply.error}
        trees = await asyncio.to_thread(formatted, reply.result)
        return _reply(shown | {"formatted": trees, "seconds": seconds})

    async def resume(self, request: Request) -> Response:
        wanted = await _body(request, _Resume)
        return _reply({"ended": await asyncio.to_thread(self._client.resume, wanted.provider)})

    async def usage(self, request: Request) -> Response:
        return _reply({"meters": await self._client.usage()})


def _reply(content: object) -> Response:
    return Response(page_json(content), media_type="application/json")


async def _body(request: Request, shape: type[T]) -> T:
    try:
        return cattrs.structure(await request.json(), shape)
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise HTTPException(400) from None


async def _failed_call(request: Request, error: Exception) -> Response:
    return _reply({"error": error})


async def _bad_request(request: Request, error: Exception) -> Response:
    return refusal(400, "The request is not one that the page sends. Reload the page.")


async def _hung_up(request: Request, error: Exception) -> Response:
    return Response(status_code=204)


def api(client: AsyncClient) -> Starlette:
    """A `WebError` is an answer like any other: status 200, with `error`."""
    handlers = _Api(client)
    routes = [
        Route("/state", handlers.state),
        Route("/usage", handlers.usage),
        Route("/save", handlers.save, methods=["POST"]),
        Route("/test", handlers.test, methods=["POST"]),
        Route("/resume", handlers.resume, methods=["POST"]),
        Route("/try", handlers.trial, methods=["POST"]),
    ]
    return Starlette(
        routes=routes,
        exception_handlers={WebError: _failed_call, ClientDisconnect: _hung_up, 400: _bad_request},
    )
