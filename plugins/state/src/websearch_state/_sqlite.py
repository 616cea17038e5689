"""The store in SQLite, for the processes of one machine."""

import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

from attrs import astuple

from websearch import Cooldown, Message
from websearch_state._database import Database
from websearch_state._store import NOTE_PREFIX, Budget, Count, first_spent

T = TypeVar("T")
_SCHEMA = """
CREATE TABLE counts (
    day TEXT, provider TEXT, attempts INTEGER NOT NULL, failures INTEGER NOT NULL,
    PRIMARY KEY (day, provider)
) WITHOUT ROWID;
CREATE TABLE months (month TEXT PRIMARY KEY, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE turns (provider TEXT PRIMARY KEY, taken REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE rests (
    provider TEXT, account TEXT, until REAL NOT NULL, code TEXT NOT NULL,
    PRIMARY KEY (provider, account)
) WITHOUT ROWID;
CREATE TABLE claims (key TEXT PRIMARY KEY, until REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE cache (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, until REAL NOT NULL, value BLOB NOT NULL
);
CREATE INDEX cache_by_end ON cache (until);
CREATE TABLE cache_size (bytes INTEGER NOT NULL);
INSERT INTO cache_size VALUES (0);
CREATE TRIGGER cache_grows AFTER INSERT ON cache
    BEGIN UPDATE cache_size SET bytes = bytes + length(new.value); END;
CREATE TRIGGER cache_shrinks AFTER DELETE ON cache
    BEGIN UPDATE cache_size SET bytes = bytes - length(old.value); END;
"""
_ADD_COUNT = """
INSERT INTO counts VALUES (?, ?, ?, ?) ON CONFLICT (day, provider) DO UPDATE
SET attempts = attempts + excluded.attempts, failures = failures + excluded.failures
"""
_ADD_CHECKSUM = """
INSERT INTO months VALUES (?, ?) ON CONFLICT (month) DO UPDATE
SET checksum = checksum + excluded.checksum
"""
_BEGIN_COOLDOWN = """
INSERT INTO rests VALUES (?, ?, ?, ?) ON CONFLICT (provider, account) DO UPDATE
SET until = excluded.until, code = excluded.code WHERE excluded.until > until
"""


