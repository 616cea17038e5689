"""From the HTML that `_documents` made of an Office file or book to a result or an error."""

import functools
import threading
import time

from websearch import ErrorCode, FetchResult, WebError
from websearch_http._convert.document_results import (
    Record,
    error_for,
    fields_of,
    notes_of,
    unfinished,
)
from websearch_http._convert.markdown import document_title
from websearch_http._convert.pdf_results import ALL_PAGES, PageRange
from websearch_http._convert.runner import call_in_child
from websearch_http._documents.output import MAX_CHARS
from websearch_http._fetch.download import Download

# A larger part would keep a thread busy for too long, and a thread cannot be stopped.
_MAX_TAGS_IN_THREAD, _MAX_CHARS_IN_THREAD = 20_000, 1_500_000
_WARNINGS = {
    "long": f"Only the start of the document was kept: the limit is {MAX_CHARS:,} characters.",
    "time": "Only the start of the document was read: the time limit was reached. "
    "Raise limits.timeout for more.",
    "failed": "Only the start of the document was read: the rest is damaged, or too complex to "
    "read within the limit of memory.",
    "damaged": "The document is damaged at {detail}, so text may be missing.",
    "no pages": "Only PDFs and slides have pages to ask for, so this is the whole document.",
    "hidden": "The workbook has hidden sheets, rows or columns, which are included.",
    "merged": "A number in a merged cell is repeated in each row and column that it spans.",
    "formulas": 'Some formulas were saved without a value. Their cells say "no saved value".',
    "zeros": "Every formula of a sheet was saved with the value 0, so they may never have been "
    "calculated.",
    "empty formulas": "Some formulas were saved with an empty value, so they may never have been "
    "calculated. Their cells are blank.",
    "shown cells": "Any hidden cells, notes and links of this workbook are left out, and a "
    "negative number that is shown only in red lacks its sign.",
    "ppt": "In a PPT file, a slide's boxes come in the order in which they were stacked, and a "
    "table may come as a list of its cells.",
    "changes": "The document has tracked changes, which are shown as accepted.",
    "symbols": "Some symbols are in a font that is not known. Each is written as \ufffd.",
    "symbol font": "Any text in the Symbol font or Wingdings is misread in this format: "
    'µg may read as "mg".',
    "raised": "Some superscripts or subscripts could not be marked: 10^4 may read as 104.",
    "comments": "Any comments in the document are left out.",
    "margins": "Any page headers and footers are left out.",
}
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
    finished, notes = "end" in fields_of(records, "document"), notes_of(records)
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
            raise unfinished(records, "document", timed_out="time" in notes)
        if is_selection:
            raise _no_such_slides(wanted, total)
        raise error_for("damaged" if "damaged" in notes else "empty", "document")
    warnings = [
        words.format(detail=notes[note]) for note, words in _WARNINGS.items() if note in notes
    ]
    fragment = f"#page={_span(wanted)}" if is_selection else ""
    if is_selection:
        warnings.insert(0, f"This is {fragment} of a presentation of {total:,} slides.")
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
    remedy = f"Ask within #page=1-{total}."
    if wanted:
        cause = f"The presentation has no text at #page={_span(wanted)}."
        return WebError(ErrorCode.UNSUPPORTED_CONTENT_TYPE, cause, remedy=remedy)
    cause = f"The presentation has no such slide: its last is slide {total}."
    return WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy)
