"""What is shared between processes, and the interface of the two places that can hold it."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from websearch import Cooldown, Message

FORMAT_VERSION = 1
# Of cache keys that hold the core's notes, which are not counted as results.
NOTE_PREFIX = "note-"
PERIODS = ("monthly", "daily")


class StoreError(Exception):
    """Its `Message` names the store, the cause and the remedy, and holds no password."""


class WouldWaitError(Exception):
    """A read with `wait=False` cannot be answered at once."""


class Count(NamedTuple):
    """`day` is a UTC date, such as 2026-03-31. `holder` is a provider's id, or @ and a caller."""

    day: str
    holder: str
    attempts: int
    failures: int


def total(month: Sequence[Count], holder: str, period: str, day: str) -> tuple[int, int]:
    """Attempts and failures."""
    days = [c for c in month if c.holder == holder and (period == "monthly" or c.day == day)]
    return sum(c.attempts for c in days), sum(c.failures for c in days)


class Budget(NamedTuple):
    """The attempts that a provider or a caller may make. None is no limit."""

    holder: str
    monthly: int | None
    daily: int | None

    @property
    def is_set(self) -> bool:
        return self.monthly is not None or self.daily is not None


def first_spent(
    budgets: Sequence[Budget], month: Sequence[Count], day: str
) -> tuple[Budget, str] | None:
    """A spent budget and its period. If both periods are spent, the one that resets later."""
    for budget, period in itertools.product(budgets, PERIODS):
        limit = getattr(budget, period)
        if limit is not None and total(month, budget.holder, period, day)[0] >= limit:
            return budget, period
    return None


class Store(Protocol):
    """Each method is atomic across processes, is safe from any thread, and raises `StoreError`.

    They block, for a few seconds at most. With `wait=False` they do not.
    """

    @property
    def name(self) -> str: ...

    def cached(self, key: str, *, wait: bool = True) -> bytes | None: ...

    def keep(self, key: str, value: bytes, seconds: float, max_bytes: int) -> None:
        """Store an entry, then drop the oldest until all fit in `max_bytes`."""

    def forget(self, key: str) -> None: ...

    def clear_cache(self) -> int:
        """Returns how many results there were."""

    def claim(self, key: str, seconds: float) -> bool:
        """Say that this answer is being fetched. False if someone else has said so."""

    def extend_claim(self, key: str, seconds: float) -> None:
        """Make a claim end `seconds` from now. 0 gives it up."""

    def reserve(self, day: str, budgets: Sequence[Budget]) -> tuple[Budget, str] | None:
        """Count one request against each budget, unless one is spent. Then it is `first_spent`."""

    def take_turn(self, name: str, seconds: float) -> float:
        """Take a turn if the last one is `seconds` old. Otherwise give the time to wait."""

    def add_counts(self, counts: Sequence[Count]) -> None: ...

    def counts(self, month: str) -> list[Count]:
        """The days of a month, such as 2026-03."""

    def begin_cooldown(self, cooldown: Cooldown) -> None:
        """A longer cooldown of the same account stays."""

    def cooldowns(self, *, wait: bool = True) -> list[Cooldown]:
        """Those in force."""

    def end_cooldowns(self, provider: str) -> int:
        """Returns how many were in force."""

    def is_volatile(self) -> bool:
        """Whether it is a server that says it keeps nothing on disk. Ask after another use."""

    def close(self) -> None:
        """A later use opens it again."""


def unknown_version(name: str, version: object) -> StoreError:
    cause = (
        "{name} has format version {found}, but this websearch-state reads version {known}, "
        "so it was left untouched."
    )
    values = {"name": name, "found": version, "known": FORMAT_VERSION}
    return StoreError(Message("state.version", cause, "Upgrade websearch-state.", **values))
