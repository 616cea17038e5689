"""What all attempts of one search or fetch share."""

import time
from contextvars import ContextVar

from attrs import define, field

from websearch._call.running import RunningCalls
from websearch._context.snapshot import Snapshot
from websearch._errors import WebError
from websearch._plugins.declarations import Component
from websearch._selection.rules import Selection
from websearch._values import Attempt, Kind, Result, SearchResult

ALLOWED: ContextVar[frozenset[str] | None] = ContextVar("websearch_allowed", default=None)


@define(kw_only=True, eq=False, repr=False)
class Job:
    """`reader` would fetch a search's pages. `proxy` replaces the providers' own setting."""

    snapshot: Snapshot
    running: RunningCalls
    kind: Kind
    selection: Selection
    deadline: float
    cache: bool
    reader: str | None = None
    proxy: str | None = None
    continues: bool = False
    attempts: list[Attempt] = field(factory=list)

    def component(self, provider: str) -> Component:
        component = self.snapshot.catalog.find(self.kind, provider)
        assert component is not None, "only for a provider that was selected"
        return component

    def selection_warnings(self) -> tuple[str, ...]:
        """They are about the usual choice, so not for a call that a claim answered."""
        is_claimed = {each.selected_by for each in self.attempts} == {"claim"}
        return () if is_claimed else self.selection.warnings

    def record(self, provider: str, started: float, outcome: Result | WebError) -> None:
        if isinstance(outcome, WebError):
            ending, message = outcome.code, outcome.message
        else:
            ending, message = "empty" if is_empty(outcome) else "ok", None
        seconds = round(time.monotonic() - started, 3)
        self.attempts.append(
            Attempt(
                provider=provider,
                outcome=ending,
                message=message,
                seconds=seconds,
                selected_by=self.selection.rule,
            )
        )


def is_empty(result: Result) -> bool:
    if isinstance(result, SearchResult):
        return not result.sources and not result.content
    return (not result.content or result.content.isspace()) and (result.status_code or 200) < 300
