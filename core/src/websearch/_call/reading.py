"""Reading the top results of a search, and spending one budget on their best passages."""

from attrs import evolve

from websearch._call.copies import Copies
from websearch._call.fetch import NO_TEXT, remember, whole_page
from websearch._call.focusing import Focusing
from websearch._call.job import Job, is_empty
from websearch._call.strategies import outcomes
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, joined
from websearch._values import FetchRequest, FetchResult, SearchResult, Source

_OF_THE_PAGE = ("content", "passages", "fetched_at", "match", "missing_words", "outline", "format")


async def read_sources(
    fetching: Job | WebError, copies: Copies, focusing: Focusing, result: SearchResult, count: int
) -> SearchResult:
    """`fetching` is an error when no provider can fetch. A source's own text serves even then."""
    top, warnings = result.sources[:count], list(result.warnings)
    pages: dict[int, FetchResult] = {}
    for index, outcome in enumerate(
        await outcomes(_page(fetching, s, result, focusing.question) for s in top)
    ):
        if isinstance(outcome, FetchResult):
            pages[index] = outcome
            warnings += (
                Message("read.warning", "{url}: {warning}", url=top[index].url, warning=each)
                for each in outcome.warnings
            )
        elif isinstance(fetching, WebError) and not any(each.content or each.page for each in top):
            warnings.append(_none_read(outcome))
        else:
            note = "{url} could not be read: {reason}"
            warnings.append(Message("read.failed", note, url=top[index].url, reason=outcome))
    sources = [without_page(source) for source in result.sources]
    focusing.found = {number: top[at] for number, at in enumerate(pages) if top[at].spans}
    try:
        cut = await focusing.best(list(pages.values()), never_empty=True)
    except WebError as error:
        warnings.append(_none_read(error))
    else:
        for index, page in zip(pages, cut, strict=True):
            sources[index] = evolve(
                sources[index],
                published_at=top[index].published_at or page.published_at,
                **{name: getattr(page, name) for name in _OF_THE_PAGE},
            )
            if isinstance(fetching, Job):
                request = FetchRequest(url=(top[index].page or top[index]).url)
                await remember(fetching, copies, request, pages[index], page)
    return evolve(result, sources=sources, warnings=[*warnings, *focusing.warnings])


def without_page(source: Source) -> Source:
    """What a provider gave for reading is not for the caller."""
    is_bare = not (source.content or source.page or source.spans)
    return source if is_bare else evolve(source, content=None, page=None, spans=())


def _none_read(error: WebError) -> Message:
    return Message("read.none", "No page was read: {reason}", reason=error)


async def _page(
    fetching: Job | WebError, source: Source, found: SearchResult, focus: str
) -> FetchResult:
    if source.page:
        return source.page
    if source.content:
        return FetchResult(
            url=source.url,
            content=source.content,
            title=source.title,
            provider=source.providers[0] if source.providers else found.provider,
            fetched_at=source.fetched_at or found.fetched_at,
        )
    if isinstance(fetching, WebError):
        raise fetching
    page = await whole_page(
        fetching, FetchRequest(url=source.url, focus=focus, max_age=None if fetching.cache else 0)
    )
    if (page.status_code or 200) >= 400:
        message = Message(
            "page.status", "The page answered HTTP {status}.", status=page.status_code
        )
        raise WebError(ErrorCode.PROVIDER_ERROR, message)
    if is_empty(page):
        raise WebError(ErrorCode.PROVIDER_ERROR, joined(page.warnings) or NO_TEXT)
    return page
