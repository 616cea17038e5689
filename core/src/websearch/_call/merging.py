"""Joining the results of several queries, or of several providers. Pure functions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest

from attrs import evolve

from websearch._urls import page_identity, safer_url
from websearch._values import SearchResult, Source

# The usual constant of reciprocal rank fusion: agreement counts for more than a top place.
_RANK_DAMPING = 60


def interleave(results: Mapping[str, SearchResult], max_results: int) -> SearchResult:
    """Every query's first source, then every second one, and so on."""
    ranks = zip_longest(*(result.sources for result in results.values()))
    sources = _distinct(filter(None, chain.from_iterable(ranks)))
    return _joined(results, list(sources.values()), max_results)


def fuse(results: Mapping[str, SearchResult], max_results: int) -> SearchResult:
    """Reciprocal rank fusion. Ties keep the order of the providers."""
    scores: dict[str, float] = defaultdict(float)
    for result in results.values():
        for rank, source in enumerate(result.sources, start=1):
            scores[page_identity(source.url, ignore_slash=True)] += 1 / (_RANK_DAMPING + rank)
    sources = _distinct(chain.from_iterable(result.sources for result in results.values()))
    best_first = sorted(sources, key=lambda page: -scores[page])
    return _joined(results, [sources[page] for page in best_first], max_results)


def _distinct(sources: Iterable[Source]) -> dict[str, Source]:
    """The first of each page wins, and takes from the others what it lacks."""
    pages: dict[str, Source] = {}
    for source in sources:
        page = page_identity(source.url, ignore_slash=True)
        first = pages.get(page, source)
        better = source if source.match == "strong" != first.match else first
        pages[page] = evolve(
            first,
            url=safer_url(first.url, source.url),
            title=first.title or source.title,
            snippet=first.snippet or source.snippet,
            published_at=first.published_at or source.published_at,
            content=first.content or source.content,
            fetched_at=first.fetched_at if first.content else source.fetched_at,
            match=better.match,
            missing_words=better.missing_words,
            page=first.page or source.page,
            spans=tuple(dict.fromkeys(first.spans + source.spans)),
            providers=tuple(dict.fromkeys(first.providers + source.providers)),
        )
    return pages


def _joined(
    results: Mapping[str, SearchResult], sources: Sequence[Source], max_results: int
) -> SearchResult:
    parts = results.values()
    answers = [f"### {name}\n\n{part.content}" for name, part in results.items() if part.content]
    providers = chain.from_iterable(part.provider.split(",") for part in parts)
    return SearchResult(
        sources=sources[:max_results],
        content="\n\n".join(answers) or None,
        truncated=len(sources) > max_results or any(part.truncated for part in parts),
        provider=",".join(dict.fromkeys(providers)),
        warnings=dict.fromkeys(chain.from_iterable(part.warnings for part in parts)),
        cached=all(part.cached for part in parts),
        fetched_at=min((part.fetched_at for part in parts if part.fetched_at), default=None),
    )
