"""One search across the sites that it is about, from the request to the result."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain

from attrs import evolve, frozen

from websearch import SearchRequest, SearchResult, Source, is_within
from websearch_index import _verdicts as verdicts
from websearch_index._database import reading
from websearch_index._pages import load_page
from websearch_index._ranking import Found, SiteSearch, rarity
from websearch_index._sites import Site
from websearch_index._snippets import snippet
from websearch_index._words import Term, terms_of

# How many sections, of all the pages that are read, the passages are chosen from.
_SECTIONS_TO_READ = 40


@frozen
class _Page:
    site: Site
    search: SiteSearch
    found: Found


def search(sites: Sequence[Site], request: SearchRequest) -> SearchResult:
    """A site that cannot be read fails the search, which might otherwise pass for a miss."""
    terms = terms_of(request.query)

    def is_wanted(url: str) -> bool:
        included, excluded = request.include_domains, request.exclude_domains
        return (not included or is_within(url, included)) and not is_within(url, excluded)

    with contextlib.ExitStack() as files:
        searches = [
            (site, SiteSearch(database, terms))
            for site in sites
            if (database := files.enter_context(reading(site.path)))
        ]
        total = sum(each.total for _, each in searches)
        counts = {term: sum(each.counts[term] for _, each in searches) for term in terms}
        terms = verdicts.without_seams(terms, filter(counts.get, terms))
        weights = {term: term.weight * rarity(counts[term], total) for term in terms}
        pages = [
            _Page(site, each, found)
            for site, each in searches
            for found in each.pages(request.query, weights, is_wanted, request.max_results + 1)
        ]
        pages.sort(key=lambda page: -page.found.score)
        judged = [_source(page, weights) for page in pages[: request.max_results]]
        sources = [source for source, _ in judged]
        read = min(request.read, len(sources))
        sources[:read] = _for_reading(pages[:read], judged[:read])
    absent = verdicts.named(term for term in terms if not counts[term])
    is_answered = any(each.match == "strong" for each in sources)
    return SearchResult(
        sources=sources,
        truncated=len(pages) > len(sources),
        # With `read`, the passages report a miss too, but know only their own pages.
        warnings=[] if is_answered or (request.read and not absent) else [_miss(absent)],
        cached=True,
        fetched_at=min(filter(None, (each.fetched_at for each in sources or sites)), default=None),
    )


def _source(page: _Page, weights: dict[Term, float]) -> tuple[Source, float]:
    """With how near it comes to a strong match."""
    id_, hits = page.found.page, page.found.hits
    title, published_at, fetched_at, link, text = page.search.database.execute(
        "SELECT pages.title, published_at, fetched_at, link, text FROM pages, words"
        " WHERE pages.id = ? AND words.rowid = ?",
        [id_, hits[0].id],
    ).fetchone()
    held = [term for term in weights if term.shown and page.search.has(id_, term)]
    missing = [t for t in verdicts.without_seams([*weights], held) if t.shown and t not in held]
    nearness = verdicts.nearness(hits, weights, missing)
    source = Source(
        url=link,
        title=title,
        snippet=snippet(text, weights),
        published_at=published_at,
        fetched_at=datetime.fromisoformat(fetched_at),
        score=round(page.found.score, 3),
        match="strong" if nearness == 1 else "weak",
        missing_words=verdicts.named(missing),
    )
    return source, nearness


def _for_reading(
    pages: Sequence[_Page], judged: Sequence[tuple[Source, float]]
) -> Iterator[Source]:
    """The sources with their text, and with the best sections of them all, one of each at least."""
    # A section counts for more on a page that matches well throughout.
    scores = [[hit.score * page.found.score for hit in page.found.hits] for page in pages]
    best = sorted(chain.from_iterable(scores), reverse=True)[:_SECTIONS_TO_READ]
    nearest = max((nearness for _, nearness in judged), default=0)
    for page, (source, _), own in zip(pages, judged, scores, strict=True):
        spans = (
            (hit.start, hit.end, nearest * score / best[0])
            for hit, score in zip(page.found.hits, own, strict=True)
            if score >= min(best[-1], own[0])
        )
        text = load_page(page.search.database, page.site.path, page.found.page)
        yield evolve(source, page=text, spans=tuple(spans))


def _miss(absent: Sequence[str]) -> str:
    nowhere = f" None of them has: {', '.join(absent)}." if absent else ""
    return f"No indexed page matches well.{nowhere} The answer may be there in other words."
