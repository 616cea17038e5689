"""Reading a reply's body, if it is of a kind and a size that can be used."""

import contextlib
import io
from collections.abc import AsyncGenerator
from typing import cast

import httpx
from attrs import field, frozen

from websearch import WebError
from websearch_http._kinds import HEAD_BYTES, Kind, kind_of, may_be_readable, media_type

MAX_PAGE_BYTES = 5_000_000


@frozen(kw_only=True)
class Download:
    url: str
    status: int
    kind: Kind
    charset: str | None
    body: bytes = field(repr=False)


def chunks_of(response: httpx.Response) -> contextlib.aclosing[AsyncGenerator[bytes, None]]:
    """The body in pieces, for a reader that may stop early."""
    return contextlib.aclosing(cast("AsyncGenerator[bytes, None]", response.aiter_bytes()))


async def download(response: httpx.Response, max_pdf_bytes: int) -> Download:
    """Only the first bytes are read of what is then refused."""
    declared = media_type(response.headers.get("content-type", ""))
    charset = response.charset_encoding
    length = response.headers.get("content-length", "")
    announced = int(length) if length.isdecimal() else 0
    head = b""
    kind: Kind | None = None
    async with chunks_of(response) as chunks:
        try:
            while len(head) < HEAD_BYTES and (chunk := await anext(chunks, None)) is not None:
                head += chunk
            kind = kind_of(declared, head[:HEAD_BYTES], charset)
            if kind is None:
                raise _unsupported(declared)
            limit = max_pdf_bytes if kind == "pdf" else MAX_PAGE_BYTES
            if announced <= limit and (body := await _whole(head, chunks, limit)) is not None:
                url, status = str(response.url), response.status_code
                return Download(url=url, status=status, kind=kind, charset=charset, body=body)
        except WebError as error:
            if error.code != "WEB_FETCH_TOO_LARGE":
                raise
    raise _too_large(kind, declared, max_pdf_bytes)


async def _whole(head: bytes, rest: AsyncGenerator[bytes, None], limit: int) -> bytes | None:
    """None as soon as the body passes the limit."""
    body = io.BytesIO()
    body.write(head)
    async for chunk in rest:
        body.write(chunk)
        if body.tell() > limit:
            return None
    return body.getvalue()


def _unsupported(declared: str) -> WebError:
    content = declared if not may_be_readable(declared) else "binary data"
    return WebError(
        "WEB_UNSUPPORTED_CONTENT_TYPE",
        f"The address serves {content}, and http reads only HTML, text, JSON and PDF. "
        "Fetch a page that describes the file.",
    )


def _too_large(kind: Kind | None, declared: str, max_pdf_bytes: int) -> WebError:
    """`kind` is None if the announced length passed every limit, so that nothing was read."""
    if kind is None and not may_be_readable(declared):
        return _unsupported(declared)
    if kind == "pdf" or (kind is None and declared.endswith(("/pdf", "/octet-stream"))):
        message = (
            f"The file is larger than the limit of {max_pdf_bytes / 1e6:g} MB for a PDF. "
            'To raise it, run "websearch config set providers.http.max_pdf_mb N".'
        )
    else:
        message = (
            f"The page is larger than the limit of {MAX_PAGE_BYTES / 1e6:g} MB. "
            "Fetch a more specific page."
        )
    return WebError("WEB_FETCH_TOO_LARGE", message)
