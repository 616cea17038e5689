"""What is shared between processes, and the interface of the two places that can hold it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

FORMAT_VERSION = 1
PERIODS = ("monthly", "daily")


class StoreError(Exception):
    """The message names the store, the cause and the remedy, and holds no password."""


class WouldWaitError(Exception):
    """A read with `wait=False` cannot be answered at once."""


class Count(NamedTuple):
    """`day` is a UTC date, such as 2026-03-31."""

    day: str
    provider: str
    attempts: int
    failures: int


def total(month: Sequence[Count], provider: str, period: str, day: str) -> tuple[int, int]:
    """Attempts and failures."""
    days = [c for c in month if c.provider == provider and (period == "monthly" or c.day == day)]
    return sum(c.attempts for c in days), sum(c.failures for c in days)


class Rest(NamedTuple):
    """A refusal of one account at one provider, in force `until` a Unix time."""

    provider: str
    account: str
    until: float
    code: str


class Limits(NamedTuple):
    """A provider's budgets, and the seconds between two of its requests."""

    monthly: int | None
    daily: int | None
    interval: float

    @property
    def budgeted(self) -> bool:
        return self.monthly is not None or self.daily is not None

    def spent(self, month: Sequence[Count], provider: str, day: str) -> str | None:
        """Which budget is spent. If both are, the one that resets later."""
        for period in PERIODS:
            budget = getattr(self, period)
            if budget is not None and total(month, provider, period, day)[0] >= budget:
                return period
        return None


class Verdict(NamedTuple):
    """The budget that is `spent`, or the seconds to `wait` for a turn. With neither, go ahead."""

    spent: str = ""
    wait: float = 0


class Store(Protocol):
    """Each method is atomic across processes, is safe from any thread, and raises `StoreError`.

    They block, for a few seconds at most. With `wait=False` they do not.
    """

    @property
    def name(self) -> str: ...

    def cached(self, key: str, *, wait: bool = True) -> bytes | None: ...

    def keep(self, key: str, value: bytes, seconds: float, max_bytes: int) -> None:
        """Store an entry, then drop the oldest until all fit in `max_bytes`."""

    def clear_cache(self) -> int:
        """Returns how many entries there were."""

    def claim(self, key: str, seconds: float) -> bool:
        """Say that this answer is being fetched. False if someone else has said so."""

    def extend_claim(self, key: str, seconds: float) -> None:
        """Make a claim end `seconds` from now. 0 gives it up."""

    def admit(self, provider: str, day: str, limits: Limits) -> Verdict:
        """If the limits allow a request now, count it as an attempt and take the turn."""

    def add_counts(self, counts: Sequence[Count]) -> None: ...

    def counts(self, month: str) -> list[Count]:
        """The days of a month, such as 2026-03."""

    def begin_rest(self, rest: Rest) -> None:
        """A longer rest of the same account stays."""

    def rests(self, *, wait: bool = True) -> list[Rest]:
        """Those in force."""

    def end_rests(self, provider: str) -> int:
        """Returns how many were in force."""

    def close(self) -> None:
        """A later use opens it again."""


def unknown_version(name: str, version: object) -> StoreError:
    return StoreError(
        f"{name} has format version {version}, but this websearch-state reads version "
        f"{FORMAT_VERSION}, so it was left untouched. Upgrade websearch-state."
    )
