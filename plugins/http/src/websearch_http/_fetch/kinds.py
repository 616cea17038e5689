"""Telling what a reply holds from its declared type and its first bytes. Pure functions."""

import codecs
import re
from typing import Literal

BodyKind = Literal["html", "markdown", "text", "document"]
Signature = Literal["pdf", "rtf", "zip", "ole"]
# A PDF's signature may come this late.
HEAD_BYTES = 1024

_DECLARED: dict[str, BodyKind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
}
_TEXT = re.compile(
    r"text/.*|.*\+(json|xml|yaml)|application/(x-)?"
    r"(json|jsonl|ndjson|xml|javascript|ecmascript|yaml|toml|sql|sh|csv|tex|latex|bibtex)"
)
# These types prove nothing, so the bytes decide: a document's address often leads to a login
# page, and CSV is often served as Excel.
_DOCUMENT = re.compile(
    r"binary/octet-stream|application/((x-)?(octet-stream|pdf|rtf|gzip|(force-)?download)|msword"
    r"|epub\+zip|vnd\.(ms-(excel|powerpoint|word)|openxmlformats-|oasis\.opendocument\.).*)"
)
_HTML_START = re.compile(
    rb"(<\?xml[^>]*>\s*(?=<(!doctype )?html))?"
    rb"<(!doctype html|!--|html|head|body|title|meta|div|p|h1)[\s>]",
    re.I,
)
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def media_type(content_type: str) -> str:
    """`Text/HTML; charset=gbk` is `text/html`. A value that is no type at all is empty."""
    found = re.match(r"\s*([\w.+-]{1,30}/[\w.+-]{1,100})", content_type, re.ASCII)
    return found[1].lower() if found else ""


def type_by_name(path: str) -> str:
    """For a file that declares none. Empty where the bytes must decide."""
    ending = ending_of(path)
    if ending in ("html", "htm", "xhtml"):
        return "text/html"
    return "text/markdown" if ending in ("md", "markdown", "mdx") else ""


def ending_of(path: str) -> str:
    """`/a/Guide.MD.gz` gives `md`. A name without a dot, such as `Makefile`, is its own ending."""
    return path.lower().rpartition("/")[2].removesuffix(".gz").rpartition(".")[2]


def is_text_type(declared: str) -> bool:
    return bool(_TEXT.fullmatch(declared))


def is_document_type(declared: str) -> bool:
    return bool(_DOCUMENT.fullmatch(declared))


def may_be_readable(declared: str) -> bool:
    return not declared or is_document_type(declared) or is_text_type(declared)


def signature_of(head: bytes) -> Signature | None:
    """Office files and books are ZIP or OLE containers, and only the whole file says which."""
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(b"PK\x03\x04"):
        return "zip"
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return "ole"
    if start.startswith(b"{\\rtf"):
        return "rtf"
    return "pdf" if start.startswith(b"%PDF-") else None


def kind_of(declared: str, head: bytes, charset: str | None) -> BodyKind | None:
    """None for binary content."""
    textual = is_text_type(declared)
    # A text may well mention a PDF's signature, so there it counts only at the very start.
    if signature_of(head) or (not textual and b"%PDF-" in head):
        return "document"
    if not may_be_readable(declared) or _is_binary(head, charset, tolerance=0.03 if textual else 0):
        return None
    if textual:
        return _DECLARED.get(declared, "text")
    if _HTML_START.match(head.removeprefix(codecs.BOM_UTF8).lstrip()):
        return "html"
    return "document" if declared == "application/pdf" else "text"


def _is_binary(head: bytes, charset: str | None, tolerance: float) -> bool:
    """A tenth of compressed data is control bytes. A real page has a stray one at most."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in (charset or ""):
        return False
    return len(_BINARY_BYTE.findall(head)) > tolerance * len(head)
