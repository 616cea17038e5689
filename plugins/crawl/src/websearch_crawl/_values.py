"""What comes out of a crawl or a map."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from attrs import frozen

from websearch import FetchResult, WebError

Source = Literal["start", "llms.txt", "sitemap", "link"]
Change = Literal["added", "changed", "unchanged", "gone"]
Reason = Literal[
    "limit",
    "unfinished",
    "depth",
    "outside",
    "excluded",
    "robots",
    "noindex",
    "nofollow",
    "asset",
    "endless",
    "duplicate",
    "failed",
]


@frozen(kw_only=True)
class Chunk:
    """A section of a page, or a part of a long one, that can be understood alone.

    `id` survives changes to other sections, and `digest` changes with `text`. `text` repeats
    context that the offsets `start` and `end` cut off, such as a table's header.
    """

    id: str
    url: str
    headings: tuple[str, ...]
    text: str
    digest: str
    start: int
    end: int


@frozen(kw_only=True)
class Page:
    """The outcome for one `url`: a `result` with the whole text, or an `error`.

    `depth` counts links from the start page, `path` is its file under `out`, and `digest` is the
    text's SHA-256. `change` compares it with the saved copy, unless it failed or was not requested.
    """

    url: str
    depth: int
    result: FetchResult | None = None
    error: WebError | None = None
    path: Path | None = None
    digest: str | None = None
    change: Change | None = None
    chunks: tuple[Chunk, ...] = ()


@frozen(kw_only=True)
class MapEntry:
    """A page of a site, and where it was found."""

    url: str
    title: str | None = None
    source: Source


@frozen(kw_only=True)
class LeftOut:
    """How many addresses were left out for one reason, and the first of them."""

    reason: Reason
    count: int
    example: str


@frozen(kw_only=True)
class Summary:
    """The counts of a run. `stopped` is the error that ended it early.

    `reused` pages came from an earlier run, and were downloaded between `oldest` and `newest`.
    """

    pages: int
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...]
    stopped: WebError | None
    reused: int = 0
    oldest: datetime | None = None
    newest: datetime | None = None
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    gone: int = 0
