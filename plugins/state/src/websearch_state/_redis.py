"""The store in Redis or Valkey, for any number of machines."""

import json
import math
import time
from collections.abc import Sequence

from websearch import Cooldown
from websearch_state import _scripts as scripts
from websearch_state._redis_connection import Argument, Connection
from websearch_state._store import Budget, Count, WouldWaitError

_CACHE_INDEX = ("cache-order", "cache-sizes")
_COOLDOWNS = ("rests",)
_NO_ATTEMPTS = [0] * 31


class RedisStore:
    def __init__(self, url: str, origin: str) -> None:
        self._connection = Connection(url, origin)
        self._run = self._connection.run
        self.name = self._connection.name
        # Handed back with each reservation, so that a server that lost its data regains the count.
        self._attempts_seen: dict[tuple[str, str], list[int]] = {}

    def cached(self, key: str, *, wait: bool = True) -> bytes | None:
        if not wait:
            raise WouldWaitError
        value: bytes | None = self._run(scripts.CACHED, [f"cache:{key}"])
        return value

    def keep(self, key: str, value: bytes, seconds: float, max_bytes: int) -> None:
        keys = [*_CACHE_INDEX, f"cache:{key}"]
        self._evict(max_bytes, self._run(scripts.KEEP, keys, key, value, _milliseconds(seconds)))

    def forget(self, key: str) -> None:
        self._run(scripts.FORGET, [f"cache:{key}"])

    def clear_cache(self) -> int:
        return self._evict(-1, [])

    def _evict(self, max_bytes: int, oldest: Sequence[bytes]) -> int:
        """In parts, since the server serves nobody else during a script."""
        total = 0
        while True:
            keys = [*_CACHE_INDEX, *(f"cache:{key.decode()}" for key in oldest)]
            removed, oldest = self._run(scripts.EVICT, keys, max_bytes, *oldest)
            total += int(removed)
            if not oldest:
                return total

    def claim(self, key: str, seconds: float) -> bool:
        return bool(self._run(scripts.CLAIM, [f"claim:{key}"], _milliseconds(seconds)))

    def extend_claim(self, key: str, seconds: float) -> None:
        self._run(scripts.EXTEND_CLAIM, [f"claim:{key}"], _milliseconds(seconds))

    def reserve(self, day: str, budgets: Sequence[Budget]) -> tuple[Budget, str] | None:
        month, day_of_month = day.rsplit("-", 1)
        seen = self._attempts_seen
        known = [b._asdict() | {"seen": seen.get((b.holder, month), _NO_ATTEMPTS)} for b in budgets]
        number, period, counts = self._run(
            scripts.RESERVE, [f"attempts:{month}"], month, day_of_month, json.dumps(known)
        )
        for budget, days in zip(budgets, counts, strict=False):
            # Another thread may have noted a later reply meanwhile.
            name = budget.holder, month
            seen[name] = list(map(max, seen.get(name, _NO_ATTEMPTS), days))
        return (budgets[number - 1], period.decode()) if number else None

    def take_turn(self, name: str, seconds: float) -> float:
        return float(self._run(scripts.TAKE_TURN, ["turns"], name, seconds))

    def add_counts(self, counts: Sequence[Count]) -> None:
        keys: list[str] = []
        arguments: list[Argument] = []
        for day, holder, attempts, failures in counts:
            keys += _count_keys(day[:7])
            arguments += f"{day}:{holder}", attempts, failures
        self._run(scripts.ADD_COUNTS, keys, *arguments)

    def counts(self, month: str) -> list[Count]:
        return [
            Count(*_pair(name), attempts, failures)
            for name, attempts, failures in self._run(scripts.COUNTS, _count_keys(month))
        ]

    def begin_cooldown(self, cooldown: Cooldown) -> None:
        name, seconds = f"{cooldown.provider}:{cooldown.account}", cooldown.until - time.time()
        self._run(scripts.BEGIN_COOLDOWN, _COOLDOWNS, name, seconds, cooldown.code)

    def cooldowns(self, *, wait: bool = True) -> list[Cooldown]:
        if not wait:
            raise WouldWaitError
        rows = self._run(scripts.COOLDOWNS, _COOLDOWNS)
        named = ((*_pair(name), time.time() + float(left), code) for name, left, code in rows)
        return [Cooldown(provider=p, account=a, until=u, code=c.decode()) for p, a, u, c in named]

    def end_cooldowns(self, provider: str) -> int:
        return int(self._run(scripts.END_COOLDOWNS, _COOLDOWNS, provider))

    def is_volatile(self) -> bool:
        return self._connection.is_volatile()

    def close(self) -> None:
        self._connection.close()


def _count_keys(month: str) -> tuple[str, str]:
    return f"attempts:{month}", f"failures:{month}"


def _milliseconds(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def _pair(name: bytes) -> tuple[str, str]:
    first, _, second = name.decode().partition(":")
    return first, second
