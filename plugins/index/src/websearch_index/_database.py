"""One site's file: its tables, and opening it without ever changing one that is not ours to.

Each site has a file of its own, so that removing it frees the space at once, and so that damage and
writers touch only that site. It has a rollback journal and no WAL: a file that nobody is writing is
then complete by itself, can be copied, and can be read in a read-only folder.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from websearch import ErrorCode, WebError

FORMAT = 1
_APPLICATION_ID = 0x57534958  # "WSIX"
_BUSY_SECONDS = 10
_PRIMARY_CODE = 0xFF
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
-- One row. `origin` says in JSON where the pages come from, and `gap` why some are missing.
CREATE TABLE IF NOT EXISTS site (id INTEGER PRIMARY KEY, origin TEXT NOT NULL, gap TEXT);
-- `url` was asked for, and `address` is where that led. `asked` and `found` are their identities.
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, address TEXT NOT NULL, asked TEXT NOT NULL,
    found TEXT NOT NULL, host TEXT NOT NULL, path TEXT NOT NULL, title TEXT, published_at TEXT,
    fetched_at TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS pages_asked ON pages (asked);
CREATE INDEX IF NOT EXISTS pages_found ON pages (found);
-- Each is compressed. `record` is the crawler's, and `details` is JSON.
CREATE TABLE IF NOT EXISTS texts (page INTEGER PRIMARY KEY, details BLOB, text BLOB);
CREATE TABLE IF NOT EXISTS records (page INTEGER PRIMARY KEY, record BLOB);
-- A page's sections have consecutive ids, which are also their rowids in `words`.
CREATE TABLE IF NOT EXISTS sections (
    id INTEGER PRIMARY KEY, page INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL,
    kind TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS sections_page ON sections (page);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, above, heading, body, link UNINDEXED, text UNINDEXED, tokenize = 'porter ascii');
COMMIT;
"""


@contextlib.contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """One consistent view of the file. None if it is gone, or was never filled."""
    with _explaining(path):
        if not path.exists():
            yield None
            return
        with contextlib.closing(_connect(path)) as database:
            database.execute("BEGIN")
            yield database if _has_tables(database, path) else None


@contextlib.contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """For a whole run, since SQLite's own lock holds only from one commit to the next."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(path.with_suffix(".lock"), blocking=False, mode=0o600):
            yield
    except Timeout:
        cause = f"Another process is adding or refreshing {path.stem}."
        raise _error(cause, "Try again when that has ended.") from None


@contextlib.contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Makes the file if need be. What is not committed in the block is undone."""
    with _explaining(path):
        with contextlib.suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        with contextlib.closing(_connect(path)) as database:
            if not _has_tables(database, path):
                database.executescript(_SCHEMA)
            elif (problem := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise damaged(path, problem)
            # Spilling would lock readers out until the commit.
            database.execute("PRAGMA cache_spill = OFF")
            yield database


def _connect(path: Path) -> sqlite3.Connection:
    # Even a reader may have to roll back what a killed writer left. "rw" never makes a file.
    address = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)


def _has_tables(database: sqlite3.Connection, path: Path) -> bool:
    (pages,), (application,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone()
        for name in ("page_count", "application_id", "user_version")
    )
    # SQLite takes a file of one byte for an empty database.
    if not pages and not path.stat().st_size:
        return False
    if application != _APPLICATION_ID:
        raise damaged(path, "it is no index of websearch")
    if version > FORMAT:
        cause = f"{path} has format {version}, from a newer websearch. It was left as it is."
        raise _error(cause, "Upgrade websearch.")
    return True


def damaged(path: Path, problem: object) -> WebError:
    cause = f"{path} is damaged: {problem}. It was left as it is."
    return _error(cause, f'Run "websearch index remove {path.stem}", and add the site again.')


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, error) from None
        remedy = {
            sqlite3.SQLITE_BUSY: "Try again.",
            sqlite3.SQLITE_FULL: "Free some space, and run the same command again.",
        }.get(code, "Check the disk and the file's permissions, and try again.")
        raise _error(f"{path} could not be used: {error}. What it held is kept.", remedy) from None


def _error(cause: str, remedy: str) -> WebError:
    return WebError(ErrorCode.PROVIDER_ERROR, cause, remedy=remedy, provider="index")
