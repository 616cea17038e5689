"""A fetch, once its arguments are checked: get the whole page, then the part that was asked for."""

import asyncio
from collections.abc import Hashable
from typing import cast

from attrs import evolve

from websearch._call.copies import Copies, digest_of
from websearch._call.focusing import Focusing
from websearch._call.job import Job, is_empty
from websearch._call.strategies import serve
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._passages.paging import Wanted, passages_or_opening
from websearch._queues import CALLER
from websearch._selection.claims import claimants
from websearch._urls import LINES, for_download, without_section
from websearch._values import FetchRequest, FetchResult, OutlineEntry, Passage

NO_TEXT = Message("page.empty", "The page has no text.")
_ORIGIN_UNKNOWN = (
    "There is no record of the copy that this offset came from. If the page has changed since, "
    "this part does not join the earlier one."
)
_ORIGIN_DOUBTFUL = "The page has changed between your readings. This continues the latest one."


async def whole_page(job: Job, request: FetchRequest) -> FetchResult:
    return await named_part(cast("FetchResult", await serve(job, request)), request.url)


async def named_part(page: FetchResult, url: str) -> FetchResult:
    """The lines of a file, or the part of JSON, that the URL names. Otherwise the page."""
    fragment = url.partition("#")[2]
    if not (fragment.startswith("/") or LINES.fullmatch(fragment)):
        return page
    from websearch._passages.file_parts import file_part

    return await asyncio.to_thread(file_part, page, fragment)


async def fetch(job: Job, copies: Copies, wanted: Wanted) -> FetchResult:
    request = wanted.request
    if wanted.offset:
        page, warnings = await _copy_that_gave(wanted.offset, job, copies, request)
    else:
        page, warnings = await whole_page(job, request), []
    focusing = Focusing(job.snapshot, request.focus, wanted.max_chars, job.deadline, request.store)
    part = await wanted_part(page, wanted, focusing, warnings)
    await remember(job, copies, request, page, part)
    return part


async def wanted_part(
    page: FetchResult, wanted: Wanted, focusing: Focusing, warnings: list[str]
) -> FetchResult:
    if wanted.request.focus and not wanted.outline:
        part = await _focused(page, wanted, focusing)
    elif wanted.needs_parsing(page):
        part = await focusing.look_up(page, wanted)
    else:
        part = wanted.part(page)
    notes = [NO_TEXT] if is_empty(page) and not page.warnings else []
    return evolve(part, warnings=(*warnings, *notes, *part.warnings, *focusing.warnings))


async def _focused(page: FetchResult, wanted: Wanted, focusing: Focusing) -> FetchResult:
    if (part := wanted.part(page)).next_offset is None:
        judged = await focusing.whole(page, part.offset)
        return evolve(judged, content=part.content, offset=part.offset)
    (cut,) = await focusing.best([page], offset=part.offset)
    return passages_or_opening(page, cut, wanted)


async def _copy_that_gave(
    offset: int, job: Job, copies: Copies, request: FetchRequest
) -> tuple[FetchResult, list[str]]:
    """The page as it was when it gave this offset, and any doubt about that."""
    shared = job.snapshot.shared_state(job.deadline)
    # A citation such as `#page=7` may come with its `start` in the whole document.
    for url in dict.fromkeys([for_download(request.url), without_section(request.url)]):
        if origins := await copies.origins(_name(evolve(request, url=url), url), offset, shared):
            break
    else:
        return await whole_page(job, request), [_ORIGIN_UNKNOWN]
    request = request if url == for_download(request.url) else evolve(request, url=url)
    warnings = [_ORIGIN_DOUBTFUL] if origins[1:] else []
    if job.cache and (page := copies.get(_key(job, request, url, origins[0]))):
        return evolve(page, cached=True), warnings
    job.continues = True
    page = await whole_page(job, request)
    if digest_of(page.content) == origins[0]:
        return page, warnings
    status = f" It now answers HTTP {page.status_code}." if (page.status_code or 0) >= 400 else ""
    cause = f"The page has changed since it gave offset {offset}, and that copy is gone.{status}"
    remedy = "Read it again without an offset."
    raise WebError(ErrorCode.PAGE_CHANGED, cause, remedy=remedy, provider=page.provider)


async def remember(
    job: Job, copies: Copies, request: FetchRequest, page: FetchResult, part: FetchResult
) -> None:
    """Note that the offsets in `part` belong to `page`, under each of its addresses."""
    spans: list[Passage | OutlineEntry] = [*part.passages, *part.outline]
    offsets = list(
        filter(None, [part.next_offset, *(at for s in spans for at in (s.start, s.end))])
    )
    digest, goes_on = digest_of(page.content), request.store and bool(offsets or part.offset)
    shared = job.snapshot.shared_state(job.deadline) if goes_on else None
    for name, url in {_name(request, url): url for url in (page.url, request.url)}.items():
        if goes_on:
            copies.keep(_key(job, request, url, digest), page)
        await copies.note(name, digest, offsets, part.offset, shared)


def _name(request: FetchRequest, url: str) -> str:
    """`#page=3` is another text than the whole document, at whichever address."""
    chosen = "" if "#" in without_section(url) else for_download(request.url).partition("#")[2]
    return digest_of(f"{CALLER.get() or ''}\0{without_section(url)}\0{request.raw}{chosen}")


def _key(job: Job, request: FetchRequest, url: str, digest: str) -> Hashable:
    """With the settings of all who may serve that URL, since those decide what may be reached."""
    chosen = job.selection.providers
    claiming = claimants(job.snapshot, evolve(request, url=url), chosen[0])
    contexts = map(job.snapshot.context, [*map(job.component, chosen), *claiming])
    return _name(request, url), digest, request.links, *((c.id, c.fingerprint) for c in contexts)
