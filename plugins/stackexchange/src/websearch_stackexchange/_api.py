"""A request to the API: its pace, its `backoff`, the day's quota and its refusals."""

import contextlib
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TypeVar

import httpx
from attrs import frozen

from websearch import Context, ErrorCode, Message, WebError
from websearch_stackexchange._settings import Settings

_SECONDS_APART = 0.04  # more than 30 a second leads to a ban
# It does not say when a spent quota returns, until it is asked again.
_SECONDS_WITHOUT_QUOTA = 3600
_WAIT = re.compile(r"available in (\d{1,6}) seconds")
_GET_A_KEY = Message(
    "stackexchange.get-key", 'Wait, or get a free key and run "websearch keys set stackexchange".'
)


@frozen(kw_only=True)
class Wrapper:
    """What every reply has beside its `items`."""

    has_more: bool | None = None
    backoff: float | None = None
    quota_remaining: int | None = None


W = TypeVar("W", bound=Wrapper)


def turn(context: Context[Settings]) -> contextlib.AbstractAsyncContextManager[None]:
    """Alone, so that a `backoff` is known before the next request leaves."""
    return context.turn(_SECONDS_APART, alone=True)


async def ask(
    method: str, params: Mapping[str, str | int], cls: type[W], context: Context[Settings]
) -> W:
    """Call it within a `turn`."""
    # `base_url` may be the whole address of a search.
    url = context.endpoint("/2.3/search/advanced").removesuffix("search/advanced") + method
    key = {"key": context.api_key} if context.api_key else {}
    response = await context.http.get(url, params={**params, **key})
    if not response.is_success:
        raise _refusal(response, context)
    reply = context.read(response, cls)
    context.back_off(_SECONDS_WITHOUT_QUOTA if reply.quota_remaining == 0 else reply.backoff or 0)
    return reply


def iso_time(seconds: int | None) -> str | None:
    if seconds:
        with contextlib.suppress(OverflowError, OSError, ValueError):
            return datetime.fromtimestamp(seconds, UTC).isoformat()
    return None


def _refusal(response: httpx.Response, context: Context[Settings]) -> WebError:
    """Whatever went wrong, the status is 400."""
    detail = context.error_field(response, "error_message")
    if context.error_field(response, "error_name") != "throttle_violation":
        return context.error(response, detail=detail)
    wait = _WAIT.search(detail or "")
    return context.error(
        response,
        code=ErrorCode.PROVIDER_RATE_LIMITED,
        detail=detail,
        remedy=None if context.api_key else _GET_A_KEY,
        retry_after=wait and wait[1],
    )
