"""Asking one provider: through the middleware, to the provider, and back through cleaning."""

import asyncio
import functools
import time
from collections.abc import Iterator
from typing import Any, get_args

from attrs import evolve

from websearch._call.cleaning import clean_page, clean_search
from websearch._call.job import ALLOWED, Job
from websearch._call.supervision import timed_out
from websearch._context.call import Call
from websearch._context.context import Context
from websearch._context.failures import as_web_error, reworded
from websearch._context.pacing import ANSWER_SECONDS
from websearch._context.snapshot import Snapshot
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, with_remedy
from websearch._network.metering import METERING, Metering
from websearch._plugins.declarations import Component
from websearch._protocols import Proceed
from websearch._queues import CALLER
from websearch._selection.availability import (
    auto_selectable,
    check_still_allowed,
    unavailable_error,
    use_command,
)
from websearch._urls import for_download
from websearch._values import FetchRequest, FetchResult, Filter, Request, Result, SearchResult

# The core applies the domain filters itself.
_FILTERS_OF_PROVIDERS = [each for each in get_args(Filter) if not each.endswith("domains")]
_FETCH_OPTIONS = {"raw": "the HTML itself, so this is its text", "links": "a page's links"}
_USED_UP = (ErrorCode.PROVIDER_RATE_LIMITED, ErrorCode.PROVIDER_QUOTA)
_WORTH_WAITING_OUT = (*_USED_UP, ErrorCode.PROVIDER_ERROR)


async def attempt(job: Job, provider: str, request: Request, deadline: float) -> Result:
    """Ask once, or twice if the vendor says how long to wait and that fits the deadline."""
    component, snapshot, started = job.component(provider), job.snapshot, time.monotonic()

    async def with_one_retry(call: Call, proceed: Proceed) -> Result:
        nonlocal started
        try:
            return await proceed(call)
        except WebError as error:
            wait = error.retry_after if error.code in _WORTH_WAITING_OUT else None
            if wait is None or time.monotonic() + wait + ANSWER_SECONDS > deadline:
                raise
            job.record(provider, started, error)
        await asyncio.sleep(wait)
        started = time.monotonic()
        return await proceed(call)

    def check(latest: Snapshot) -> None:
        if latest is not snapshot:
            check_still_allowed(latest, job.kind, component, named=job.selection.is_named)

    try:
        if started >= deadline:
            raise timed_out(provider, 0)
        if (allowed := ALLOWED.get()) is not None and provider not in allowed:
            message = Message("call.not-allowed", "{id} may not serve this call.", id=provider)
            raise WebError(ErrorCode.INVALID_REQUEST, message)
        adapted, warnings = _adapt_request(request, component, job.reader)
        context = snapshot.context(component, deadline, job.proxy)
        proceed = _chain(snapshot, component, context, deadline)
        call = Call(
            kind=job.kind,
            provider=provider,
            request=adapted,
            fingerprint=context.fingerprint,
            account=context.account,
            cache=job.cache,
            local=component.local,
            continues=job.continues,
            caller=CALLER.get(),
            pace=snapshot.pace(provider, context.account, deadline),
        )
        work = functools.partial(with_one_retry, call, proceed)
        result = await job.running.run(work, provider, deadline, check)
    except WebError as error:
        failure = _with_alternatives(job, provider, error)
    else:
        job.record(provider, started, result)
        warnings += context._access.tier_warnings()
        return evolve(result, warnings=(*warnings, *result.warnings)) if warnings else result
    job.record(provider, started, failure)
    raise failure


