"""Asking one provider: through the middleware, to the provider, and back through cleaning."""

import asyncio
import functools
import time
from typing import TYPE_CHECKING, Any

from attrs import define, evolve, field

from websearch._call.cleaning import clean_page, clean_search
from websearch._call.failures import as_web_error
from websearch._call.selection import Selection, use_command
from websearch._call.supervision import Supervised, timed_out
from websearch._errors import WebError
from websearch._plugins.binding import Binding
from websearch._plugins.contracts import Call, Proceed, Result
from websearch._plugins.declarations import Component
from websearch._values import Attempt, FetchRequest, FetchResult, Kind, SearchRequest, SearchResult

if TYPE_CHECKING:
    from websearch._client.runtime import Runtime
    from websearch._client.view import View

Request = SearchRequest | FetchRequest
_FILTERS_OF_PROVIDERS = ("time_range", "language", "country", "safe_search")
_WORTH_WAITING_OUT = ("WEB_PROVIDER_RATE_LIMITED", "WEB_PROVIDER_QUOTA", "WEB_PROVIDER_ERROR")
# A retry is worth sending only with this long left to answer it.
_RETRY_MARGIN_SECONDS = 0.25


@define(kw_only=True)
class Job:
    """What all attempts of one search or fetch share."""

    runtime: "Runtime"
    view: "View"
    kind: Kind
    selection: Selection
    deadline: float
    cache: bool
    continues: bool = False
    attempts: list[Attempt] = field(factory=list)

    def record(self, provider: str, started: float, outcome: Result | WebError) -> None:
        if isinstance(outcome, WebError):
            ending, message = outcome.code, outcome.message
        else:
            ending, message = "empty" if is_empty(outcome) else "ok", None
        seconds = round(time.monotonic() - started, 3)
        self.attempts.append(
            Attempt(provider=provider, outcome=ending, message=message, seconds=seconds)
        )


def is_empty(result: Result) -> bool:
    if isinstance(result, SearchResult):
        return not result.sources and not result.content
    return (not result.content or result.content.isspace()) and (result.status_code or 200) < 300


async def attempt(job: Job, provider: str, request: Request, deadline: float) -> Result:
    """Ask once, or twice if the vendor says how long to wait and that fits the deadline."""
    component = job.view.catalog.providers[job.kind][provider]
    started = time.monotonic()

    async def with_one_retry(call: Call, proceed: Proceed) -> Result:
        nonlocal started
        try:
            return await proceed(call)
        except WebError as error:
            wait = error.retry_after if error.code in _WORTH_WAITING_OUT else None
            if wait is None or time.monotonic() + wait + _RETRY_MARGIN_SECONDS > deadline:
                raise
            job.record(provider, started, error)
        await asyncio.sleep(wait)
        started = time.monotonic()
        return await proceed(call)

    try:
        if started >= deadline:
            raise timed_out(provider, 0)
        fitted, warnings = _fitted(request, component)
        binding = job.view.binding(component)
        call = Call(
            kind=job.kind,
            provider=provider,
            request=fitted,
            fingerprint=binding.fingerprint,
            account=binding.account,
            cache=job.cache,
            continues=job.continues,
        )
        proceed = _chain(job, binding, deadline)
        job.runtime.check_may_run(component, job.selection.rule)
        running = Supervised(with_one_retry(call, proceed), provider)
        with job.runtime.tracking(running, component, job.selection.rule):
            result = await running.result(deadline, job.runtime.watch)
    except WebError as error:
        failure = _with_alternative(job, provider, error)
    else:
        job.record(provider, started, result)
        return evolve(result, warnings=(*warnings, *result.warnings)) if warnings else result
    job.record(provider, started, failure)
    raise failure


def _fitted(request: Request, component: Component) -> tuple[Request, list[str]]:
    """The request within what the provider declared, and what that cost."""
    if isinstance(request, FetchRequest):
        return request, []
    name = component.id
    if component.max_query_chars and len(request.query) > component.max_query_chars:
        message = f"{name} takes at most {component.max_query_chars} characters. Shorten the query."
        raise WebError("WEB_INVALID_REQUEST", message)
    warnings = [
        f"{name} cannot filter by {each}, so that filter was not applied."
        for each in _FILTERS_OF_PROVIDERS
        if getattr(request, each) and each not in component.filters
    ]
    if component.max_results and request.max_results > component.max_results:
        warnings.append(f"{name} gives at most {component.max_results} results.")
        request = evolve(request, max_results=component.max_results)
    return request, warnings


def _chain(job: Job, binding: Binding, deadline: float) -> Proceed:
    proceed: Proceed = functools.partial(_invoke, job.view, binding, deadline, None)
    for middleware in reversed(job.view.catalog.middleware):
        wrapper = job.view.binding(middleware)
        if wrapper.lacks:
            raise WebError("WEB_INVALID_CONFIG", wrapper.lacks)
        proceed = functools.partial(_invoke, job.view, wrapper, deadline, proceed)
    return proceed


async def _invoke(
    view: "View", binding: Binding, deadline: float, inner: Proceed | None, call: Call
) -> Result:
    """Run a middleware (which has an `inner`) or the provider. Only a `WebError` comes out."""
    target, name = binding.component.target, binding.component.id
    assert binding.context is not None
    context = evolve(binding.context, deadline=deadline)
    try:
        if inner is not None:
            return _expect(await target.wrap(call, context, inner), call)
        result = _expect(await getattr(target, call.kind)(call.request, context), call)
        clean: Any = clean_search if call.kind == "search" else clean_page
        return clean(result, call.request, name, binding.secrets)  # type: ignore[no-any-return]
    except (Exception, SystemExit) as error:
        failure = as_web_error(error, name, view.secrets(binding))
    if failure.code == "WEB_FETCH_TOO_LARGE" and call.kind == "search":
        failure = WebError("WEB_PROVIDER_ERROR", f"{name} failed. {failure}")
    failure.provider = call.provider
    raise failure


def _expect(result: object, call: Call) -> Result:
    expected = SearchResult if call.kind == "search" else FetchResult
    if not isinstance(result, expected):
        raise TypeError(f"it returned {type(result).__name__} in place of a {expected.__name__}")
    return result


def _with_alternative(job: Job, provider: str, error: WebError) -> WebError:
    """When a provider is used up for now, name another that is ready, a free one if possible."""
    message = error.message
    if error.code in ("WEB_PROVIDER_RATE_LIMITED", "WEB_PROVIDER_QUOTA"):
        others = [
            other
            for other in job.view.catalog.providers[job.kind].values()
            if other.id not in job.selection.providers
            and job.view.standing(job.kind, other.id).status == "available"
        ]
        if others:
            best = min(others, key=lambda c: c.metadata.billing not in ("free", "self-hosted"))
            message += f" Or switch provider: run {use_command(job.kind, best.id)}."
    return WebError(error.code, message, provider=provider, retry_after=error.retry_after)