class SqliteStore:
    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _SCHEMA)
        self.name = self._database.name

    def _rows(self, query: str, *values: object, wait: bool = True) -> list[Any]:
        if wait and self._database.is_absent():  # looking leaves no file behind
            return []
        return self._database.run(lambda db: db.execute(query, values).fetchall(), wait=wait)

    def _change(self, work: Callable[[Connection], T], *, durable: bool = False) -> T:
        """Every change survives a killed process. A `durable` one survives a power cut too."""

        def transaction(db: Connection) -> T:
            db.execute("PRAGMA synchronous = FULL" if durable else "PRAGMA synchronous = NORMAL")
            db.execute("BEGIN IMMEDIATE")
            with db:
                return work(db)

        return self._database.run(transaction)

    def cached(self, key: str, *, wait: bool = True) -> bytes | None:
        query = "SELECT value FROM cache WHERE key = ? AND until > ?"
        rows = self._rows(query, key, time.time(), wait=wait)
        return rows[0][0] if rows else None

    def keep(self, key: str, value: bytes, seconds: float, max_bytes: int) -> None:
        def work(db: Connection) -> None:
            now = time.time()
            db.execute("DELETE FROM cache WHERE key = ? OR until <= ?", (key, now))
            db.execute("INSERT INTO cache VALUES (NULL, ?, ?, ?)", (key, now + seconds, value))
            while db.execute(
                "DELETE FROM cache WHERE id = (SELECT min(id) FROM cache)"
                " AND (SELECT bytes FROM cache_size) > ?",
                (max_bytes,),
            ).rowcount:
                pass

        self._change(work)

    def forget(self, key: str) -> None:
        self._change(lambda db: db.execute("DELETE FROM cache WHERE key = ?", (key,)))

    def clear_cache(self) -> int:
        def work(db: Connection) -> int:
            uncounted = "DELETE FROM cache WHERE until <= ? OR key GLOB ?"
            db.execute(uncounted, (time.time(), f"{NOTE_PREFIX}*"))
            return db.execute("DELETE FROM cache").rowcount

        removed = self._change(work)
        self._rows("PRAGMA wal_checkpoint(TRUNCATE)")  # gives the space back
        return removed

    def claim(self, key: str, seconds: float) -> bool:
        def work(db: Connection) -> bool:
            now = time.time()
            db.execute("DELETE FROM claims WHERE until <= ?", (now,))
            insert = "INSERT OR IGNORE INTO claims VALUES (?, ?)"
            return db.execute(insert, (key, now + seconds)).rowcount == 1

        return self._change(work)

    def extend_claim(self, key: str, seconds: float) -> None:
        def work(db: Connection) -> None:
            if seconds:
                db.execute(
                    "UPDATE claims SET until = ? WHERE key = ?", (time.time() + seconds, key)
                )
            else:
                db.execute("DELETE FROM claims WHERE key = ?", (key,))

        self._change(work)

    def reserve(self, day: str, budgets: Sequence[Budget]) -> tuple[Budget, str] | None:
        def work(db: Connection) -> tuple[Budget, str] | None:
            if not (spent := first_spent(budgets, self._checked_counts(db, day[:7]), day)):
                _add_counts(db, [Count(day, budget.holder, 1, 0) for budget in budgets])
            return spent

        return self._change(work, durable=True)

    def take_turn(self, name: str, seconds: float) -> float:
        def work(db: Connection) -> float:
            now = time.time()
            for (taken,) in db.execute("SELECT taken FROM turns WHERE provider = ?", [name]):
                if 0 <= now - taken < seconds:  # one in the future means the clock was set back
                    return float(seconds - (now - taken))
            db.execute("REPLACE INTO turns VALUES (?, ?)", (name, now))
            return 0

        return self._change(work)

    def add_counts(self, counts: Sequence[Count]) -> None:
        self._change(lambda db: _add_counts(db, counts))

    def counts(self, month: str) -> list[Count]:
        def work(db: Connection) -> list[Count]:
            db.execute("BEGIN")
            with db:
                return self._checked_counts(db, month)

        return [] if self._database.is_absent() else self._database.run(work)

    def _checked_counts(self, db: Connection, month: str) -> list[Count]:
        """SQLite would not notice a changed byte, which could leave a spent budget unspent."""
        days = f"{month}-01", f"{month}-31"
        rows = db.execute("SELECT * FROM counts WHERE day BETWEEN ? AND ?", days).fetchall()
        counts = [Count(*row) for row in rows]
        saved = db.execute("SELECT checksum FROM months WHERE month = ?", [month]).fetchone()
        are_numbers = all(type(c.attempts) is type(c.failures) is int for c in counts)
        if not are_numbers or (saved or (0,)) != (sum(map(_checksum, counts)),):
            detail = Message("state.checksum", "its counts do not match their checksum")
            raise self._database.damaged(detail)
        return counts

    def begin_cooldown(self, cooldown: Cooldown) -> None:
        def work(db: Connection) -> None:
            db.execute("DELETE FROM rests WHERE until <= ?", (time.time(),))
            db.execute(_BEGIN_COOLDOWN, astuple(cooldown))

        self._change(work)

    def cooldowns(self, *, wait: bool = True) -> list[Cooldown]:
        rows = self._rows("SELECT * FROM rests WHERE until > ?", time.time(), wait=wait)
        return [Cooldown(provider=p, account=a, until=u, code=c) for p, a, u, c in rows]

    def end_cooldowns(self, provider: str) -> int:
        query = "DELETE FROM rests WHERE provider = ? AND until > ?"
        return self._change(lambda db: db.execute(query, (provider, time.time())).rowcount)

    def is_volatile(self) -> bool:
        return False

    def close(self) -> None:
        self._database.close()


def _checksum(count: Count) -> int:
    """A month's is the sum of these, so it can be kept up without reading the month."""
    return count.attempts * zlib.crc32(f"{count.day} {count.holder}".encode())


def _add_counts(db: Connection, counts: Sequence[Count]) -> None:
    db.executemany(_ADD_COUNT, counts)
    db.executemany(_ADD_CHECKSUM, [(count.day[:7], _checksum(count)) for count in counts])
