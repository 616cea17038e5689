"""From the HTML that `_documents` made of an Office file or book to a result or an error."""

import functools
import threading
import time

from websearch import ErrorCode, FetchResult, Message, WebError
from websearch_http._convert.document_results import (
    DOCUMENT,
    Record,
    error_for,
    fields_of,
    notes_of,
    unfinished,
)
from websearch_http._convert.markdown import document_title
from websearch_http._convert.office_wording import warnings_for
from websearch_http._convert.pdf_results import ALL_PAGES, PageRange
from websearch_http._convert.runner import call_in_child
from websearch_http._documents.output import MAX_CHARS
from websearch_http._fetch.download import Download

# A larger part would keep a thread busy for too long, and a thread cannot be stopped.
_MAX_TAGS_IN_THREAD, _MAX_CHARS_IN_THREAD = 20_000, 1_500_000
_CUT_SHORT = {"long", "time", "failed"}

_Anchors = list[tuple[int, str]]


def office_result(
    download: Download,
    records: list[Record],
    asked: PageRange,
    *,
    timed_out: bool,
    stop_at: float,
    cancelled: threading.Event,
) -> FetchResult:
    """`timed_out` is about the child. No part is begun after `stop_at`, by `time.monotonic()`."""
    finished, notes = "end" in fields_of(records, DOCUMENT), notes_of(records)
    parts = [record for record in records if "html" in record]
    total = max((part["slide"] for part in parts), default=0)
    wanted = range(total + 1)[asked[0] : asked[1] and asked[1] + 1]
    is_selection = len(wanted) < total
    if is_selection:
        parts = [part for part in parts if part["slide"] in wanted]
    elif not total and asked != ALL_PAGES:
        notes["no pages"] = ""
    if not finished:
        notes["time" if timed_out else "failed"] = ""
    text = _Text(numbered=total > 1)
    for part in parts:
        if cancelled.is_set() or time.monotonic() > stop_at:
            notes["time"] = ""
            break
        text.add(part, *_written(part["html"], download.url, cancelled))
        if text.length > MAX_CHARS:
            notes["long"] = ""
            break
    if not text.pieces:
        if not finished or "time" in notes:
            raise unfinished(records, DOCUMENT, timed_out="time" in notes)
        if is_selection:
            raise _no_such_slides(wanted, total)
        raise error_for(
            "damaged" if notes.keys() & {"damaged", "damaged end"} else "empty", DOCUMENT
        )
    warnings = warnings_for(notes)
    fragment = f"#page={_span(wanted)}" if is_selection else ""
    if is_selection:
        cause = "This is {part} of a presentation of {total} slides."
        warnings.insert(0, Message("office.some-slides", cause, part=fragment, total=f"{total:,}"))
    return FetchResult(
        url=download.url.partition("#")[0] + fragment,
        status_code=download.status,
        content="".join(text.pieces)[:MAX_CHARS],
        title=text.title,
        truncated=not _CUT_SHORT.isdisjoint(notes),
        warnings=warnings,
        anchors=[anchor for anchor in text.anchors if anchor[0] < MAX_CHARS],
        cacheable=finished and "time" not in notes,
    )


class _Text:
    """The Markdown of the parts so far."""

    def __init__(self, *, numbered: bool) -> None:
        self.pieces: list[str] = []
        self.anchors: _Anchors = []
        self.length = 0
        self.title: str | None = None
        self._numbered, self._slide = numbered, 0

    def add(self, part: Record, markdown: str, anchors: _Anchors) -> None:
        if not markdown:
            return
        lead = "\n\n" if self.pieces else ""
        if part["continues"] and markdown.startswith("|") and self.pieces[-1].endswith("|"):
            rest = markdown.split("\n", 2)[-1]  # after the repeated header
            anchors = [(start - len(markdown) + len(rest), name) for start, name in anchors]
            lead, markdown = "\n", rest
        if part["slide"] != self._slide:
            self._slide = part["slide"]
            self.anchors.append((self.length + len(lead), f"page={self._slide}"))
            lead += f"[Page {self._slide}]\n" * self._numbered
        if not self.pieces:
            self.title = document_title(markdown)
        self.anchors += [(self.length + len(lead) + start, name) for start, name in anchors]
        self.pieces.append(lead + markdown)
        self.length += len(self.pieces[-1])


def _written(html: str, url: str, cancelled: threading.Event) -> tuple[str, _Anchors]:
    if html.count("<") > _MAX_TAGS_IN_THREAD or len(html) > _MAX_CHARS_IN_THREAD:
        return call_in_child(functools.partial(_markdown, html, url), cancelled)
    return _markdown(html, url)


def _markdown(html: str, url: str) -> tuple[str, _Anchors]:
    from websearch_http._html.fragments import fragment_markdown  # turbohtml is slow to import

    return fragment_markdown(html, url)


def _span(slides: range) -> str:
    return f"{slides[0]}-{slides[-1]}" if slides[1:] else str(slides[0])


def _no_such_slides(wanted: range, total: int) -> WebError:
    remedy = "Ask within #page=1-{last}."
    if wanted:
        cause = "The presentation has no text at #page={pages}."
        message = Message("office.no-text-at", cause, remedy, pages=_span(wanted), last=total)
        return WebError(ErrorCode.UNSUPPORTED_CONTENT_TYPE, message)
    cause = "The presentation has no such slide: its last is slide {last}."
    return WebError(
        ErrorCode.INVALID_REQUEST, Message("office.no-such-slide", cause, remedy, last=total)
    )
