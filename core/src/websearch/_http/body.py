"""Reading a reply's body with a bound on its decoded size."""

import zlib
from collections.abc import AsyncIterator, Iterator

import httpx

from websearch._errors import WebError

MAX_REPLY_BYTES = 5_000_000
_STEP = 65_536
_MAX_LAYERS = 3


class _Inflater:
    """One layer of gzip or deflate, expanded a step at a time."""

    def __init__(self) -> None:
        self._state = zlib.decompressobj(wbits=47)
        self._fed = False

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._fed = True
        while True:
            if self._state.eof:
                if not data.startswith(b"\x1f"):  # nothing, or padding after the last member
                    return
                self._state = zlib.decompressobj(wbits=47)
            step = self._state.decompress(data, _STEP)
            data = self._state.unused_data if self._state.eof else self._state.unconsumed_tail
            if step:
                yield step
            elif not data:
                return

    @property
    def cut_short(self) -> bool:
        return self._fed and not self._state.eof


class BoundedBody(httpx.AsyncByteStream):
    """The decoded body of `raw`. No layer of it may pass `max_bytes`."""

    def __init__(self, raw: httpx.AsyncByteStream, encodings: str, length: str, max_bytes: int):
        self._raw = raw
        self._encodings = [
            name for name in encodings.lower().replace(",", " ").split() if name != "identity"
        ]
        self._declared = int(length) if length.isdecimal() and len(length) < 30 else 0
        self._max_bytes = max_bytes
        self._layers: list[_Inflater] = []
        self._sizes = [0] * (_MAX_LAYERS + 1)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            self._prepare()
            async for chunk in self._raw:
                for piece in self._expand(chunk, 0):
                    yield piece
            if any(layer.cut_short for layer in self._layers):
                raise httpx.DecodingError("the compressed reply was cut short")
        except zlib.error as error:
            raise httpx.DecodingError(f"the compressed reply is damaged: {error}") from None

    def _prepare(self) -> None:
        if self._declared > self._max_bytes:
            raise self._too_large()
        known = {"gzip", "x-gzip", "deflate"}.issuperset(self._encodings)
        if not known or len(self._encodings) > _MAX_LAYERS:
            names = ", ".join(self._encodings)[:60]
            raise httpx.DecodingError(f"the reply is encoded as {names}, which was not asked for")
        self._layers = [_Inflater() for _ in self._encodings]

    def _expand(self, data: bytes, depth: int) -> Iterator[bytes]:
        self._sizes[depth] += len(data)
        if self._sizes[depth] > self._max_bytes:
            raise self._too_large()
        if depth == len(self._layers):
            yield data
        else:
            for step in self._layers[depth].feed(data):
                yield from self._expand(step, depth + 1)

    def _too_large(self) -> WebError:
        limit = f"{self._max_bytes / 1e6:g} MB"
        return WebError("WEB_FETCH_TOO_LARGE", f"The reply is larger than the limit of {limit}.")

    async def aclose(self) -> None:
        await self._raw.aclose()
