"""The bound on the bytes that downloads hold, from their first byte until they are converted."""

import contextlib

from attrs import frozen

from websearch import Context, WorkQueue
from websearch_http._settings import Settings

_UNCOUNTED_BYTES = 500_000
_USUAL_BYTES = 5_000_000
# Apart, since documents may wait long for their turn, and large files would leave no room.
_PAGES = WorkQueue("large pages", capacity=100_000_000, backlog=200_000_000)
_DOCUMENTS = WorkQueue("documents", capacity=100_000_000, backlog=200_000_000)
_LARGE_FILES = WorkQueue("large files", capacity=150_000_000, backlog=450_000_000)


@frozen
class Room:
    """Memory for one download, which is given back when `held` is closed."""

    _held: contextlib.AsyncExitStack
    _context: Context[Settings]

    async def reserve(self, size: int, *, is_document: bool) -> None:
        """While it waits, the rest of the body stays with the site."""
        if size > _UNCOUNTED_BYTES:
            queue = _LARGE_FILES if size > _USUAL_BYTES else _DOCUMENTS if is_document else _PAGES
            await self._held.enter_async_context(queue.turn(size, self._context.time_left()))


def likely_sizes(announced: int, limit: int) -> list[int]:
    """What to reserve, each once the body has outgrown the one before.

    Two downloads never wait for each other's room, since each size is from a later queue.
    """
    sizes = [announced] if announced else [_UNCOUNTED_BYTES, _USUAL_BYTES]
    return [*(size for size in sizes if size < limit), limit]
