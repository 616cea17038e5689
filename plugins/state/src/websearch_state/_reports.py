"""The state as people see it: meters for `websearch usage`, and lines for `websearch providers`."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from websearch import Message, Meter
from websearch_state._budgets import (
    budget_of,
    budget_spent,
    budget_unknown,
    budgeted_callers,
    budgeted_providers,
)
from websearch_state._calendar import reset_after, today
from websearch_state._session import Session
from websearch_state._settings import Settings
from websearch_state._store import PERIODS, Count, StoreError, first_spent, total

_BUDGETS = {
    "monthly": Message("state.monthly-budget", "Monthly budget"),
    "daily": Message("state.daily-budget", "Daily budget"),
}
_ATTEMPTS = {
    "monthly": Message("state.monthly-attempts", "Attempts this month"),
    "daily": Message("state.daily-attempts", "Attempts today"),
}
_ALL = Message("state.all", "Attempts and budgets")
_FAILED = "{count} failed. A count of attempts, not a bill."
_TIMEOUT_SECONDS = 2
_TIMEOUT_ON_EVENT_LOOP_SECONDS = 0.1


class _Reading(NamedTuple):
    """`risk` says why the budgets may not hold."""

    counts: list[Count]
    risk: Message | None = None


def _has_budgets(settings: Settings) -> bool:
    return bool(budgeted_providers(settings) or _has_caller_budgets(settings))


def _has_caller_budgets(settings: Settings) -> bool:
    return bool(settings.caller_monthly_budget or settings.caller_daily_budget)


def _read(session: Session, settings: Settings, day: str) -> _Reading:
    session.counters.flush_all()
    counts = session.store.counts(day[:7])
    if not (_has_budgets(settings) and session.store.is_volatile()):
        return _Reading(counts)
    cause = "{name} keeps nothing on disk, so spent budgets can reopen when it restarts."
    remedy = "Start it with --appendonly yes."
    return _Reading(counts, Message("state.volatile", cause, remedy, name=session.store.name))


async def meters(session: Session, settings: Settings) -> list[Meter]:
    day = today()
    try:
        counts, risk = await session.access.needed(lambda: _read(session, settings, day), math.inf)
    except StoreError as error:
        return [Meter(provider="state", label=_ALL, error=str(error))]
    holders = budgeted_providers(settings) | budgeted_callers(settings)
    holders |= {count.holder for count in counts}
    providers_first = sorted(holders, key=lambda holder: (not holder[:1].isalnum(), holder))
    found = [m for each in providers_first for m in _meters_of(each, settings, counts, day)]
    return [*found, Meter(provider="state", label=_ALL, note=risk)] if risk else found


def _meters_of(holder: str, settings: Settings, counts: list[Count], day: str) -> Iterator[Meter]:
    budget = budget_of(settings, holder)
    for period in PERIODS:
        attempts, failures = total(counts, holder, period, day)
        resets_at = reset_after(day, period)
        if (limit := getattr(budget, period)) is not None:
            yield Meter(
                provider=holder,
                label=_BUDGETS[period],
                used=attempts,
                limit=limit,
                resets_at=resets_at,
                note=Message("state.spent", "Spent") if attempts >= limit else None,
            )
        yield Meter(
            provider=holder,
            label=_ATTEMPTS[period],
            used=attempts,
            unit="attempts",
            resets_at=resets_at,
            note=Message("state.failed", _FAILED, count=f"{failures:,}"),
        )


def notices(session: Session, settings: Settings, accounts: Mapping[str, str]) -> dict[str, str]:
    """Why a call to a provider would be refused or held up now, or its budget might not hold."""
    day, budgeted = today(), budgeted_providers(settings)

    def read() -> _Reading:
        started = time.monotonic()
        session.cooldowns.update(session.store.cooldowns(), started)
        return _read(session, settings, day) if _has_budgets(settings) else _Reading([])

    lines: dict[str, str] = {}
    try:
        counts, risk = _read_with_timeout(session, read)
    except StoreError as error:
        lines = {provider: budget_unknown(provider, error).message for provider in budgeted}
    else:
        if risk:  # a token's budget has no row, so it is noted at the providers that were used
            used = {count.holder for count in counts if _has_caller_budgets(settings)}
            lines = dict.fromkeys((budgeted | used) & accounts.keys(), risk)
        for provider in budgeted:
            if spent := first_spent([budget_of(settings, provider)], counts, day):
                lines[provider] = budget_spent(*spent, day).message
    held = (c for c in session.cooldowns.known if accounts.get(c.provider) == c.account)
    return lines | {each.provider: each.describe() for each in held if each.until > time.time()}


def _read_with_timeout(session: Session, read: Callable[[], _Reading]) -> _Reading:
    timeout: float = _TIMEOUT_SECONDS
    with contextlib.suppress(RuntimeError):
        asyncio.get_running_loop()
        timeout = _TIMEOUT_ON_EVENT_LOOP_SECONDS
    reading = session.access.start(read)
    try:
        return reading.result(timeout)
    except TimeoutError:
        reading.cancel()
    if timeout == _TIMEOUT_SECONDS:
        raise session.access.timeout_error()
    return _Reading([])  # the wait was too short to say that the store has failed
