"""From the records about a PDF to a result or an error. Pure functions."""

import re
from collections import defaultdict
from urllib.parse import unquote

from websearch import ErrorCode, FetchResult, Freshness, Link, Message, WebError
from websearch_http._convert import pdf_wording as wording
from websearch_http._convert.document_results import (
    PDF,
    Record,
    error_for,
    fields_of,
    notes_of,
    unfinished,
)
from websearch_http._convert.pdf_outline import Span, outline_of
from websearch_http._fetch.download import Download

PageRange = tuple[int, int | None]

ALL_PAGES = 1, None


def pages_asked(url: str) -> PageRange:
    """The pages of `#page=3`, `#page=3-9` or `#page=3-`, also beside `&zoom=50`. Else all."""
    if not (asked := re.search(r"(?i)(?:^|[&#])page=([^&#]*)", unquote(url.partition("#")[2]))):
        return ALL_PAGES
    if numbers := re.fullmatch(r"([0-9]{1,9})(-([0-9]{1,9})?)?", asked[1]):
        first = int(numbers[1])
        last = int(numbers[3]) if numbers[3] else None if numbers[2] else first
        if first >= 1 and (last is None or last >= first):
            return first, last
    cause = "The #page= in the address names no pages."
    remedy = "Write #page=3 or #page=3-9. Pages count from 1."
    raise WebError(ErrorCode.INVALID_REQUEST, Message("http.bad-pages", cause, remedy))


def pdf_result(
    download: Download, records: list[Record], asked: PageRange, *, timed_out: bool, ocr: bool
) -> FetchResult:
    fields, notes, pages = fields_of(records, PDF), notes_of(records), _pages(records)
    total, finished = fields.get("pages", 0), "end" in fields
    first, last = asked
    if first > total > 0:
        said = "The PDF has no page {page}: its last is page {last}.", "Ask within #page=1-{last}."
        message = Message("http.no-such-page", *said, page=first, last=total)
        raise WebError(ErrorCode.INVALID_REQUEST, message)
    wanted = range(total + 1)[first : last and last + 1]
    states: defaultdict[str, list[int]] = defaultdict(list)
    for number, page in pages.items():
        states[page["state"]].append(number)
    unread = len(pages) < len(wanted)
    timed_out = "time" in notes or (timed_out and not finished)
    remedy = wording.ocr_remedy(ocr, notes.get("ocr"), timed_out)
    warnings = wording.page_warnings(states, remedy)
    if not any(page["text"] for page in pages.values()):
        if timed_out or (not finished and (unread or not states["scan"])):
            raise unfinished(records, PDF, timed_out=timed_out)
        if len(wanted) < total:
            raise wording.no_text_at(wanted, total, warnings)
        problem = "scans" if states["scan"] else "damaged" if states["damaged"] else "empty"
        raise error_for(problem, PDF, remedy=remedy if problem == "scans" else None)
    truncated = unread or (not finished and ocr and bool(states["scan"]))
    focused = truncated and "focus" in notes
    if unread and focused:
        warnings.insert(0, wording.chosen_for_focus(pages, total))
    elif unread:
        warnings.insert(0, wording.why_unread(pages, wanted, total, notes, timed_out=timed_out))
    elif len(wanted) < total:
        warnings.insert(0, wording.which_part(wanted, total))
    if plain := [n for n, page in pages.items() if page.get("is_plain") and page["text"]]:
        warnings.append(wording.why_plain(plain, timed_out=timed_out or "slow" in notes))
    warnings += [words for note, words in wording.NOTES.items() if note in notes]
    content, spans = _text_and_spans(pages, numbered=total > 1)
    url = download.url.partition("#")[0]
    # A redirect drops the fragment, and without it the address would name another text.
    fragment = "" if asked == ALL_PAGES else f"#page={wording.ranges(wanted)}"
    return FetchResult(
        url=url + fragment,
        status_code=download.status,
        content=content,
        title=fields["title"] or None,
        published_at=fields["published"],
        truncated=truncated,
        warnings=warnings,
        links=[
            Link(url=target, text=text)
            for page in pages.values()
            for target, text in page.get("links", ())
        ],
        outline=outline_of(fields["bookmarks"], content, spans, url),
        anchors=[(start, f"page={n}") for n, (start, end) in spans.items() if start < end],
        cacheable=finished and not unread and "ocr" not in notes,
        # The question is no part of a cache's key.
        freshness=Freshness(storable=not focused),
    )


def _pages(records: list[Record]) -> dict[int, Record]:
    pages: defaultdict[int, Record] = defaultdict(dict)
    for record in records:
        if "page" in record:
            pages[record["page"]].update(record)
    for page in pages.values():
        if comments := page.get("comments"):
            page["text"] = f"{page['text']}\n\n{comments}".lstrip()
    return dict(sorted(pages.items()))


def _text_and_spans(pages: dict[int, Record], *, numbered: bool) -> tuple[str, dict[int, Span]]:
    parts: list[str] = []
    spans, end = {}, 0
    for number, page in pages.items():
        start = end
        if page["text"]:
            start += 2 * bool(parts)
            parts.append(f"[Page {number}]\n{page['text']}" if numbered else page["text"])
            end = start + len(parts[-1])
        spans[number] = start, end
    return "\n\n".join(parts), spans
