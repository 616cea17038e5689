"""Reading a reply's body, if it is of a kind and a size that can be used."""

import asyncio
import contextlib
import io
import zlib
from collections.abc import AsyncGenerator
from typing import Any, cast

import httpx
from attrs import field, frozen

from websearch import ErrorCode, FetchRequest, FetchResult, Message, WebError
from websearch_http._fetch import kinds
from websearch_http._fetch.memory import Room, likely_sizes
from websearch_http._settings import Settings

_MAX_PAGE_BYTES = 5_000_000
ANOTHER_COPY = Message("http.another-copy", "Look for another copy.")
_BINARY = Message("http.binary", "binary data")
_GZIP = b"\x1f\x8b"
_STEP_BYTES = 65_536

_Chunks = AsyncGenerator[bytes, None]


@frozen(kw_only=True)
class Download:
    url: str
    status: int
    kind: kinds.BodyKind
    charset: str | None
    body: bytes = field(repr=False)

    @property
    def signature(self) -> kinds.Signature:
        """Of a document. One that starts with none is tried as a PDF."""
        return kinds.signature_of(self.body[: kinds.HEAD_BYTES]) or "pdf"

    def result(self, content: str, **fields: Any) -> FetchResult:
        return FetchResult(url=self.url, status_code=self.status, content=content, **fields)


def page_limit(request: FetchRequest) -> int:
    """In bytes, for all but documents. Only what need not be converted may be larger than usual."""
    return max(_MAX_PAGE_BYTES, request.max_bytes if request.raw else 0)


def max_bytes(request: FetchRequest, settings: Settings) -> int:
    """The size of the largest body of any kind, for the request's `max_bytes`."""
    return max(_document_limit(settings), page_limit(request))


def announced_size(response: httpx.Response) -> int:
    """0 if it is not known."""
    length = response.headers.get("content-length", "")
    return int(length) if length.isdecimal() else 0


def chunks_of(response: httpx.Response) -> contextlib.aclosing[_Chunks]:
    """The body in pieces, for a reader that may stop early."""
    return contextlib.aclosing(cast("_Chunks", response.aiter_bytes()))


async def download(
    response: httpx.Response,
    settings: Settings,
    page_bytes: int = _MAX_PAGE_BYTES,
    room: Room | None = None,
) -> Download:
    """Read the body, and unpack a gzipped file. Binary data is refused by its first bytes.

    A body that is in memory already needs no `room`.
    """
    declared = kinds.type_of(response.headers.get("content-type", ""), response.url.path)
    charset = response.charset_encoding
    announced = expected = announced_size(response)
    kind: kinds.BodyKind | None = None
    async with contextlib.AsyncExitStack() as stack:
        chunks = await stack.enter_async_context(chunks_of(response))
        try:
            head = await read_past(kinds.HEAD_BYTES - 1, chunks)
            if head.startswith(_GZIP):
                unpacked = contextlib.aclosing(_gunzip(head, chunks))
                chunks = await stack.enter_async_context(unpacked)
                head = await read_past(kinds.HEAD_BYTES - 1, chunks)
                declared, expected = declared if kinds.is_text_type(declared) else "", 0
            kind = kinds.kind_of(declared, head[: kinds.HEAD_BYTES], charset)
            if kind is None:
                raise unsupported(_BINARY if kinds.may_be_readable(declared) else declared)
            limit = _document_limit(settings) if kind == "document" else page_bytes
            limit = max(limit, _document_limit(settings)) if kind == "api" else limit
            body, url, status = head, str(response.url), response.status_code
            for size in likely_sizes(expected, limit) if announced <= limit else ():
                if room:
                    await room.reserve(size, is_document=kind in ("document", "api"))
                if len(body := await read_past(size, chunks, body)) <= size:
                    return Download(url=url, status=status, kind=kind, charset=charset, body=body)
        except WebError as error:
            if error.code != ErrorCode.FETCH_TOO_LARGE:
                raise
    raise _too_large(kind, declared, settings, page_bytes)


def unsupported(content: str) -> WebError:
    message = Message(
        "http.unsupported",
        "The address serves {content}, and http reads only HTML, text, JSON, PDF, Office files "
        "and EPUB.",
        "Fetch a page that describes the file.",
        content=content,
    )
    return WebError(ErrorCode.UNSUPPORTED_CONTENT_TYPE, message)


def _document_limit(settings: Settings) -> int:
    return settings.max_pdf_mb * 1_000_000


async def read_past(size: int, chunks: _Chunks, start: bytes = b"") -> bytes:
    """`start` and the next chunks, until there are more than `size` bytes or the body ends."""
    body = io.BytesIO()
    body.write(start)
    while body.tell() <= size and (chunk := await anext(chunks, None)) is not None:
        body.write(chunk)
    return body.getvalue()


async def _gunzip(head: bytes, rest: _Chunks) -> _Chunks:
    """Unpack in small steps, so that a gzip bomb costs no more than the caller reads."""
    member = zlib.decompressobj(wbits=31)
    chunk: bytes | None = head
    with contextlib.suppress(zlib.error):
        while chunk is not None:
            packed = io.BytesIO(chunk)  # a reply that was read before comes as one chunk
            while data := packed.read(_STEP_BYTES):
                if member.eof:
                    if not data.startswith(_GZIP[:1]):  # padding after the last member
                        return
                    member = zlib.decompressobj(wbits=31)
                yield member.decompress(data, _STEP_BYTES)
                unread = member.unused_data if member.eof else member.unconsumed_tail
                packed.seek(-len(unread), io.SEEK_CUR)
                await asyncio.sleep(0)
            chunk = await anext(rest, None)
    if not member.eof:
        cause = Message("http.bad-gzip", "The gzipped file is damaged or cut short.")
        raise WebError(ErrorCode.PROVIDER_ERROR, cause, remedy=ANOTHER_COPY)


def _too_large(
    kind: kinds.BodyKind | None, declared: str, settings: Settings, page_bytes: int
) -> WebError:
    """`kind` is None if the announced length passed every limit, so that nothing was read."""
    if kind is None and not kinds.may_be_readable(declared):
        return unsupported(declared)
    if kind in ("document", "api") or (kind is None and kinds.is_document_type(declared)):
        cause = "The file is larger than the limit of {count} MB for a document."
        remedy = 'To raise it, run "websearch config set providers.http.max_pdf_mb N".'
        message = Message("http.file-too-large", cause, remedy, count=settings.max_pdf_mb)
    else:
        said = "The page is larger than the limit of {count} MB.", "Fetch a more specific page."
        message = Message("http.page-too-large", *said, count=page_bytes // 1_000_000)
    return WebError(ErrorCode.FETCH_TOO_LARGE, message)
