"""The way of a request: who is calling, the limits, the work, the reply and its record."""

import asyncio
import contextlib
import json
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from urllib.parse import quote

from attrs import frozen
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from websearch import AsyncClient, ErrorCode, WebError
from websearch.serving import RefusalError, Tokens, identify
from websearch_server._capacity import Capacity
from websearch_server._dialect import Dialect, Endpoint
from websearch_server._failures import headers_of, status_of
from websearch_server._monitoring import LOGGER, Monitor, Record
from websearch_server._service import Service

Work = Callable[[Request, Record], Awaitable[Response]]
MAX_BODY_BYTES = 512_000
_BODY_SECONDS = 10
_HUNG_UP = 499  # as nginx logs it


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Starlette's own fails on half a surrogate pair, which a page may hold."""
    return Response(json.dumps(data, separators=(",", ":")), status, headers, "application/json")


@frozen
class Gateway:
    client: AsyncClient
    tokens: Tokens
    capacity: Capacity
    monitor: Monitor

    async def respond(
        self, request: Request, route: str, dialect: Dialect, work: Work, *, needs_token: bool
    ) -> Response:
        """Every request passes here once."""
        record = Record(route=route, address=request.client and request.client.host)
        try:
            headers = await _with_key(request, dialect) if needs_token else request.headers
            record.caller = identify(headers, self.tokens, needs_token=needs_token)
            response = await work(request, record)
        except ClientDisconnect:
            record.error, response = "cancelled", Response(status_code=_HUNG_UP)
        except Exception as problem:
            error = problem if isinstance(problem, WebError) else _logged_bug(problem)
            record.error, status = error.code, status_of(error)
            record.messages.append(error.message)
            status = dialect.statuses.get(status, status)
            response = json_response(dialect.error(error), status, headers_of(error))
        self.monitor.report(record, response.status_code)
        return response

    async def call(self, endpoint: Endpoint, request: Request, record: Record) -> Response:
        with self.capacity.reserve(1, record.caller), self.client.refusing_when_busy():
            asked = endpoint.read(request.scope["query_string"], await _body(request))
            async with _while_connected(request):
                data = await endpoint.answer(asked, Service(self.client, self.capacity, record))
        return json_response(data)


async def _with_key(request: Request, dialect: Dialect) -> Mapping[str, str]:
    """The headers. If they have no token, the one in the body is added."""
    headers = request.headers
    if dialect.key is None or "authorization" in headers or "x-api-key" in headers:
        return headers
    request.state.body = await _body(request)
    key = dialect.key(request.state.body) or ""
    return {**headers, "x-api-key": quote(key.strip())}  # a header holds only Latin-1


async def _body(request: Request) -> bytes:
    if hasattr(request.state, "body"):
        return bytes(request.state.body)
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except TimeoutError:
        cause = f"The body did not arrive within {_BODY_SECONDS} s."
        raise RefusalError(408, ErrorCode.INVALID_REQUEST, cause, "Send it again.") from None
    return bytes(body)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        cause = f"The body is larger than {MAX_BODY_BYTES:,} bytes."
        raise RefusalError(413, ErrorCode.INVALID_REQUEST, cause, "Send less in one request.")


@contextlib.asynccontextmanager
async def _while_connected(request: Request) -> AsyncIterator[None]:
    """Cancels the block if the caller hangs up. After the body, that is all that can arrive."""

    async def watch() -> None:
        await request.receive()
        scope.reschedule(0)

    try:
        async with asyncio.timeout(None) as scope:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if scope.expired():
            raise ClientDisconnect from None
        raise


def _logged_bug(error: Exception) -> WebError:
    """Without the exception's message, which may hold a query."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    LOGGER.error("%s", json.dumps({"bug": type(error).__name__, "traceback": frames}))
    remedy = "Its log has the traceback."
    return WebError(ErrorCode.SERVER_ERROR, "The server has a bug.", remedy=remedy)
