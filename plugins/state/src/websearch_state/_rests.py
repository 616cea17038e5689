"""Leaving a provider alone for as long as it asked."""

import asyncio
import contextlib
import functools
import math
import time
from datetime import UTC, datetime
from typing import Any

from websearch import Call, Context, WebError
from websearch_state._access import Access
from websearch_state._flights import Flights
from websearch_state._store import Rest, StoreError, WouldWaitError

# A request is worth sending only with this long left to answer it.
ANSWER_SECONDS = 0.25
_CAUSES = {"WEB_PROVIDER_RATE_LIMITED": "a rate limit", "WEB_PROVIDER_QUOTA": "a spent quota"}
_FRESH_SECONDS = 0.1
_LONGEST_SECONDS = 32 * 86_400


def describe(rest: Rest) -> str:
    ends = datetime.fromtimestamp(math.ceil(rest.until), UTC)
    return (
        f"{rest.provider} is resting after {_CAUSES.get(rest.code, 'a refusal')} until "
        f'{ends:%Y-%m-%d %H:%M:%S} UTC. Wait, or run "websearch resume {rest.provider}".'
    )


class Rests:
    """Holds a recent copy of the store's rests, so that most calls need not ask for them."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._shared: list[Rest] = []
        # Begun here and perhaps not in that copy, each with the time when the store took it.
        self._own: dict[Rest, float] = {}
        self._read_at = -math.inf
        self._problem: str | None = None
        self._readings: Flights[None] = Flights()

    def of(self, provider: str, account: str) -> Rest | None:
        now = time.time()
        found = [
            rest
            for rest in (*self._shared, *self._own)
            if rest.provider == provider and rest.account == account and rest.until > now
        ]
        return max(found) if found else None

    def update(self, shared: list[Rest], read_at: float) -> None:
        """`read_at` is when the reading began, on the monotonic clock."""
        if read_at >= self._read_at:
            self._shared, self._read_at, self._problem = shared, read_at, None
            now, own = time.time(), self._own.copy()
            self._own = {r: at for r, at in own.items() if at >= read_at and r.until > now}

    async def wait_out(self, call: Call, context: Context[Any], problems: list[str]) -> None:
        """Returns once the provider may be asked. Raises if that is past the deadline."""
        while True:
            if time.monotonic() - self._read_at > _FRESH_SECONDS:
                await self._refresh(context.time_left())
            if self._problem:
                problems.append(self._problem)
            if not (self._shared or self._own) or not (
                rest := self.of(call.provider, call.account)
            ):
                return
            wait = rest.until - time.time()
            if wait + ANSWER_SECONDS > context.time_left():
                raise WebError(rest.code, describe(rest), retry_after=wait)
            await asyncio.sleep(wait)

    async def _refresh(self, time_left: float) -> None:
        started = time.monotonic()
        with contextlib.suppress(WouldWaitError):
            return self.update(self._access.store.rests(wait=False), started)
        return await self._readings.share("rests", lambda: self._read(time_left))

    async def _read(self, time_left: float) -> None:
        started = time.monotonic()
        try:
            self.update(await self._access.optional(self._access.store.rests, time_left), started)
        except StoreError as error:
            self._read_at, self._problem = started, str(error)

    async def note(self, call: Call, error: WebError, time_left: float) -> None:
        """Begin a rest if the error is a limit or a quota with a stated end."""
        if error.code not in _CAUSES or not (error.retry_after or 0) > 0:
            return
        until = time.time() + min(error.retry_after or 0, _LONGEST_SECONDS)
        rest = Rest(call.provider, call.account, until, error.code)
        self._own[rest] = math.inf
        with contextlib.suppress(StoreError):  # it still holds in this process
            share = functools.partial(self._access.store.begin_rest, rest)
            await self._access.optional(share, time_left)
            self._own[rest] = time.monotonic()
