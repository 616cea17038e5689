"""What is said about the pages of a PDF that were not read, or not read well."""

import functools
from collections.abc import Collection, Iterable
from itertools import groupby

from websearch import ErrorCode, Message, WebError
from websearch_http._convert.document_results import INSTALL

NOTES = {
    "xfa": Message("http.xfa", "The PDF is an XFA form, whose own text and values cannot be read."),
    "annotations": Message(
        "http.annotations", "A page has thousands of links, fields or comments. Some were not read."
    ),
    "extra": Message(
        "http.plain-tables",
        'Tables of words that have no rules are plain lines without the extra "documents".',
        "{remedy}",
        remedy=INSTALL,
    ),
}
_MAX_RANGES, _MAX_RANGES_CHOSEN = 12, 100


def no_text_at(wanted: range, total: int, warnings: list[str]) -> WebError:
    first = Message(
        "http.no-text-at", "The PDF has no text at #page={pages}.", pages=ranges(wanted)
    )
    remedy = Message("http.other-pages", "Ask for other pages within #page=1-{last}.", last=total)
    cause = functools.reduce(_joined, warnings, first)
    return WebError(ErrorCode.UNSUPPORTED_CONTENT_TYPE, cause, remedy=remedy)


def chosen_for_focus(pages: Iterable[int], total: int) -> str:
    return Message(
        "http.pages-chosen",
        "The PDF's {total} pages could not all be read within the time limit, so some were chosen "
        "for the focus. Ask for others with #page=N-M. Pages read: {pages}.",
        total=f"{total:,}",
        pages=ranges(pages, _MAX_RANGES_CHOSEN),
    )


def which_part(wanted: range, total: int) -> str:
    cause = "This is #page={pages} of a PDF of {total} pages."
    part = Message("http.some-pages", cause, pages=ranges(wanted), total=f"{total:,}")
    if not (rest := ranges(range(wanted.stop, total + 1))):
        return part
    return _joined(part, Message("http.goes-on", "It goes on at #page={pages}.", pages=rest))


def why_plain(pages: list[int], *, timed_out: bool) -> str:
    cause = "Pages that are plain text: {pages}."
    said = "http.plain-failed", cause, "It failed to find tables and headings."
    if timed_out:
        said = "http.plain-timeout", cause, "No time was left to find tables and headings."
    return Message(*said, pages=ranges(pages))


def why_unread(
    pages: Collection[int], wanted: range, total: int, notes: dict[str, str], *, timed_out: bool
) -> str:
    rest = wanted[len(pages) :]
    if "long" in notes:
        why = Message("http.text-limit", "the limit of text was reached")
    elif timed_out:
        why = Message("http.time-limit", "the time limit was reached")
    else:
        said = "http.bad-page", "page {page} is damaged, or too complex for the limit of memory"
        if "slow" in notes:
            said = "http.slow-page", "page {page} reached the time limit of {seconds} seconds"
        why, rest = Message(*said, page=rest.start, seconds=notes.get("slow")), rest[1:]
    read: str = f"#page={ranges(pages)}"
    if wanted.start == 1:
        read = Message("http.first-pages", "the first {count}", count=f"{len(pages):,}")
    cause = "Only {read} of the PDF's {total} pages were read: {why}."
    unread = Message("http.pages-unread", cause, read=read, total=f"{total:,}", why=why)
    if not rest:
        return unread
    remedy = "Fetch it with #page={pages} to go on."
    return _joined(unread, Message("http.go-on", remedy, pages=ranges(rest)))


def ocr_remedy(switched_on: bool, failure: str | None, timed_out: bool) -> str:
    if not switched_on:
        return Message(
            "http.switch-on-ocr",
            "To read them by OCR, install tesseract and run "
            '"websearch config set providers.http.ocr true".',
        )
    if failure:
        remedy = "Install tesseract with the data for each of providers.http.ocr_languages."
        return Message("http.ocr-failed", "OCR could not read them: {why}.", remedy, why=failure)
    if timed_out:
        cause = "No time was left to read them by OCR."
        return Message("http.ocr-timeout", cause, "Raise limits.timeout.")
    cause = "OCR could not read them within the limits of time and memory."
    return Message("http.ocr-limit", cause)


def page_warnings(states: dict[str, list[int]], remedy: str) -> list[str]:
    cases = {
        "damaged": (
            "http.pages-damaged",
            "Damaged pages are missing from the PDF's text: {pages}.",
        ),
        "scan": (
            "http.pages-scanned",
            "Pages with little or no text, which may be scans: {pages}. {remedy}",
        ),
        "ocr": ("http.pages-ocr", "Pages read by OCR, which makes mistakes: {pages}."),
        "picture": ("http.pages-pictures", "Pages in which OCR found no text: {pages}."),
        "blank": ("http.pages-blank", "Pages that are blank: {pages}."),
    }
    return [
        Message(*said, pages=ranges(states[state]), remedy=remedy)
        for state, said in cases.items()
        if states.get(state)
    ]


def _joined(first: str, second: str) -> Message:
    return Message("joined", "{first} {second}", first=first, second=second)


def ranges(numbers: Iterable[int], most: int = _MAX_RANGES) -> str:
    """[1, 2, 3, 7] is "1-3, 7"."""
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    shown = ", ".join(f"{r[0]}-{r[-1]}" if r[1:] else str(r[0]) for r in runs[:most])
    more = sum(map(len, runs[most:]))
    return (
        Message("http.and-more", "{shown} and {count} more", shown=shown, count=f"{more:,}")
        if more
        else shown
    )
