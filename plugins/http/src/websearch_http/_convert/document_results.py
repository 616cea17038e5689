"""From the records that `_documents` wrote to a result or an error. Pure functions."""

from typing import Any

from websearch import ErrorCode, Message, WebError
from websearch_http._fetch.download import ANOTHER_COPY, unsupported

Record = dict[str, Any]

PDF, DOCUMENT = Message("http.pdf", "PDF"), Message("http.document", "document")
INSTALL = Message(
    "http.install-documents", 'In websearch\'s folder, run: pip install "./plugins/http[documents]"'
)
_TOO_LARGE = ("expands", "limit", "cells", "repeats", "area", "nesting")
_CODES = {
    **dict.fromkeys(_TOO_LARGE, ErrorCode.FETCH_TOO_LARGE),
    **dict.fromkeys(["damaged", "complex", "installation"], ErrorCode.PROVIDER_ERROR),
    **dict.fromkeys(["slow", "timeout"], ErrorCode.TIMEOUT),
}
_REMEDIES = {
    "encrypted": Message("http.open-copy", "Look for an open copy."),
    "extra": INSTALL,
    "installation": Message("http.reinstall", "Reinstall websearch-http."),
    "timeout": Message("http.raise-timeout", "Try again, or raise limits.timeout."),
} | dict.fromkeys(_TOO_LARGE, Message("http.smaller-copy", "Look for a smaller copy."))


def fields_of(records: list[Record], noun: str) -> Record:
    """The fields about the whole document. Raises if a record names an error."""
    fields = {key: value for record in records for key, value in record.items()}
    if problem := fields.get("error"):
        raise error_for(problem, noun, fields["detail"])
    return fields


def notes_of(records: list[Record]) -> dict[str, str]:
    return {record["note"]: record.get("detail", "") for record in records if "note" in record}


def unfinished(records: list[Record], noun: str, *, timed_out: bool) -> WebError:
    """Why a reader ended before it had given any text."""
    if seconds := notes_of(records).get("slow"):
        return error_for("slow", noun, seconds)
    return error_for("timeout" if timed_out else "complex", noun)


def error_for(problem: str, noun: str, detail: str = "", remedy: str | None = None) -> WebError:
    if problem == "archive":
        return unsupported(Message("http.zip", "a ZIP archive"))
    said = {
        "encrypted": ("http.encrypted", "The {noun} is encrypted and needs a password."),
        "unknown": (
            "http.unknown-format",
            "The {noun} is damaged, or in a format that http does not read.",
        ),
        "empty": ("http.no-text", "The {noun} has no text: it is blank or holds only pictures."),
        "scans": ("http.scans", "The PDF has no text: its pages are scans or drawings."),
        "extra": ("http.needs-extra", 'Office files, RTF and EPUB need the extra "documents".'),
        "expands": ("http.expands", "The {noun} unpacks to more than the limit of {detail}."),
        "limit": ("http.past-limit", "The {noun} expands past the converter's limit {detail}."),
        "cells": ("http.many-cells", "The {noun} is past the limit of {detail} cells in a sheet."),
        "repeats": (
            "http.many-repeats",
            "The {noun} is past the limit of {detail} repeated cells.",
        ),
        "area": ("http.large-sheet", "The {noun} is past the limit on the area of a sheet."),
        "nesting": (
            "http.deep-chapter",
            "The {noun} is past the limit on the nesting of a chapter.",
        ),
        "damaged": ("http.damaged", "The {noun} is damaged and cannot be read."),
        "complex": (
            "http.complex",
            "The {noun} is damaged, or too complex to read within the limit of memory.",
        ),
        "slow": (
            "http.slow",
            "One step of reading the {noun} reached the time limit of {detail} seconds.",
        ),
        "timeout": ("http.document-timeout", "No time was left to read the {noun}."),
        "installation": ("http.not-started", "The {noun} reader did not start: {detail}."),
    }[problem]
    return WebError(
        _CODES.get(problem, ErrorCode.UNSUPPORTED_CONTENT_TYPE),
        Message(*said, noun=noun, detail=detail),
        remedy=remedy or _REMEDIES.get(problem, ANOTHER_COPY),
    )
