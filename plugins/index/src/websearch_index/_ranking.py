"""Finding the sections of one site that match a query's terms, and ranking their pages."""

import math
import re
import sqlite3
from bisect import insort
from collections.abc import Callable, Mapping
from typing import NamedTuple

from attrs import define, field

from websearch_index._sections import Kind
from websearch_index._words import Term

# Of a word in the title, the outer headings, the nearest heading and the text.
_COLUMNS = "1, 1.5, 3, 1"
_OF_A_TERM = f"SELECT rowid, -? * bm25(words, {_COLUMNS}), ?, ? FROM words WHERE words MATCH ?"
_KINDS: dict[Kind, float] = {"prose": 1, "code": 0.8, "notes": 0.5, "listing": 0.4, "links": 0.3}
_ASKS_FOR_NOTES = re.compile(
    r"(?i)\b(?:release[sd]?|change ?log|new in|(?:added|changed|removed|fixed) in|what.s new"
    r"|(?:what|which) version)\b"
)
_SECTIONS = 200
_SECTIONS_OF_A_PAGE = 4
_EACH_FURTHER_SECTION = 0.35
_MOST_FOR_GUESSES = 0.6
_REPEATED = 0.3
_TIMES_AS_LONG = 5
_LEAST_RARITY = 1e-6


class Hit(NamedTuple):
    """A section. `own_score` is for the query's own words, and `terms` has a bit for each term."""

    page: int
    id: int
    start: int
    end: int
    own_score: float
    terms: int
    score: float


@define
class Found:
    """A page of a site, with its sections, best first."""

    page: int
    hits: list[Hit] = field(factory=list)

    @property
    def score(self) -> float:
        best = self.hits[:_SECTIONS_OF_A_PAGE]
        return sum(hit.score * _EACH_FURTHER_SECTION**rank for rank, hit in enumerate(best))


class SiteSearch:
    """`counts` says for each term how many of the site's `total` sections hold it."""

    def __init__(self, database: sqlite3.Connection, terms: list[Term]) -> None:
        self.database = database
        (self.total,) = database.execute("SELECT count(*) FROM sections").fetchone()
        count = "SELECT count(*) FROM words WHERE words MATCH ?"
        self.counts = {term: database.execute(count, [term.match]).fetchone()[0] for term in terms}

    def pages(
        self,
        query: str,
        weights: Mapping[Term, float],
        is_wanted: Callable[[str], bool],
        count: int,
    ) -> list[Found]:
        """At least `count` of them, if there are as many. Bits are in the order of `weights`."""
        is_taken: dict[int, bool] = {}
        copies: dict[int, list[Hit]] = {}
        pages: dict[int, Found] = {}
        taken = 0
        for checksum, *fields in self._sections(query, weights):
            hit = Hit(*fields)
            if hit.page not in is_taken:
                (address,) = self._one("SELECT address FROM pages WHERE id = ?", hit.page)
                is_taken[hit.page] = is_wanted(address)
            if is_taken[hit.page]:
                pages.setdefault(hit.page, Found(hit.page))
                copies.setdefault(checksum, []).append(hit)
                if (taken := taken + 1) >= _SECTIONS and len(pages) >= count:
                    break
        for hits in copies.values():
            original = self._original(hits)
            for hit in hits:
                scored = hit if hit is original else hit._replace(score=hit.score * _REPEATED)
                insort(pages[hit.page].hits, scored, key=lambda each: -each.score)
        return list(pages.values())

    def _original(self, copies: list[Hit]) -> Hit:
        """The best copy of a section, unless it is on a page that has the whole manual."""
        if len(copies) == 1:
            return copies[0]
        sizes = [len(self._ids(hit.page)) for hit in copies]
        most = _TIMES_AS_LONG * min(sizes)
        return next(hit for hit, size in zip(copies, sizes, strict=True) if size <= most)

    def has(self, page: int, term: Term) -> bool:
        ids = self._ids(page)
        within = "SELECT EXISTS (SELECT 1 FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?)"
        return bool(self.counts[term] and self._one(within, term.match, ids[0], ids[-1])[0])

    def _ids(self, page: int) -> range:
        first, last = self._one("SELECT min(id), max(id) FROM sections WHERE page = ?", page)
        return range(first, last + 1)

    def _one(self, statement: str, *values: object) -> sqlite3.Row:
        row: sqlite3.Row = self.database.execute(statement, values).fetchone()
        return row

    def _sections(self, query: str, weights: Mapping[Term, float]) -> sqlite3.Cursor:
        """BM25, term by term, since FTS5 can neither weigh a term nor tell which ones matched."""
        scored = ["SELECT 0 AS id, 0 AS score, 0 AS is_guess, 0 AS bit WHERE 0"]
        values: list[object] = []
        for bit, (term, weight) in enumerate(weights.items()):
            if found := self.counts[term]:
                # The rarity by which bm25() multiplies gives way to one that holds for all sites.
                own = math.log((self.total - found + 0.5) / (found + 0.5))
                factor = weight / (own if own > 0 else _LEAST_RARITY)
                scored.append(_OF_A_TERM)
                values += [factor, term.is_guess, _bit(bit), term.match]
        kinds = _KINDS | ({"notes": 1} if _ASKS_FOR_NOTES.search(query) else {})
        by_kind = " ".join(f"WHEN '{kind}' THEN {weight}" for kind, weight in kinds.items())
        return self.database.execute(
            f"""
            WITH terms AS ({" UNION ALL ".join(scored)}),
            sums AS (
                SELECT id, sum(score * NOT is_guess) AS own, sum(score * is_guess) AS guessed,
                    sum(bit) AS bits
                FROM terms GROUP BY id HAVING own > 0)
            SELECT checksum, page, id, start, end, own, bits,
                (own + min(guessed, own * {_MOST_FOR_GUESSES})) * CASE kind {by_kind} END AS score
            FROM sums JOIN sections USING (id) ORDER BY score DESC
            """,
            values,
        )


def _bit(number: int) -> int:
    return 1 << number if number < 63 else 0


def rarity(found: int, total: int) -> float:
    return math.log(1 + (total - found + 0.5) / (found + 0.5))
