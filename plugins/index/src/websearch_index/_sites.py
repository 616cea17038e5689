"""What the index holds: its files, and for each the addresses that it covers."""

import functools
import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from posixpath import commonpath, dirname
from typing import Any
from urllib.parse import unquote

from attrs import frozen

from websearch import WebError
from websearch_index._database import reading

ENDING = ".db"
_REMEMBERED_SITES = 1000


@frozen(kw_only=True)
class Site:
    """`places` are as `include_domains` takes them: a host, or `host/folder/`.

    `origin` is what `add` was given, and `gap` says why pages are missing, if some are.
    `fetched_at` is when the oldest page was read or last confirmed.
    """

    path: Path
    origin: dict[str, Any]
    places: tuple[str, ...]
    pages: int
    size: int
    fetched_at: datetime
    gap: str | None

    @property
    def name(self) -> str:
        return self.path.stem


@frozen
class Holdings:
    """`failures` has the error of each file that cannot be read."""

    sites: list[Site]
    failures: dict[str, WebError]

    @property
    def places(self) -> list[str]:
        return list(dict.fromkeys(place for site in self.sites for place in site.places))

    def unknown(self, domains: Sequence[str]) -> list[str]:
        """Those of which nothing is held. A site does not stand for its parent domain."""
        return [
            domain
            for domain in domains
            if not any(
                _contains(place, domain) or _contains(domain, place) for place in self.places
            )
        ]

    def partly_held(self, domains: Sequence[str]) -> list[str]:
        return [each for each in domains if not any(_contains(p, each) for p in self.places)]


def holdings(folder: Path | None) -> Holdings:
    found = Holdings([], {})
    for path in sorted(folder.glob(f"*{ENDING}")) if folder else ():
        try:
            state = path.stat()
            if site := _site(path, state.st_size, state.st_mtime_ns, state.st_ino):
                found.sites.append(site)
        except FileNotFoundError:  # removed just now
            continue
        except WebError as error:
            found.failures[path.stem] = error
    return found


@functools.lru_cache(_REMEMBERED_SITES)
def _site(path: Path, size: int, *version: int) -> Site | None:
    """Every search with `include_domains` asks, so a file is opened only when it has changed."""
    with reading(path) as database:
        if database is None:
            return None
        hosts = database.execute(
            "SELECT host, min(path), max(path), count(*), min(fetched_at) FROM pages"
            " GROUP BY host ORDER BY count(*) DESC"
        ).fetchall()
        if not hosts:
            return None
        origin, gap = database.execute("SELECT origin, gap FROM site").fetchone()
    return Site(
        path=path,
        origin=json.loads(origin),
        places=tuple(_place(host, first, last) for host, first, last, _, _ in hosts),
        pages=sum(row[3] for row in hosts),
        size=size,
        fetched_at=datetime.fromisoformat(min(row[4] for row in hosts)),
        gap=gap,
    )


def _place(host: str, first: str, last: str) -> str:
    """The deepest folder that holds all paths from `first` to `last`. `/docs` is in `/docs/`."""
    is_own_folder = last.startswith(f"{first}/")
    folder = first if is_own_folder else commonpath([dirname(first), dirname(last)]).rstrip("/")
    return f"{host}{folder}/" if folder else host


def _contains(outer: str, inner: str) -> bool:
    """Whether one place lies within another on the same host."""
    outer, inner = (f"{unquote(each).removeprefix('www.').rstrip('/')}/" for each in (outer, inner))
    return inner.startswith(outer)
