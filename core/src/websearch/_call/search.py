"""A search, once its arguments are checked: run the queries, and join their results."""

from collections.abc import Sequence
from typing import cast

from attrs import evolve

from websearch._call.job import Job, is_empty
from websearch._call.merging import interleave
from websearch._call.strategies import all_failed, outcomes, serve
from websearch._errors import WebError
from websearch._values import SearchRequest, SearchResult


async def search(job: Job, requests: Sequence[SearchRequest]) -> SearchResult:
    result = await _run(job, requests)
    if not is_empty(result):
        return result
    hints = [
        f"{provider} searches only {collection}, and may need every word. Try fewer words."
        for provider in job.selection.providers
        if provider in result.provider.split(",") and not job.component(provider).local
        if (collection := job.component(provider).metadata.collection)
    ]
    return evolve(result, warnings=(*result.warnings, *hints))


async def _run(job: Job, requests: Sequence[SearchRequest]) -> SearchResult:
    if len(requests) == 1:
        return cast("SearchResult", await serve(job, requests[0]))
    ended = await outcomes(serve(job, request) for request in requests)
    by_query = {request.query: each for request, each in zip(requests, ended, strict=True)}
    results = {query: each for query, each in by_query.items() if isinstance(each, SearchResult)}
    failures = {query: each for query, each in by_query.items() if isinstance(each, WebError)}
    # With nothing found, a failure must not pass for "no results".
    if failures and all(map(is_empty, results.values())):
        raise all_failed(list(failures.values()))
    merged = interleave(results, requests[0].max_results)
    notes = [f'The query "{q}" failed ({error.code}): {error}' for q, error in failures.items()]
    return evolve(merged, warnings=(*notes, *merged.warnings))
