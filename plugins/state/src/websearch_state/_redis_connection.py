"""Running a script on one Redis server or on a cluster, and saying what is wrong with it."""

import functools
import hashlib
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from websearch import Message
from websearch_state import _scripts as scripts
from websearch_state._calendar import today
from websearch_state._store import StoreError, unknown_version

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError:
    if not TYPE_CHECKING:
        redis = None

Argument = str | bytes | float
_TIMEOUT_SECONDS = 3
_PREFIX = "websearch:"
# The braces put all keys in one slot, as a script needs them on a sharded server.
_SHARDED_PREFIX = "{websearch}:"


class _Target(NamedTuple):
    client: Any
    prefix: str

    def run(self, script: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        declared = [self.prefix + key for key in ("version", *keys)]
        try:
            return self.client.evalsha(_digest(script), len(declared), *declared, *arguments)
        except redis.exceptions.NoScriptError:
            return self.client.eval(script, len(declared), *declared, *arguments)


class Connection:
    def __init__(self, url: str, origin: str) -> None:
        parts = urlsplit(url)
        address = parts.netloc.rpartition("@")[2] or parts.path
        self.name: str = Message("state.redis", "Redis at {address}", address=address)
        self._url, self._origin = url, origin
        self._target: _Target | None = None

    def run(self, script: str, keys: Sequence[str], *arguments: Argument) -> Any:
        """`keys` are without their prefix. Raises `StoreError`."""
        if redis is None:
            cause = "{origin} needs the redis package."
            remedy = "Install websearch-state with its redis extra, or run: pip install redis."
            raise StoreError(Message("state.no-redis", cause, remedy, origin=self._origin))
        try:
            if self._target is None:
                self._target = _Target(redis.Redis.from_url(self._url, **_options()), _PREFIX)
            target = self._target
            try:
                return target.run(script, keys, arguments)
            except redis.exceptions.ClusterCrossSlotError:  # refused before anything ran
                self._target = self._sharded(target.client)
                return self._target.run(script, keys, arguments)
        # An unknown or malformed option in the URL is a TypeError or a ValueError.
        except (
            redis.RedisError,
            redis.exceptions.RedisClusterException,
            OSError,
            TypeError,
            ValueError,
        ) as error:
            raise self._store_error(error) from None

    def is_volatile(self) -> bool:
        """False if the server does not say. Hosted ones often forbid the question."""
        if self._target is None:
            return False
        ask = self._target.client.config_get
        try:
            return bool(ask("appendonly") == {"appendonly": "no"} and ask("save") == {"save": ""})
        except (redis.RedisError, redis.exceptions.RedisClusterException, OSError):
            return False

    def _sharded(self, client: Any) -> _Target:
        """A proxy in front of shards has slots too, but does the routing itself."""
        if client.info("cluster").get("cluster_enabled"):
            client = redis.RedisCluster.from_url(
                self._url, require_full_coverage=False, **_options()
            )
        target = _Target(client, _SHARDED_PREFIX)
        # An earlier release declared no keys, so a single shard let it count under plain names.
        for key in (f"{name}:{today()[:7]}" for name in ("attempts", "failures")):
            if earlier := client.hgetall(_PREFIX + key):
                target.run(scripts.RAISE_COUNTS, [key], [*itertools.chain(*earlier.items())])
        return target

    def _store_error(self, error: Exception) -> StoreError:
        detail = str(error).partition(" script: ")[0].rstrip(".")
        if detail.startswith(scripts.VERSION_REFUSAL):
            return unknown_version(self.name, detail.removeprefix(scripts.VERSION_REFUSAL)[:20])
        if isinstance(error, redis.AuthenticationError):
            said = "state.login", "{name} refused the login.", "Check the password in {origin}."
        elif isinstance(error, redis.ConnectionError | redis.TimeoutError | OSError):
            remedy = "Start it, or mend {origin}."
            said = "state.unreachable", "{name} cannot be reached: {detail}.", remedy
        else:
            remedy = "Check the server and {origin}."
            said = "state.server-failed", "{name} cannot be used: {detail}.", remedy
        return StoreError(Message(*said, name=self.name, detail=detail, origin=self._origin))

    def close(self) -> None:
        if self._target is None:
            return
        client = self._target.client
        is_cluster = isinstance(client, redis.RedisCluster)
        for each in [n.redis_connection for n in client.get_nodes()] if is_cluster else [client]:
            if each is not None:
                each.connection_pool.disconnect(inuse_connections=False)


def _options() -> dict[str, Any]:
    return {
        "socket_timeout": _TIMEOUT_SECONDS,
        "socket_connect_timeout": _TIMEOUT_SECONDS,
        "retry": Retry(NoBackoff(), 0),  # a script that is sent twice would count twice
    }


@functools.cache
def _digest(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
