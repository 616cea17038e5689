"""The store in Redis or Valkey, for any number of machines."""

import functools
import hashlib
import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from websearch_state import _scripts as scripts
from websearch_state._store import (
    Count,
    Limits,
    Rest,
    StoreError,
    Verdict,
    WouldWaitError,
    unknown_version,
)

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError:
    if not TYPE_CHECKING:
        redis = None

_TIMEOUT_SECONDS = 3


class RedisStore:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.name = f"Redis at {parts.netloc.rpartition('@')[2] or parts.path}"
        self._url = url
        # Handed back with each reservation, so that a server that lost its data regains the count.
        self._attempts_seen: dict[tuple[str, str], list[int]] = {}
        self._pool: redis.ConnectionPool | None = None

    @functools.cached_property
    def _client(self) -> "redis.Redis":
        self._pool = redis.ConnectionPool.from_url(
            self._url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),  # a script that is sent twice would count twice
        )
        return redis.Redis(connection_pool=self._pool)

    def _run(self, script: str, *arguments: str | bytes | float, wait: bool = True) -> Any:
        if not wait:
            raise WouldWaitError
        if redis is None:
            raise StoreError(
                "state.url needs the redis package. Install websearch-state with its redis "
                "extra, or run: pip install redis."
            )
        try:
            send: Any = self._client.execute_command
            try:
                return send("EVALSHA", _digest(script), 0, *arguments)
            except redis.exceptions.NoScriptError:
                return send("EVAL", script, 0, *arguments)
        # An unknown or malformed option in the URL is a TypeError or a ValueError.
        except (redis.RedisError, OSError, TypeError, ValueError) as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> StoreError:
        said = str(error).partition(" script: ")[0].rstrip(".")
        if said.startswith(scripts.VERSION_REFUSAL):
            return unknown_version(self.name, said.removeprefix(scripts.VERSION_REFUSAL)[:20])
        if isinstance(error, redis.AuthenticationError):
            return StoreError(f"{self.name} refused the login. Check the password in state.url.")
        if isinstance(error, redis.ConnectionError | redis.TimeoutError | OSError):
            return StoreError(
                f"{self.name} cannot be reached: {said}. Start it, or mend state.url."
            )
        return StoreError(f"{self.name} cannot be used: {said}. Check the server and state.url.")

    def cached(self, key: str, *, wait: bool = True) -> bytes | None:
        value: bytes | None = self._run(scripts.CACHED, key, wait=wait)
        return value

    def keep(self, key: str, value: bytes, seconds: float, max_bytes: int) -> None:
        self._run(scripts.KEEP, key, value, _milliseconds(seconds), max_bytes)

    def clear_cache(self) -> int:
        total, left = 0, 1
        while left:  # in parts, since the server serves nobody else during a script
            removed, left = self._run(scripts.CLEAR_SOME)
            total += removed
        return total

    def claim(self, key: str, seconds: float) -> bool:
        return bool(self._run(scripts.CLAIM, key, _milliseconds(seconds)))

    def extend_claim(self, key: str, seconds: float) -> None:
        self._run(scripts.EXTEND_CLAIM, key, _milliseconds(seconds))

    def admit(self, provider: str, day: str, limits: Limits) -> Verdict:
        month, day_of_month = day.rsplit("-", 1)
        budgets = ("" if calls is None else calls for calls in (limits.monthly, limits.daily))
        seen = self._attempts_seen.get((provider, month), [0] * 31)
        spent, wait, days = self._run(
            scripts.ADMIT, provider, month, day_of_month, *budgets, limits.interval, *seen
        )
        # Another thread may have noted a later reply meanwhile.
        seen = self._attempts_seen.get((provider, month), seen)
        self._attempts_seen[provider, month] = list(map(max, seen, days))
        return Verdict(spent.decode(), float(wait))

    def add_counts(self, counts: Sequence[Count]) -> None:
        self._run(scripts.ADD_COUNTS, *(part for count in counts for part in count))

    def counts(self, month: str) -> list[Count]:
        return [
            Count(*_pair(name), attempts, failures)
            for name, attempts, failures in self._run(scripts.COUNTS, month)
        ]

    def begin_rest(self, rest: Rest) -> None:
        name = f"{rest.provider}:{rest.account}"
        self._run(scripts.BEGIN_REST, name, rest.until - time.time(), rest.code)

    def rests(self, *, wait: bool = True) -> list[Rest]:
        return [
            Rest(*_pair(name), time.time() + float(seconds_left), code.decode())
            for name, seconds_left, code in self._run(scripts.RESTS, wait=wait)
        ]

    def end_rests(self, provider: str) -> int:
        return int(self._run(scripts.END_RESTS, provider))

    def close(self) -> None:
        if self._pool is not None:
            self._pool.disconnect(inuse_connections=False)


@functools.cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()


def _milliseconds(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def _pair(name: bytes) -> tuple[str, str]:
    first, _, second = name.decode().partition(":")
    return first, second
