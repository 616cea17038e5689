"""One client's use of one store, and the way of a call through it: cache, gate, provider."""

import functools
import os
import time
import weakref
from pathlib import Path

from attrs import evolve

from websearch import Call, Context, Message, Proceed
from websearch_state._access import Access, open_store
from websearch_state._cache import Cache, lifetime
from websearch_state._counters import Counters
from websearch_state._entries import Result
from websearch_state._gate import Gate
from websearch_state._settings import Settings
from websearch_state._sharing import Cooldowns, Sharing

_sessions: "weakref.WeakSet[Session]" = weakref.WeakSet()


class Session:
    def __init__(self, url: str | None, origin: str, folder: Path | None) -> None:
        self.store = open_store(url, origin, folder)
        self.access = Access(self.store)
        self.counters = Counters(self.store)
        self.cooldowns = Cooldowns(self.access)
        self._gate = Gate(self.access, self.counters, self.cooldowns)
        self._cache = Cache(self.access)
        _sessions.add(self)

    async def serve(self, call: Call, context: Context[Settings], proceed: Proceed) -> Result:
        problems: list[str] = []
        send = functools.partial(self._gate.send, context, proceed)
        if lifetime(context.settings, call):
            result = await self._cache.answer(call, context, send, problems)
        else:
            result = await send(call, problems)
        if not problems:
            return result
        cause = "This call ran uncached, without the shared state. {reason}"
        warning = Message("state.uncached", cause, reason=problems[0])
        return evolve(result, warnings=(*result.warnings, warning))

    def sharing(self, context: Context[Settings]) -> Sharing:
        return Sharing(self.access, self.cooldowns, context)

    def resume(self, provider: str) -> bool:
        ended, started = self.store.end_cooldowns(provider), time.monotonic()
        self.cooldowns.update(self.store.cooldowns(), started)
        return bool(ended)

    async def aclose(self) -> None:
        await self.access.finish(self._close)

    def _close(self) -> None:
        self.counters.close()
        self.store.close()


def _after_fork() -> None:
    for session in _sessions:
        session.access.after_fork()
        session.counters.start_empty()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
