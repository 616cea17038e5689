"""Saving a site's pages with their words, and getting them back."""

import contextlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx

from websearch import FetchResult, page_identity
from websearch_crawl import Page, SavedPage
from websearch_index._database import damaged, only_writer, writing
from websearch_index._sections import rows_of

_COMMIT_SECONDS = 1
_FASTEST = 1
_DETAILS = ("status_code", "format", "verbatim", "truncated", "warnings", "anchors")


class PageStore:
    """The crawler's `Store`. A page is written whole or not at all. It commits each second."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path = database, path
        self._begun = 0.0

    def urls(self) -> list[str]:
        return [url for (url,) in self._database.execute("SELECT url FROM pages")]

    def load(self, url: str) -> SavedPage | None:
        row = self._database.execute(
            "SELECT text, record FROM pages JOIN texts ON texts.page = id"
            " JOIN records ON records.page = id WHERE url = ?",
            [url],
        ).fetchone()
        return row and SavedPage(
            text=_unpacked(row[0], self._path), record=_unpacked(row[1], self._path)
        )

    def save(self, page: Page, record: str) -> None:
        result, run = page.result, self._database.execute
        assert result is not None
        fetched_at = (result.fetched_at or datetime.now(UTC)).astimezone(UTC).isoformat()
        with self._together():
            if page.change != "unchanged":
                self._delete(page.url)
                self._insert(page.url, result)
            run("UPDATE pages SET fetched_at = ? WHERE url = ?", [fetched_at, page.url])
            run(
                "REPLACE INTO records SELECT id, ? FROM pages WHERE url = ?",
                [_packed(record), page.url],
            )

    def remove(self, url: str) -> None:
        with self._together():
            self._delete(url)

    def describe(self, origin: dict[str, Any], gap: str | None) -> None:
        with self._together():
            self._database.execute("REPLACE INTO site VALUES (1, ?, ?)", [json.dumps(origin), gap])

    def commit(self) -> None:
        if self._database.in_transaction:
            self._database.execute("COMMIT")

    @contextlib.contextmanager
    def _together(self) -> Iterator[None]:
        if not self._database.in_transaction:
            self._database.execute("BEGIN IMMEDIATE")
            self._begun = time.monotonic()
        try:
            yield
        except BaseException:
            self._database.rollback()
            raise
        if time.monotonic() > self._begun + _COMMIT_SECONDS:
            self.commit()

    def _delete(self, url: str) -> None:
        run = self._database.execute
        for (page,) in run("SELECT id FROM pages WHERE url = ?", [url]).fetchall():
            run("DELETE FROM words WHERE rowid IN (SELECT id FROM sections WHERE page = ?)", [page])
            for table in ("sections", "texts", "records"):
                run(f"DELETE FROM {table} WHERE page = ?", [page])
            run("DELETE FROM pages WHERE id = ?", [page])

    def _insert(self, url: str, result: FetchResult) -> None:
        run, address = self._database.execute, httpx.URL(result.url)
        rows = list(rows_of(result))
        # A Markdown file has no title but its first heading.
        title = result.title or next((name for row in rows for name in row.section.headings), None)
        page = run(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, '')",
            [
                *(url, result.url, identity(url), identity(result.url)),
                *(address.raw_host.decode(), address.raw_path.decode().partition("?")[0]),
                *(title, result.published_at),
            ],
        ).lastrowid
        details = json.dumps({name: getattr(result, name) for name in _DETAILS})
        run("INSERT INTO texts VALUES (?, ?, ?)", [page, _packed(details), _packed(result.content)])
        for row in rows:
            section = run(
                "INSERT INTO sections VALUES (NULL, ?, ?, ?, ?, ?)",
                [page, row.section.start, row.section.end, row.kind, row.checksum],
            ).lastrowid
            run(
                "INSERT INTO words (rowid, title, above, heading, body, link, text)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                [section, *row.words, row.section.url, row.section.text],
            )


@contextlib.contextmanager
def page_store(path: Path) -> Iterator[PageStore]:
    """Whatever ends the block, the pages that were saved whole are kept. No page, no file."""
    with only_writer(path), writing(path) as database:
        store = PageStore(database, path)
        try:
            yield store
        finally:
            store.commit()
            if not database.execute("SELECT 1 FROM pages").fetchone():
                database.close()
                path.unlink()


def identity(url: str) -> str:
    return page_identity(url, ignore_slash=True)


def find_page(database: sqlite3.Connection, url: str) -> int | None:
    row = database.execute(
        "SELECT id FROM pages WHERE asked = ?1 OR found = ?1 ORDER BY address != ?2",
        [identity(url), url],
    ).fetchone()
    return row[0] if row else None


def load_page(database: sqlite3.Connection, path: Path, page: int) -> FetchResult:
    address, title, published_at, fetched_at, details, text = database.execute(
        "SELECT address, title, published_at, fetched_at, details, text"
        " FROM pages JOIN texts ON page = id WHERE id = ?",
        [page],
    ).fetchone()
    fields = json.loads(_unpacked(details, path))
    return FetchResult(
        **fields | {"anchors": map(tuple, fields["anchors"])},
        url=address,
        content=_unpacked(text, path),
        title=title,
        published_at=published_at,
        fetched_at=datetime.fromisoformat(fetched_at),
        cached=True,
    )


def _packed(text: str) -> bytes:
    return zlib.compress(text.encode(), _FASTEST)


def _unpacked(data: bytes, path: Path) -> str:
    try:
        return zlib.decompress(data).decode()
    except zlib.error as error:
        raise damaged(path, error) from None
