"""Telling what a reply holds from its declared type and its first bytes. Pure functions."""

import codecs
import re
from typing import Literal

Kind = Literal["html", "markdown", "text", "pdf"]
# A PDF's signature may come this late.
HEAD_BYTES = 1024

_DECLARED: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
}
_TEXT = re.compile(
    r"text/.*|.*\+(json|xml|yaml)|application/(x-)?"
    r"(json|jsonl|ndjson|xml|javascript|ecmascript|yaml|toml|sql|sh|csv|tex|latex|bibtex)"
)
# Servers give these to anything, and a PDF's address often leads to a login page.
_UNINFORMATIVE = ("", "application/octet-stream", "binary/octet-stream", "application/pdf")
_HTML_START = re.compile(rb"<(!doctype html|!--|html|head|body|title|meta|div|p|h1)[\s>]", re.I)
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def media_type(content_type: str) -> str:
    """`Text/HTML; charset=gbk` is `text/html`. A value that is no type at all is empty."""
    found = re.match(r"\s*([\w.+-]{1,30}/[\w.+-]{1,100})", content_type, re.ASCII)
    return found[1].lower() if found else ""


def may_be_readable(declared: str) -> bool:
    return declared in _UNINFORMATIVE or bool(_TEXT.fullmatch(declared))


def kind_of(declared: str, head: bytes, charset: str | None) -> Kind | None:
    """None for binary content."""
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    textual = _TEXT.fullmatch(declared)
    # A text may well mention the signature, so there it counts only at the very start.
    if start.startswith(b"%PDF-") or (not textual and b"%PDF-" in head):
        return "pdf"
    if not may_be_readable(declared) or _is_binary(head, charset, tolerance=0.03 if textual else 0):
        return None
    if textual:
        return _DECLARED.get(declared, "text")
    if _HTML_START.match(start):
        return "html"
    return "pdf" if declared == "application/pdf" else "text"


def _is_binary(head: bytes, charset: str | None, tolerance: float) -> bool:
    """A tenth of compressed data is control bytes. A real page has a stray one at most."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in (charset or ""):
        return False
    return len(_BINARY_BYTE.findall(head)) > tolerance * len(head)
