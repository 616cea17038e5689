"""Telling what a reply holds from its declared type and its first bytes. Pure functions."""

import codecs
import posixpath
import re
from typing import Literal

# `api` is text that begins as an OpenAPI description does, and may be as large as a document.
BodyKind = Literal["html", "markdown", "text", "api", "document"]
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
    r"(json|jsonl|ndjson|xml|javascript|ecmascript|yaml|toml|sql|sh|csv|tex|latex|bibtex"
    r"|vnd\.oai\.openapi)"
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
_API_START = re.compile(
    rb"""(?:\s++|[#%][^\n]*+|---|\{)*+["']?(?:openapi|swagger|basePath|components|consumes
    |definitions|externalDocs|host|info|jsonSchemaDialect|paths|produces|schemes|security\w*|servers
    |tags|webhooks|\$schema|x-[\w-]++)["']?\s*+:""",
    re.VERBOSE,
)
_SOURCE_ENDINGS = frozenset(
    """bash c cc cjs cpp cs cts cu cxx d dart ex exs go groovy h hh hpp java jl js jsx kt kts lua m
    mjs mts nim php pl pm proto ps1 py pyi pyx r rb rs scala sh sol svelte swift ts tsx vue zig zsh
    """.split()
)
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def media_type(content_type: str) -> str:
    """`Text/HTML; charset=gbk` is `text/html`. A value that is no type at all is empty."""
    found = re.match(r"\s*([\w.+-]{1,30}/[\w.+-]{1,100})", content_type, re.ASCII)
    return found[1].lower() if found else ""


def type_of(content_type: str, path: str) -> str:
    """The declared type, or the one that the file's name tells. Empty where the bytes decide."""
    declared, ending = media_type(content_type), _ending_of(path)
    if not may_be_readable(declared) and is_source_file(path):  # servers call `.ts` a video
        return "text/plain"
    if declared:
        return declared
    if ending in ("html", "htm", "xhtml"):
        return "text/html"
    return "text/markdown" if ending in ("md", "markdown", "mdx") else ""


def is_source_file(path: str) -> bool:
    return _ending_of(path) in _SOURCE_ENDINGS


def begins_as_api(head: bytes) -> bool:
    """Whether its first key, in JSON or YAML, is one that an OpenAPI description may have."""
    return bool(_API_START.match(head.removeprefix(codecs.BOM_UTF8)))


def _ending_of(path: str) -> str:
    """`/a/Guide.MD.gz` gives `md`."""
    return posixpath.splitext(path.lower().removesuffix(".gz"))[1].lstrip(".")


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
    if declared not in _DECLARED and begins_as_api(head):
        return "api"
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
