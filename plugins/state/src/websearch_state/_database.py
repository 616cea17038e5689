"""The file state.db: making it, holding it open, and saying what is wrong with it."""

import contextlib
import os
import random
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from websearch import Message
from websearch_state._store import FORMAT_VERSION, StoreError, WouldWaitError, unknown_version

T = TypeVar("T")
_LOCK_SECONDS = 5
_NO_VERSION = Message("state.no-version", "no version")
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_databases: "weakref.WeakSet[Database]" = weakref.WeakSet()
_held_for_fork: list["Database"] = []
_fork_lock = threading.Lock()


class Database:
    """One connection for all threads. Without a path, the database is in memory.

    SQLite never waits for a lock itself: `run` does, and leaves the connection free meanwhile.
    """

    def __init__(self, path: Path | None, schema: str) -> None:
        self.name = str(path or "The state in memory")
        self._path = path
        self._schema = f"{schema}\nPRAGMA user_version = {FORMAT_VERSION};"
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        with _fork_lock:
            _databases.add(self)

    def run(self, work: Callable[[sqlite3.Connection], T], *, wait: bool = True) -> T:
        """`work` is run again if it finds the database locked."""
        if not wait:
            return self._run_at_once(work)
        deadline = time.monotonic() + _LOCK_SECONDS
        pause = 0.001
        while True:
            try:
                with self._lock:
                    if not self._is_open():
                        self._open()
                    return self._run_checked(work)
            except (sqlite3.Error, OSError) as error:
                if _code(error) not in _BUSY or time.monotonic() > deadline:
                    raise self._store_error(error) from None
            time.sleep(random.uniform(0, pause))
            pause = min(pause * 2, 0.02)

    def is_absent(self) -> bool:
        return self._path is not None and not os.path.lexists(self._path)

    def _run_at_once(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._lock.acquire(blocking=False):
            try:
                if self._is_open():
                    return self._run_checked(work)
            except (sqlite3.Error, OSError, StoreError):
                pass  # the read that waits will say what is wrong
            finally:
                self._lock.release()
        raise WouldWaitError

    def _run_checked(self, work: Callable[[sqlite3.Connection], T]) -> T:
        assert self._connection is not None
        # Each time, since a newer program may have upgraded the file while this one runs.
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version != FORMAT_VERSION:
            raise (
                unknown_version(self.name, version) if version > 0 else self.damaged(_NO_VERSION)
            )
        return work(self._connection)

    def _is_open(self) -> bool:
        """False too if the file was moved away or emptied: counting there would be unseen."""
        if self._connection is None or self._path is None:
            return self._connection is not None
        try:
            found = self._path.stat()
        except FileNotFoundError:
            return False
        return found.st_ino == self._inode and found.st_size > 0

    def _open(self) -> None:
        if self._path is None:
            self._connection = _connect(":memory:")
            self._connection.executescript(self._schema)
            return
        self._disconnect()
        if not self._path.exists():
            _create(self._path.resolve(), self._schema)
        found = self._path.stat()
        if not found.st_size:  # SQLite would take it for a new database, with every budget unspent
            raise self.damaged(Message("state.empty-file", "it is empty"))
        self._connection, self._inode = _connect(f"{self._path.as_uri()}?mode=rw"), found.st_ino

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._path is not None and self._connection is not None:
            self._connection.close()
            self._connection = None

    def __del__(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _store_error(self, error: sqlite3.Error | OSError) -> StoreError:
        if _code(error) in _BUSY:
            said = "{name} is locked by another program.", "Close that program."
            return StoreError(Message("state.locked", *said, name=self.name))
        if _code(error) in _DAMAGED:
            return self.damaged(str(error))
        remedy = "Check that the disk has free space and that the folder can be written."
        values = {"name": self.name, "detail": getattr(error, "strerror", None) or error}
        return StoreError(
            Message("state.file-failed", "{name} cannot be used: {detail}.", remedy, **values)
        )

    def damaged(self, detail: str) -> StoreError:
        cause = "{name} is damaged ({detail})."
        remedy = (
            "Restore it from a backup, or delete it, which starts every budget again from zero."
        )
        return StoreError(Message("state.damaged", cause, remedy, name=self.name, detail=detail))


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=0, isolation_level=None, check_same_thread=False)


def _create(path: Path, schema: str) -> None:
    """The file appears whole or not at all, so one without tables is known to be damaged."""
    import filelock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
        if path.exists():
            return
        # The log of a deleted database would be played into the new one.
        for leftover in (f"{path}-wal", f"{path}-shm", f"{draft}-wal", f"{draft}-shm", str(draft)):
            Path(leftover).unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with contextlib.closing(_connect(draft.as_uri())) as connection:
            connection.executescript(
                "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = MEMORY;"
                f"BEGIN; {schema} COMMIT; PRAGMA journal_mode = WAL;"
            )
        draft.replace(path)


def _before_fork() -> None:
    """A child that inherits an open database believes that it holds the parent's file locks."""
    _fork_lock.acquire()
    for database in list(_databases):
        database._lock.acquire()
        _held_for_fork.append(database)
        database._disconnect()


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop()._lock.release()
    _fork_lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
