"""Where a crawl keeps its pages, so that a later run can resume or refresh it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from attrs import frozen

from websearch_crawl._values import Page


@frozen(kw_only=True)
class SavedPage:
    """A page's `text`, and the `record` that was saved with it. `path` becomes `Page.path`."""

    text: str
    record: str
    path: Path | None = None


class Store(Protocol):
    """A protocol for saving a crawl. Pages are keyed by `Page.url`, as it was first saved.

    Methods are called one at a time, in the run's event loop. An exception ends the run.
    """

    def urls(self) -> Iterable[str]:
        """The URLs of all saved pages."""

    def load(self, url: str, /) -> SavedPage | None: ...

    def save(self, page: Page, record: str, /) -> Path | None:
        """Save `page.result.content` and `record`, both or neither. Returns the file, if any.

        `record` holds what a later run needs. For an `unchanged` page, write only `record`.
        """

    def remove(self, url: str, /) -> None:
        """Called only with `prune`, for a page that is gone."""