def _adapt_request(
    request: Request, component: Component, reader: str | None
) -> tuple[Request, list[str]]:
    """Drop the options that the provider lacks. Returns the request, and warnings about those."""
    name, warnings, changes = component.id, list[str](), dict[str, Any]()
    if isinstance(request, FetchRequest):
        for option, meaning in _FETCH_OPTIONS.items():
            if getattr(request, option) and option not in component.fetch_options:
                warnings.append(f"{name} cannot give {meaning}.")
                changes[option] = False
        if "focus" not in component.fetch_options:  # a question must not reach a vendor
            changes["focus"] = ""
        if "fragment" not in component.fetch_options:  # so that all sections share a cache entry
            changes["url"] = for_download(request.url)
        return evolve(request, **changes), warnings
    if (limit := component.max_query_chars) and len(request.query) > limit:
        said = "{id} takes at most {count} characters.", "Shorten the query."
        raise WebError(
            ErrorCode.INVALID_REQUEST, Message("query.long", *said, id=name, count=limit)
        )
    for each in _FILTERS_OF_PROVIDERS:
        is_implied = each == "published_after" and request.time_range
        if each not in component.filters and getattr(request, each) and not is_implied:
            warnings.append(f"{name} cannot filter by {each}, so that filter was not applied.")
            changes |= {each: None} if each.startswith("published") else {}
    if (limit := component.max_results) and request.max_results > limit:
        warnings.append(
            Message("results.few", "{id} gives at most {count} results.", id=name, count=limit)
        )
        changes["max_results"] = limit
    included, excluded = request.include_domains, request.exclude_domains
    if not component.takes_folders and "/" in "".join((*included, *excluded)):
        changes["folders"] = included, excluded
        changes["include_domains"] = tuple(dict.fromkeys(d.partition("/")[0] for d in included))
        changes["exclude_domains"] = tuple(each for each in excluded if "/" not in each)
    if request.read and name != reader and not component.local:
        changes["read"] = 0
    return evolve(request, **changes) if changes else request, warnings


def _chain(
    snapshot: Snapshot, provider: Component, context: Context[Any], deadline: float
) -> Proceed:
    """The provider, wrapped in each middleware."""
    proceed: Proceed = functools.partial(_invoke, snapshot, provider, context, None)
    for middleware in reversed(snapshot.catalog.middleware):
        try:
            context = snapshot.context(middleware, deadline)
        except WebError as error:
            raise WebError(ErrorCode.INVALID_CONFIG, error.message) from None
        proceed = functools.partial(_invoke, snapshot, middleware, context, proceed)
    return proceed


async def _invoke(
    snapshot: Snapshot,
    component: Component,
    context: Context[Any],
    inner: Proceed | None,
    call: Call,
) -> Result:
    """Run a middleware (which has an `inner`) or the provider. Only a `WebError` comes out."""
    instance, name = component.instance, component.id
    try:
        if inner is not None:
            return _expect(await instance.wrap(call, context, inner), call)
        METERING.set(Metering(name, call.reserve) if component.may_bill else None)  # for this task
        async with call.pace.turn():
            result = _expect(await getattr(instance, call.kind)(call.request, context), call)
        clean: Any = clean_search if call.kind == "search" else clean_page
        return _expect(clean(result, call.request, name, context._secrets), call)
    except (Exception, SystemExit) as error:
        failure = as_web_error(error, name, snapshot.secrets())
    if failure.code == ErrorCode.FETCH_TOO_LARGE and call.kind == "search":
        message = Message("provider.failed", "{id} failed. {reason}", id=name, reason=failure)
        failure = WebError(ErrorCode.PROVIDER_ERROR, message)
    failure.provider = call.provider
    raise failure


def _expect(result: object, call: Call) -> Result:
    expected = SearchResult if call.kind == "search" else FetchResult
    if not isinstance(result, expected):
        raise TypeError(f"it returned {type(result).__name__} in place of a {expected.__name__}")
    return result


def _with_alternatives(job: Job, provider: str, error: WebError) -> WebError:
    """When the last provider is used up for now, say what else could serve."""
    is_stuck = provider == job.selection.providers[-1] and error.code in _USED_UP
    advice = _alternatives(job, provider) if is_stuck else ()
    return reworded(error, functools.reduce(with_remedy, advice, error.message), provider)


def _alternatives(job: Job, provider: str) -> Iterator[str]:
    """The provider's own advice, and another provider that is ready, a free one if possible."""
    if own := job.component(provider).when_limited:
        yield job.snapshot.safe(own)
    others = set(auto_selectable(job.snapshot, job.kind)) - set(job.selection.providers)
    if ready := sorted(id_ for id_ in others if not unavailable_error(job.snapshot, job.kind, id_)):
        best = min(ready, key=lambda id_: job.component(id_).may_bill)
        advice = "Or switch provider: run {command}."
        yield Message("provider.switch", advice, command=use_command(job.kind, best))
