"""What happens along an order of providers: a claim, then first, failover or merge."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Iterable, Sequence
from typing import TypeVar, cast

from attrs import evolve

from websearch._call.attempt import attempt
from websearch._call.job import ALLOWED, Job, is_empty
from websearch._call.merging import fuse
from websearch._call.rendering import attempt_and_render
from websearch._call.supervision import timed_out
from websearch._context.failures import reworded
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, joined
from websearch._selection.claims import claimants, is_private
from websearch._selection.rules import Selection
from websearch._values import FetchResult, Request, Result, SearchRequest, SearchResult

T = TypeVar("T")
_MAX_SHARE_SECONDS = 15
# After these errors no other provider may be asked.
_FINAL = (
    ErrorCode.ABORTED,
    ErrorCode.BLOCKED_URL,
    ErrorCode.CONFIG_SAVE_FAILED,
    ErrorCode.SERVER_BUSY,
)


async def serve(job: Job, request: Request) -> Result:
    if (claim := _claim(job, request)) is None:
        return await _along_order(job, request)
    (claimant,) = claim.selection.providers
    if is_private(request):
        return await attempt(claim, claimant, request, job.deadline)
    outcome = await _outcome(attempt(claim, claimant, request, _turn_deadline(job.deadline)))
    if isinstance(outcome, WebError):
        if outcome.code in _FINAL:
            raise outcome
        notes = [failure_note(outcome)]
    elif is_empty(outcome):
        notes = [Message("claim.empty", "{id} found nothing.", id=claimant), *outcome.warnings]
    else:
        return outcome
    try:
        result = await _along_order(job, request)
    except WebError as error:
        raise reworded(error, joined([*notes, error.message]), error.provider) from None
    instead = Message("claim.passed", "So {id} was asked.", id=result.provider)
    return evolve(result, warnings=(joined([*notes, instead]), *result.warnings))


def _claim(job: Job, request: Request) -> Job | None:
    """The same job for the provider that claims this request. They share their `attempts`."""
    if job.selection.is_named or job.selection.rule == "claim":
        return None
    usual, allowed = job.selection.providers[0], ALLOWED.get()
    for claimant in claimants(job.snapshot, request, usual):
        if allowed is None or claimant.id in allowed:
            selection = Selection(providers=(claimant.id,), rule="claim")
            proxy = job.snapshot.proxy_of(job.component(usual))
            return evolve(job, selection=selection, proxy=proxy)
    return None


async def _along_order(job: Job, request: Request) -> Result:
    providers = job.selection.providers
    if len(providers) == 1:
        return await attempt_and_render(job, providers[0], request, job.deadline)
    if job.selection.strategy == "merge" and isinstance(request, SearchRequest):
        return await _merge(job, request)
    return await _failover(job, request)


def _turn_deadline(deadline: float) -> float:
    """A provider's deadline when others come after it: half of the time that is left."""
    now = time.monotonic()
    return now + min((deadline - now) / 2, _MAX_SHARE_SECONDS)


async def _failover(job: Job, request: Request) -> Result:
    failures: list[WebError] = []
    notes: list[str] = []
    result: Result | None = None
    for provider in job.selection.providers:
        is_last = provider == job.selection.providers[-1]
        deadline = job.deadline if is_last else _turn_deadline(job.deadline)
        outcome = await _outcome(attempt_and_render(job, provider, request, deadline))
        if isinstance(outcome, WebError):
            if outcome.code in _FINAL:
                raise outcome
            failures.append(outcome)
            notes.append(failure_note(outcome))
        elif isinstance(outcome, FetchResult) and is_empty(outcome) and not is_last:
            notes.append(Message("failover.empty", "{id} returned an empty page.", id=provider))
        else:
            result = outcome
        if result is not None or time.monotonic() >= job.deadline:
            break
    if result is None:
        raise all_failed(failures or [timed_out(provider, 0)])
    return evolve(result, warnings=(*notes, *result.warnings))


async def _merge(job: Job, request: SearchRequest) -> SearchResult:
    providers = job.selection.providers
    started, patience = time.monotonic(), _turn_deadline(job.deadline)
    async with concurrently(attempt(job, p, request, job.deadline) for p in providers) as tasks:
        pending = set(tasks)
        while pending and not any(map(_has_found_something, tasks)):
            _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        if pending:
            await asyncio.wait(pending, timeout=max(patience - time.monotonic(), 0))
    results: dict[str, SearchResult] = {}
    failures: list[WebError] = []
    for provider, task in zip(providers, tasks, strict=True):
        if task.cancelled():
            failures.append(timed_out(provider, time.monotonic() - started))
            failures[-1].provider = provider
            job.record(provider, started, failures[-1])
        elif isinstance(outcome := task.result(), WebError):
            failures.append(outcome)
        else:
            results[provider] = cast("SearchResult", outcome)
    if failures and all(map(is_empty, results.values())):
        raise all_failed(failures)
    fused = fuse(results, request.max_results)
    return evolve(fused, warnings=(*map(failure_note, failures), *fused.warnings))


def _has_found_something(task: "asyncio.Task[Result | WebError]") -> bool:
    return task.done() and not isinstance(found := task.result(), WebError) and not is_empty(found)


async def _outcome(work: Awaitable[T]) -> T | WebError:
    try:
        return await work
    except WebError as error:
        return error


@contextlib.asynccontextmanager
async def concurrently(
    works: Iterable[Awaitable[T]],
) -> AsyncIterator[list["asyncio.Task[T | WebError]"]]:
    """Start them all. Whatever still runs when the block ends is cancelled."""
    tasks = [asyncio.create_task(_outcome(work)) for work in works]
    try:
        await asyncio.sleep(0)  # once started, each can be cancelled without a warning
        yield tasks
    finally:
        if running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running)


async def outcomes(works: Iterable[Awaitable[T]]) -> list[T | WebError]:
    async with concurrently(works) as tasks:
        return [await task for task in tasks]


def failure_note(error: WebError) -> str:
    note = "{id} failed ({code}): {reason}"
    return Message("failover.failed", note, id=error.provider, code=error.code, reason=error)


def all_failed(failures: Sequence[WebError]) -> WebError:
    """The last failure's code, with every distinct message."""
    last = failures[-1]
    message = joined(failure.message for failure in failures)
    return WebError(last.code, message, provider=last.provider, retry_after=last.retry_after)
