"""The state as people see it: meters for `websearch usage`, and lines for `websearch providers`."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping

from websearch import Meter
from websearch_state._calendar import reset_after, today
from websearch_state._gate import budget_spent, budget_unknown, limits_of
from websearch_state._rests import describe
from websearch_state._session import Session
from websearch_state._settings import Settings
from websearch_state._store import Count, StoreError, total

_PERIODS = {"monthly": "this month", "daily": "today"}
_PATIENCE_SECONDS = 2
_PATIENCE_ON_A_LOOP_SECONDS = 0.1


def _counts(session: Session, day: str) -> list[Count]:
    session.counters.flush()
    return session.store.counts(day[:7])


def _budgeted(settings: Settings) -> set[str]:
    return {*settings.monthly_budget, *settings.daily_budget}


async def meters(session: Session, settings: Settings) -> list[Meter]:
    day = today()
    try:
        counts = await session.access.needed(lambda: _counts(session, day), math.inf)
    except StoreError as error:
        return [Meter(provider="state", label="Attempts and budgets", note=str(error))]
    providers = _budgeted(settings) | {count.provider for count in counts}
    return [m for each in sorted(providers) for m in _meters_of(each, settings, counts, day)]


def _meters_of(provider: str, settings: Settings, counts: list[Count], day: str) -> Iterator[Meter]:
    limits = limits_of(settings, provider)
    for period, when in _PERIODS.items():
        attempts, failures = total(counts, provider, period, day)
        resets_at = reset_after(day, period)
        if (budget := getattr(limits, period)) is not None:
            yield Meter(
                provider=provider,
                label=f"{period.capitalize()} budget",
                used=attempts,
                limit=budget,
                resets_at=resets_at,
                note="Spent" if attempts >= budget else None,
            )
        yield Meter(
            provider=provider,
            label=f"Attempts {when}",
            used=attempts,
            unit="attempts",
            resets_at=resets_at,
            note=f"{failures:,} failed. A count of attempts, not a bill.",
        )


def notices(session: Session, settings: Settings, accounts: Mapping[str, str]) -> dict[str, str]:
    """Why a call to a provider would be refused or held up now."""
    day, budgeted = today(), _budgeted(settings)

    def read() -> list[Count]:
        started = time.monotonic()
        session.rests.update(session.store.rests(), started)
        return _counts(session, day) if budgeted else []

    lines = {}
    try:
        counts = _briefly(session, read)
    except StoreError as error:
        lines = {provider: budget_unknown(provider, error).message for provider in budgeted}
    else:
        for provider in budgeted:
            limits = limits_of(settings, provider)
            if period := limits.spent(counts, provider, day):
                lines[provider] = budget_spent(provider, period, limits, day).message
    resting = (session.rests.of(provider, account) for provider, account in accounts.items())
    return lines | {rest.provider: describe(rest) for rest in resting if rest}


def _briefly(session: Session, read: Callable[[], list[Count]]) -> list[Count]:
    patience: float = _PATIENCE_SECONDS
    with contextlib.suppress(RuntimeError):
        asyncio.get_running_loop()
        patience = _PATIENCE_ON_A_LOOP_SECONDS
    reading = session.access.start(read)
    try:
        return reading.result(patience)
    except TimeoutError:
        reading.cancel()
    if patience == _PATIENCE_SECONDS:
        raise session.access.too_slow()
    return []  # too short a wait to blame the store
