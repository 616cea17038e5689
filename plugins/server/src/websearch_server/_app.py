"""The routes."""

import contextlib
import functools
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from websearch import ErrorCode, WebError
from websearch.serving import RefusalError
from websearch_server._dialect import Dialect
from websearch_server._dialects import (
    firecrawl,
    jina,
    native,
    openwebui,
    perplexity,
    searxng,
    tavily,
)
from websearch_server._gateway import Gateway, Work, json_response
from websearch_server._monitoring import Record
from websearch_server._openapi import document

_DIALECTS = [
    each.DIALECT for each in (native, firecrawl, jina, openwebui, perplexity, searxng, tavily)
]


def _paths_of(dialect: Dialect) -> list[str]:
    return [path for endpoint in dialect.endpoints for path in endpoint.paths]


def _dialect_at(path: str) -> Dialect:
    """The one that has a route in the same top folder."""
    top = path.split("/")[:2]
    found = (d for d in _DIALECTS if any(each.split("/")[:2] == top for each in _paths_of(d)))
    return next(found, native.DIALECT)


def make_app(gateway: Gateway) -> Starlette:
    def route(
        path: str,
        methods: list[str],
        work: Work,
        dialect: Dialect = native.DIALECT,
        *,
        needs_token: bool = True,
    ) -> Route:
        async def respond(request: Request) -> Response:
            return await gateway.respond(request, path, dialect, work, needs_token=needs_token)

        return Route(path, respond, methods=methods)

    async def health(request: Request, record: Record) -> Response:
        try:
            gateway.client.config()
        except WebError as error:
            remedy = 'The owner can run "websearch providers".'
            raise WebError(error.code, "The settings have a mistake.", remedy=remedy) from None
        return json_response({"status": "ok"})

    async def metrics(request: Request, record: Record) -> Response:
        reader = record.caller or ""
        text = gateway.monitor.metrics(reader, all_names=gateway.tokens.is_for_metrics(reader))
        return Response(text, media_type="text/plain; version=0.0.4")

    async def openapi(request: Request, record: Record) -> Response:
        return json_response(document())

    async def no_route(request: Request, problem: Exception) -> Response:
        async def refuse(request: Request, record: Record) -> Response:
            assert isinstance(problem, HTTPException)
            status = 400 if path.startswith(dialect.not_offered) else problem.status_code
            if allow := (problem.headers or {}).get("Allow"):
                cause, remedy = f"{problem.detail}.", f"Use {allow}."
            else:
                offered = paths if dialect is native.DIALECT else _paths_of(dialect)
                cause = "This websearch server does not offer that route."
                remedy = f"It offers: {', '.join(offered)}."
            raise RefusalError(status, ErrorCode.INVALID_REQUEST, cause, remedy, problem.headers)

        path = request.scope["path"]
        dialect = _dialect_at(path)
        return await gateway.respond(request, "", dialect, refuse, needs_token=False)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with gateway.client:
            yield

    routes = [
        route(
            path,
            ["GET", "POST"] if endpoint.form else ["POST"],
            functools.partial(gateway.call, endpoint),
            dialect,
        )
        for dialect in _DIALECTS
        for endpoint in dialect.endpoints
        for path in endpoint.paths
    ]
    routes += [
        route("/health", ["GET"], health, needs_token=False),
        route("/openapi.json", ["GET"], openapi, needs_token=False),
        route("/metrics", ["GET"], metrics),
    ]
    paths = [each.path for each in routes]
    app = Starlette(routes=routes, exception_handlers={HTTPException: no_route}, lifespan=lifespan)
    app.router.redirect_slashes = False  # behind a TLS proxy it would send callers to plain HTTP
    return app
