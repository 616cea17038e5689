"""Making a provider's result fit to hand on."""

import math
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import get_args

from attrs import evolve

from websearch._call.dates import iso_date
from websearch._errors import ErrorCode, WebError
from websearch._messages import if_changed
from websearch._secrets import hide
from websearch._text import encodable, one_line, printable, shortened, without_markup
from websearch._urls import is_within, page_identity, safer_url, usable_url
from websearch._values import (
    FetchRequest,
    FetchResult,
    Link,
    Match,
    SearchRequest,
    SearchResult,
    Source,
)

MAX_TITLE_CHARS = 1000
MAX_SNIPPET_CHARS = 8000
MAX_ANSWER_CHARS = 40_000
MAX_PAGE_CHARS = 10_000_000
_MAX_WARNINGS = 20


def _line(text: object, max_chars: int, secrets: Sequence[str]) -> str | None:
    if not isinstance(text, str):
        return None
    # Markup can be most of the text, so the rough cut leaves room for it.
    plain = one_line(without_markup(hide(text, secrets)[: max_chars * 8]))
    # Taking out markup may have joined the halves of a key.
    return shortened(plain if plain == text else hide(plain, secrets), max_chars) or None


def _warnings(warnings: Iterable[str], secrets: Sequence[str]) -> list[str]:
    first = list(warnings)[:_MAX_WARNINGS]
    return [if_changed(w, shortened(one_line(hide(str(w), secrets)), 1000)) for w in first]


def _long_secrets(secrets: Sequence[str]) -> list[str]:
    """A short key such as `test` is also a word, which results must keep."""
    return [secret for secret in secrets if len(secret) >= 8]


def clean_search(
    result: SearchResult, request: SearchRequest, provider: str, secrets: Sequence[str]
) -> SearchResult:
    warnings = _warnings(result.warnings, secrets)
    secrets = _long_secrets(secrets)
    distinct: dict[str, tuple[str, Source]] = {}
    unusable = 0
    for source in result.sources:
        url = usable_url(source.url)
        if url and (hidden := hide(url, secrets)) != url:
            url = usable_url(hidden)
        if url:
            page = page_identity(url, ignore_slash=True)
            earlier, first = distinct.get(page, (url, source))
            distinct[page] = safer_url(earlier, url), first
        else:
            unusable += 1
    if unusable:
        count = f"{unusable} of the {len(result.sources)} results of {provider}"
        warnings.append(f"Left out {count}, for lack of a usable http(s) URL.")
    # A provider that was not told of the folders may have written its answer from outside them.
    answer = "" if request.folders else printable(hide(result.content or "", secrets)).strip()
    if result.sources and not distinct and not answer:
        cause = f"{provider} gave results, but none with a usable http(s) URL."
        raise WebError(ErrorCode.PROVIDER_ERROR, cause, remedy="Try another query.")
    wanted = [pair for pair in distinct.values() if _passes_filters(pair[0], request)]
    if distinct and not wanted:
        warnings.append(f"The domain filter removed all {len(distinct)} results of {provider}.")
    return SearchResult(
        sources=[
            Source(
                url=url,
                title=_line(source.title, MAX_TITLE_CHARS, secrets),
                snippet=_line(source.snippet, MAX_SNIPPET_CHARS, secrets),
                published_at=iso_date(source.published_at),
                content=_page_text(source.content, secrets),
                providers=(provider,),
                score=_finite(source.score),
                fetched_at=source.fetched_at and _fetched_at(source.fetched_at),
                match=source.match if source.match in get_args(Match) else None,
                missing_words=tuple(_warnings(source.missing_words, secrets))
                if source.match
                else (),
                page=source.page
                and clean_page(source.page, FetchRequest(url=url), provider, secrets),
                spans=source.spans,
            )
            for url, source in wanted[: request.max_results]
        ],
        content=shortened(answer, MAX_ANSWER_CHARS) or None,
        truncated=bool(result.truncated) or len(wanted) > request.max_results,
        provider=provider,
        warnings=warnings,
        cached=bool(result.cached),
        fetched_at=_fetched_at(result.fetched_at),
    )


def _fetched_at(said: datetime | None) -> datetime:
    now = datetime.fromtimestamp(time.time(), UTC)
    return min(said.astimezone(UTC), now) if said else now


def _page_text(text: object, secrets: Sequence[str]) -> str | None:
    usable = isinstance(text, str) and len(text) <= MAX_PAGE_CHARS and text.strip()
    return encodable(hide(str(text), secrets)) if usable else None


def _finite(number: object) -> float | None:
    return number if isinstance(number, int | float) and math.isfinite(number) else None


def _passes_filters(url: str, request: SearchRequest) -> bool:
    included, excluded = request.folders or (request.include_domains, request.exclude_domains)
    return (not included or is_within(url, included)) and not (
        excluded and is_within(url, excluded)
    )


def clean_page(
    result: FetchResult, request: FetchRequest, provider: str, secrets: Sequence[str]
) -> FetchResult:
    warnings = _warnings(result.warnings, secrets)
    secrets = _long_secrets(secrets)
    whole, limit = hide(result.content, secrets), max(MAX_PAGE_CHARS, request.max_bytes)
    content = encodable(whole[:limit])
    if len(whole) > limit:
        warnings.append(f"Only the first {limit:,} characters of the page were kept.")
    # A page's title is plain text already, and may well be about `<table>`.
    title = one_line(hide(result.title or "", secrets)[: MAX_TITLE_CHARS * 8])
    own = request.url.partition("#")[0]

    def usable(url: str) -> str | None:
        """A file that the caller holds may have an address that is not on the web."""
        return usable_url(url) or (url if url.partition("#")[0] == own else None)

    return FetchResult(
        url=hide(usable(result.url) or request.url, secrets),
        content=content,
        status_code=result.status_code,
        title=shortened(title, MAX_TITLE_CHARS) or None,
        format=result.format,
        truncated=bool(result.truncated) or len(whole) > limit,
        total_chars=len(content),
        provider=provider,
        warnings=warnings,
        links=[
            Link(url=url, text=shortened(one_line(hide(link.text, secrets)), MAX_TITLE_CHARS))
            for link in (result.links if request.links else ())
            if (url := usable_url(hide(link.url, secrets)))
        ],
        outline=[
            evolve(
                entry, text=shortened(one_line(hide(entry.text, secrets)), MAX_TITLE_CHARS), url=url
            )
            for entry in result.outline
            if (url := usable(hide(entry.url, secrets)))
        ],
        published_at=iso_date(result.published_at),
        anchors=[
            (offset, hide(fragment, secrets))
            # By offset alone, since the provider gives the best name for a place first.
            for offset, fragment in sorted(result.anchors, key=lambda anchor: anchor[0])
            if 0 <= offset < len(content) and fragment.isprintable()
        ],
        fetched_at=_fetched_at(result.fetched_at),
        cached=bool(result.cached),
        freshness=result.freshness,
        # JSON that was cut, or had a key taken out, may be JSON no more.
        verbatim=result.verbatim if content == result.content else result.verbatim and "text",
        cacheable=bool(result.cacheable),
        needs_javascript=bool(result.needs_javascript),
        retry_after=_finite(result.retry_after),
        is_feed=bool(result.is_feed),
        noindex=bool(result.noindex),
        nofollow=bool(result.nofollow),
        canonical_url=usable_url(hide(result.canonical_url or "", secrets)),
    )
