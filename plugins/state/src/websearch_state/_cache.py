"""Answering from the cache, or having one caller among all processes ask the provider."""

import asyncio
import contextlib
import functools
import time
from collections.abc import Awaitable, Callable, Iterator

from attrs import evolve

from websearch import Call, Context, ErrorCode, FetchRequest, FetchResult, WebError, WorkQueue
from websearch_state._access import Access
from websearch_state._entries import (
    Entry,
    Result,
    can_be_revalidated,
    decode,
    encode,
    is_cacheable,
    key_of,
    seconds_kept,
)
from websearch_state._flights import Flights
from websearch_state._settings import Settings
from websearch_state._store import StoreError, WouldWaitError

Send = Callable[[Call, list[str]], Awaitable[Result]]
_Outcome = tuple[Result | WebError, list[str], Context[Settings], Call]
# A refusal that may not hold for another caller of the same request.
_BUDGET_CODES = (ErrorCode.BUDGET_EXCEEDED, ErrorCode.PROVIDER_CONFIGURED_UNAVAILABLE)
_DEADLINE_MARGIN_SECONDS = 0.5
# Short and renewed, so that a process that is killed holds up the others only briefly.
_CLAIM_SECONDS = 3
_POLL_SECONDS = 0.05
# Many larger hits at once would hold up the event loop.
_INLINE_BYTES = 200_000
_LARGE_ENTRIES = WorkQueue("cached pages", at_once=1)


def lifetime(settings: Settings, call: Call) -> float:
    """0 if nothing of this kind is kept."""
    if call.local or not settings.cache_bytes:
        return 0
    return settings.search_cache_seconds if call.kind == "search" else settings.page_cache_seconds


def _was_for_another_focus(result: Result, first: Call, call: Call) -> bool:
    """A page that may not be stored may also be just the part that was read for one question."""
    if not isinstance(result, FetchResult) or result.freshness.storable or not result.truncated:
        return False
    return getattr(first.request, "focus", "") != getattr(call.request, "focus", "")


def _ran_out_of_time(error: WebError, context: Context[Settings]) -> bool:
    return error.message.includes("pace.no-turn") or (
        error.code == ErrorCode.TIMEOUT and context.time_left() < 1
    )


class Cache:
    """A store that fails is no reason to fail a call. The cause is added to its `problems`."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._store = access.store
        self._flights: Flights[_Outcome] = Flights()

    async def answer(
        self, call: Call, context: Context[Settings], send: Send, problems: list[str]
    ) -> Result:
        page = call.request if isinstance(call.request, FetchRequest) else None
        if page and page.previous:  # the answer may be the caller's own copy, which is for no other
            return await send(call, problems)
        key, entry = key_of(call, shared=context.settings.share_cache), None
        if call.cache:
            try:
                entry = await self._look_up(key, call, context)
            except StoreError as error:
                problems.append(str(error))
        if entry and entry.serves(call, lifetime(context.settings, call)):
            return entry.result
        if entry and page and can_be_revalidated(entry.result):
            assert isinstance(entry.result, FetchResult)
            call = evolve(call, request=evolve(page, previous=entry.result))
        if page and not page.store:
            return await send(call, problems)
        if not call.cache or (page and page.on_redirect):  # its refusal must not reach others
            return await self._ask(key, call, context, send, problems)

        async def fill() -> _Outcome:
            try:
                outcome: Result | WebError = await self._fill(key, call, context, send, problems)
            except WebError as error:
                outcome = error
            return outcome, problems, context, call

        while True:
            outcome, problems[:], starter, first = await self._flights.share(key, fill)
            if not isinstance(outcome, WebError):
                if _was_for_another_focus(outcome, first, call):
                    return await send(call, problems)
                return outcome
            if outcome.code in _BUDGET_CODES and first.caller != call.caller:
                continue
            # The shared request had the first caller's deadline. This caller's may be later.
            has_more_time = context.time_left() > starter.time_left() + _DEADLINE_MARGIN_SECONDS
            if not (has_more_time and _ran_out_of_time(outcome, starter)):
                raise outcome

    async def _look_up(self, key: str, call: Call, context: Context[Settings]) -> Entry | None:
        try:
            value = self._store.cached(key, wait=False)  # far quicker than the way to a thread
        except WouldWaitError:
            read = functools.partial(self._store.cached, key)
            value = await self._access.optional(read, context.time_left())
        if value is None or len(value) <= _INLINE_BYTES:
            return decode(value, call)
        async with _LARGE_ENTRIES.turn(len(value)):
            return await _LARGE_ENTRIES.in_thread(lambda _: decode(value, call))

    async def _fill(
        self, key: str, call: Call, context: Context[Settings], send: Send, problems: list[str]
    ) -> Result:
        with contextlib.ExitStack() as claim:
            try:
                if not problems and (found := await self._wait_or_claim(key, call, context, claim)):
                    return found
            except StoreError as error:
                problems.append(str(error))
            return await self._ask(key, call, context, send, problems)

    async def _wait_or_claim(
        self, key: str, call: Call, context: Context[Settings], claim: contextlib.ExitStack
    ) -> Result | None:
        """Wait for another process that is fetching the same. None if this one must ask."""
        take = functools.partial(self._store.claim, key, _CLAIM_SECONDS)
        wait_until = time.monotonic() + context.time_left() / 2
        while True:
            if claimed := await self._access.optional(take, context.time_left()):
                claim.enter_context(self._holding_claim(key))
            entry = await self._look_up(key, call, context)
            if entry and entry.serves(call, lifetime(context.settings, call)):
                return entry.result
            if claimed or time.monotonic() > wait_until:
                return None
            await asyncio.sleep(_POLL_SECONDS)

    @contextlib.contextmanager
    def _holding_claim(self, key: str) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def renew() -> None:
            nonlocal timer
            self._access.start(lambda: self._store.extend_claim(key, _CLAIM_SECONDS))
            timer = loop.call_later(_CLAIM_SECONDS / 3, renew)

        timer = loop.call_later(_CLAIM_SECONDS / 3, renew)
        try:
            yield
        finally:
            timer.cancel()
            self._access.start(lambda: self._store.extend_claim(key, 0))

    async def _ask(
        self, key: str, call: Call, context: Context[Settings], send: Send, problems: list[str]
    ) -> Result:
        result, max_bytes = await send(call, problems), context.settings.cache_bytes

        def keep() -> None:
            if is_cacheable(result) and len(value := encode(result)) <= max_bytes:
                seconds = seconds_kept(result, lifetime(context.settings, call))
                self._store.keep(key, value, seconds, max_bytes)
            elif self._store.cached(key) is not None:  # it must not outlive a newer answer
                self._store.forget(key)

        try:
            await self._access.optional(keep, context.time_left())
        except StoreError as error:
            problems.append(str(error))
        return result
