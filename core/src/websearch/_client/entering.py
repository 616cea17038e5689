"""What a call goes by from start to end: one reading of the settings, and one selection."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from attrs import evolve

from websearch._call import checking as check
from websearch._call.job import Job
from websearch._call.observing import observing
from websearch._client.state import ClientState
from websearch._client.warnings import settings_warnings
from websearch._errors import ErrorCode, WebError
from websearch._selection.rules import Selection
from websearch._settings.schema import MAX_RESULTS
from websearch._values import FetchResult, Kind, Request, Result, SearchResult

R = TypeVar("R", SearchResult, FetchResult)
# The blocking client begins a call in its caller's thread, and hands it to the event loop here.
BEGUN: ContextVar["Entry | None"] = ContextVar("websearch_begun", default=None)


class Entry:
    """One call, from its arguments to its result. Arguments past a limit add to `warnings`."""

    def __init__(self, state: ClientState) -> None:
        self.state, self.snapshot = state, state.current()
        self.limits = self.snapshot.stored.config.limits
        self.warnings = list(settings_warnings(self.snapshot))
        self._selections: dict[Kind, Selection] = {}
        self._jobs: list[Job] = []
        self._listeners: list[Callable[[Result], None]] = []

    def select(
        self, kind: Kind, provider: str | None = None, request: Request | None = None
    ) -> Selection:
        if kind not in self._selections:
            self._selections[kind] = self.state.select(self.snapshot, kind, provider, request)
        return self._selections[kind]

    def job(self, kind: Kind, provider: str | None, seconds: float, *, cache: bool) -> Job:
        selection = self.select(kind, provider)  # its imports do not count as time
        job = Job(
            snapshot=self.snapshot,
            running=self.state.running,
            kind=kind,
            selection=selection,
            deadline=time.monotonic() + seconds,
            cache=cache,
        )
        self._jobs.append(job)
        return job

    @contextlib.contextmanager
    def observed(self, kind: Kind, subject: object) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            self._listeners = [
                stack.enter_context(observing(self.snapshot, middleware, kind, subject))
                for middleware in self.snapshot.catalog.middleware
                if middleware.observe
            ]
            try:
                yield
            except WebError as error:
                error.attempts = tuple(each for job in self._jobs for each in job.attempts)
                raise

    def finish(self, result: R) -> R:
        said = [*self.warnings, *self._jobs[0].selection_warnings(), *result.warnings]
        attempts = tuple(each for job in self._jobs for each in job.attempts)
        result = evolve(result, warnings=dict.fromkeys(said), attempts=attempts)
        for listener in self._listeners:
            listener(result)
        return result

    def max_results(self, asked: object) -> int:
        """The default is no ceiling, but a limit that the user saved is."""
        if asked is None:
            return self.limits.max_results
        is_saved = self.snapshot.stored.table("limits", ()).as_written("max_results")
        limit = self.limits.max_results if is_saved else MAX_RESULTS
        return self._within("max_results", check.check_count("max_results", asked, 1), limit)

    def max_chars(self, asked: object, usual: int | None = None) -> int:
        limit = self.limits.max_fetch_chars
        if asked is None:
            return min(usual or limit, limit)
        count = check.check_count("max_chars", asked, 1)
        return self._within("max_chars", count, limit, "max_fetch_chars")

    def seconds(self, asked: object) -> float:
        limit = self.limits.timeout
        return (
            limit if asked is None else self._within("timeout", check.check_seconds(asked), limit)
        )

    def _within(self, name: str, value: check.N, limit: check.N, setting: str = "") -> check.N:
        if value > limit:
            allowed = f"the most that limits.{setting or name} allows"
            self.warnings.append(f"{name} was lowered to {limit:g}, {allowed}.")
        return min(value, limit)


def enter(state: ClientState) -> Entry:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        cause, remedy = "AsyncClient needs asyncio.", "Under trio, call a Client in trio.to_thread."
        raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy) from None
    if begun := BEGUN.get():
        BEGUN.set(None)  # a call that a plugin makes within this one is another
    return begun or Entry(state)
