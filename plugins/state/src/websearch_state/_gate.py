"""Letting a request out: after any rest, in its turn, within its budgets, and counted."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator

from websearch import Call, Context, FetchResult, Proceed, SearchResult, WebError
from websearch_state._access import Access
from websearch_state._calendar import reset_after, today
from websearch_state._counters import Counters
from websearch_state._rests import ANSWER_SECONDS, Rests
from websearch_state._settings import Settings
from websearch_state._store import Limits, StoreError, Verdict

# Two requests that leave a second apart can arrive a little closer.
_SPACING_MARGIN = 1.05


class NoTurnError(WebError):
    """The pace left no turn before this caller's deadline. A more patient one may get one."""


def limits_of(settings: Settings, provider: str) -> Limits:
    pace = settings.requests_per_second.get(provider)
    return Limits(
        settings.monthly_budget.get(provider),
        settings.daily_budget.get(provider),
        _SPACING_MARGIN / pace if pace else 0,
    )


def budget_spent(provider: str, period: str, limits: Limits, day: str) -> WebError:
    reset = reset_after(day, period)
    message = (
        f"The {period} budget of {provider} is spent (limit {getattr(limits, period)}). It resets "
        f"on {reset:%Y-%m-%d} at 00:00 UTC. Wait, or raise state.{period}_budget.{provider}."
    )
    return WebError("WEB_BUDGET_EXCEEDED", message, retry_after=reset.timestamp() - time.time())


def budget_unknown(provider: str, cause: StoreError) -> WebError:
    message = f"{provider} is refused, because its budget cannot be checked. {cause}"
    return WebError("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", message)


def _no_turn(provider: str) -> NoTurnError:
    message = (
        f"{provider} was not asked: its pace leaves no turn before the deadline. "
        f"Make fewer calls at once, or raise state.requests_per_second.{provider}."
    )
    return NoTurnError("WEB_PROVIDER_RATE_LIMITED", message)


class _Line:
    """This process's callers of one provider. Only the first asks the store for a turn."""

    def __init__(self) -> None:
        self.head = asyncio.Lock()
        self.length = 0


class Gate:
    """What goes wrong with the store without stopping a call is added to its `problems`."""

    def __init__(self, access: Access, counters: Counters, rests: Rests) -> None:
        self._access = access
        self._counters = counters
        self._rests = rests
        self._lines: dict[tuple[asyncio.AbstractEventLoop, str], _Line] = {}
        self._last_turns: dict[str, float] = {}

    async def send(
        self, call: Call, context: Context[Settings], proceed: Proceed, problems: list[str]
    ) -> SearchResult | FetchResult:
        limits = limits_of(context.settings, call.provider)
        if limits.interval:
            async with self._first_in_line(call.provider, limits.interval, context.time_left()):
                await self._take_turn(call, context, limits, problems)
        elif limits.budgeted:
            await self._take_turn(call, context, limits, problems)
        else:
            await self._rests.wait_out(call, context, problems)
            self._counters.add(call.provider, attempts=1)
            if self._counters.problem:
                problems.append(self._counters.problem)
        try:
            return await proceed(call)
        except WebError as error:
            self._counters.add(call.provider, failures=1)
            await self._rests.note(call, error, context.time_left())
            raise
        except asyncio.CancelledError:
            if not context.time_left():  # a caller that gives up is no failure of the provider
                self._counters.add(call.provider, failures=1)
            raise

    @contextlib.asynccontextmanager
    async def _first_in_line(
        self, provider: str, interval: float, time_left: float
    ) -> AsyncIterator[None]:
        name = asyncio.get_running_loop(), provider
        line = self._lines.setdefault(name, _Line())
        patience = max(time_left - ANSWER_SECONDS, 0)
        if line.length * interval > patience:
            raise _no_turn(provider)
        line.length += 1
        try:
            try:
                async with asyncio.timeout(patience):
                    await line.head.acquire()
            except TimeoutError:
                raise _no_turn(provider) from None
            try:
                yield
            finally:
                line.head.release()
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[name]

    async def _take_turn(
        self, call: Call, context: Context[Settings], limits: Limits, problems: list[str]
    ) -> None:
        """A turn is taken when it has come, never ahead, so a cancelled call leaves no gap."""
        provider = call.provider
        while True:
            await self._rests.wait_out(call, context, problems)
            day = today()
            verdict = await self._admit(provider, day, limits, context.time_left(), problems)
            if verdict.spent:
                raise budget_spent(provider, verdict.spent, limits, day)
            if not verdict.wait:
                self._last_turns[provider] = time.monotonic()
                return
            if verdict.wait + ANSWER_SECONDS > context.time_left():
                raise _no_turn(provider)
            await asyncio.sleep(verdict.wait)

    async def _admit(
        self, provider: str, day: str, limits: Limits, time_left: float, problems: list[str]
    ) -> Verdict:
        def admit() -> Verdict:
            self._counters.flush()  # calls from before the budget was set count too
            return self._access.store.admit(provider, day, limits)

        ask = self._access.needed if limits.budgeted else self._access.optional
        try:
            return await ask(admit, time_left)
        except StoreError as error:
            if limits.budgeted:
                raise budget_unknown(provider, error) from None
            problems.append(str(error))
        # Without the store, this process at least keeps the pace by itself.
        wait = self._last_turns.get(provider, -math.inf) + limits.interval - time.monotonic()
        if wait <= 0:
            self._counters.add(provider, attempts=1)
        return Verdict(wait=max(wait, 0))
