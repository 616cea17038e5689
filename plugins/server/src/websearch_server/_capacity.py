"""The limit on searches and fetches at once."""

import asyncio
import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator

from websearch import ErrorCode, WebError

# Of the places that other tokens are not using.
_SHARE_OF_A_TOKEN = 0.8
_CALLS_AT_FULL_SPEED, _STAGGER_SECONDS = 40, 0.015


class Capacity:
    """Work past the limit is refused, not queued, so that memory and waiting stay bounded."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._held = Counter[str | None]()
        self._starting = defaultdict[str | None, asyncio.Lock](asyncio.Lock)

    @property
    def in_use(self) -> int:
        return self._held.total()

    @contextlib.contextmanager
    def reserve(self, calls: int, caller: str | None) -> Iterator[None]:
        """`caller` is None on a server without tokens, where there is nobody to keep room for."""
        held, free = self._held[caller], self.limit - self.in_use
        if calls > free:
            raise _busy(f"The server runs at most {self.limit} calls at once.")
        # A batch holds one place before it asks for the rest.
        if caller and calls and held > 1 and held >= _SHARE_OF_A_TOKEN * (held + free):
            raise _busy(f"This token has {held} calls running, and the rest is kept for others.")
        self._held[caller] += calls
        try:
            yield
        finally:
            self._held[caller] -= calls

    async def stagger(self, caller: str | None) -> None:
        """Before each page of a batch. Hundreds that start together hold the loop for a second."""
        if self._held[caller] > _CALLS_AT_FULL_SPEED:
            async with self._starting[caller]:
                await asyncio.sleep(_STAGGER_SECONDS)


def _busy(cause: str) -> WebError:
    return WebError(ErrorCode.SERVER_BUSY, cause, remedy="Try again soon.", retry_after=1)
