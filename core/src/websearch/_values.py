"""What goes into a call and what comes out of it."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from attrs import field, frozen

from websearch._freshness import Freshness

Kind = Literal["search", "fetch"]
TimeRange = Literal["day", "week", "month", "year"]
SafeSearch = Literal["off", "moderate", "strict"]
Match = Literal["strong", "weak", "none"]
Format = Literal["markdown", "text", "html"]
Verbatim = Literal["text", "code", "json"]
Spans = tuple[tuple[int, int, float], ...]
OnRedirect = Callable[[str, int], object]
Strategy = Literal["first", "failover", "merge"]
Rule = Literal["call", "temporary", "loaded", "claim", "order", "environment", "default", "only"]
Filter = Literal[
    "include_domains",
    "exclude_domains",
    "time_range",
    "language",
    "country",
    "safe_search",
    "published_after",
    "published_before",
]

# The metadata of a field that `to_json` leaves out.
NOT_IN_JSON = {"json": False}
KINDS: tuple[Kind, ...] = ("search", "fetch")
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}


@frozen(kw_only=True)
class SearchRequest:
    """One checked query, as a provider receives it.

    Domains are lower-case ASCII host names, `language` is a tag such as `de` or `pt-BR`,
    and `country` is an upper-case ISO 3166 code. Both dates are inclusive. `read` is above 0 when
    the provider would next be asked to fetch that many top pages: it may give their text at once.

    A provider that `takes_folders` may also get `host/folder/` in place of a domain. For any other,
    `folders` has the caller's own two lists, by which the core filters the results.
    """

    query: str
    max_results: int = 8
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    time_range: TimeRange | None = None
    language: str | None = None
    country: str | None = None
    safe_search: SafeSearch | None = None
    original_question: str | None = None
    _published_after: date | None = None
    published_before: date | None = None
    read: int = 0
    folders: tuple[tuple[str, ...], tuple[str, ...]] | None = None

    @property
    def published_after(self) -> date | None:
        """The caller's date, or the first day of `time_range`. A call never has both."""
        if self.time_range is None:
            return self._published_after
        return datetime.now(UTC).date() - timedelta(days=_DAYS[self.time_range])

    def with_site_operators(self, max_chars: int) -> str:
        """The query, with as many of the domain filters as fit, as `site:` operators.

        Leaving some out is safe, since the core filters the results as well.
        """
        included = " OR ".join(f"site:{domain}" for domain in self.include_domains)
        query = self.query
        for operator in (included, *(f"-site:{domain}" for domain in self.exclude_domains)):
            if operator and len(query) + 1 + len(operator) <= max_chars:
                query += f" {operator}"
        return query


@frozen(kw_only=True)
class FetchRequest:
    """One checked http(s) URL. The provider returns the whole page; the core pages and focuses.

    `max_age` is the age in seconds of the oldest copy that the caller takes, from any cache.
    `store` is false if no copy may be kept. `previous` is a copy that is no longer fresh: if the
    site confirms it, the provider may return that. `focus` is the caller's question, given only to
    a provider that declares it, to choose what to read of a document that it cannot read whole.

    `on_redirect` is given each redirect's target and status first, and may raise to refuse it.
    `max_bytes` raises the limit on the size of a `raw` download.
    """

    url: str
    raw: bool = False
    links: bool = False
    max_age: float | None = field(default=None, eq=False)
    store: bool = field(default=True, eq=False)
    focus: str = field(default="", eq=False, repr=False, metadata=NOT_IN_JSON)
    previous: "FetchResult | None" = field(default=None, eq=False, repr=False, metadata=NOT_IN_JSON)
    on_redirect: OnRedirect | None = field(default=None, eq=False, repr=False, metadata=NOT_IN_JSON)
    max_bytes: int = field(default=0, eq=False)


@frozen(kw_only=True)
class Link:
    url: str
    text: str = ""


@frozen(kw_only=True)
class Passage:
    """A part of a page that can be understood alone, and cited by its `url`.

    `start` and `end` are offsets in the page's whole text. `score` is higher for a better one,
    and comparable within one reply.
    """

    text: str
    url: str
    headings: tuple[str, ...] = ()
    start: int
    end: int
    score: float


@frozen(kw_only=True)
class OutlineEntry:
    """A heading or a bookmark. `start` and `end` bound its section, or are None if it is unread."""

    text: str
    level: int
    url: str
    start: int | None = None
    end: int | None = None


@frozen(kw_only=True)
class Source:
    """A search hit. `providers` says who found it, and `score` is the vendor's own.

    `read` fills `passages`, and `content` with the same written out. A provider that has the
    page's text already puts it in `content`, which spares the download. `fetched_at` is when the
    page that was read was downloaded. The next three are as in `FetchResult`.

    A `local` provider may give the whole `page` in place of `content`, and in `spans` the start,
    end and score of each place where it found the query. `read` then looks only there. The best
    score is 1 if any match is strong, and lower for a miss.
    """

    url: str
    title: str | None = None
    snippet: str | None = None
    published_at: str | None = None
    content: str | None = None
    providers: tuple[str, ...] = ()
    score: float | None = None
    passages: tuple[Passage, ...] = field(default=(), converter=tuple[Passage, ...])
    fetched_at: datetime | None = None
    match: Match | None = None
    missing_words: tuple[str, ...] = ()
    outline: tuple[OutlineEntry, ...] = ()
    format: Format = field(default="markdown", repr=False, metadata=NOT_IN_JSON)
    page: "FetchResult | None" = field(default=None, repr=False, metadata=NOT_IN_JSON)
    spans: Spans = field(default=(), repr=False, metadata=NOT_IN_JSON)


@frozen(kw_only=True)
class Attempt:
    """A provider that was asked, by which rule. `outcome` is `ok`, `empty` or an error code."""

    provider: str
    outcome: str
    message: str | None = None
    seconds: float = 0.0
    selected_by: Rule | None = None


@frozen(kw_only=True)
class SearchResult:
    """Sources, best first. `content` is the provider's own answer, if it gave one."""

    sources: tuple[Source, ...] = field(default=(), converter=tuple[Source, ...])
    content: str | None = None
    truncated: bool = False
    provider: str = ""
    warnings: tuple[str, ...] = field(default=(), converter=tuple[str, ...])
    attempts: tuple[Attempt, ...] = ()
    cached: bool = False
    fetched_at: datetime | None = None


@frozen(kw_only=True)
class FetchResult:
    """A page, or a part of it. A page's own 404 is a result, with that `status_code`.

    `content` begins at `offset` of the whole text; with a focus it is `passages`, written out.
    `match` says how well the page fits the focus, and `missing_words` which of its words the page
    lacks. `matches` counts the places of `find`. `published_at` is the page's own date (ISO 8601).
    `fetched_at` is when this copy was downloaded, or last confirmed by the site.

    The fields after it are from the provider to the core. `anchors` pairs offsets in the whole
    text with URL fragments, such as `(120, "setup")` or `(4000, "page=2")`. `cacheable` says that
    the warnings are about the document itself, so that another download would give the same.
    `verbatim` says that the text is the file itself, whose lines can be cited, and of which kind.
    The last five are what the site tells a crawler: its `Retry-After` in seconds, whether the text
    was written out from a feed, its robots directives, and the address that it gives as its own.
    """

    url: str
    content: str
    status_code: int | None = None
    title: str | None = None
    format: Format = "markdown"
    truncated: bool = False
    next_offset: int | None = None
    total_chars: int = 0
    provider: str = ""
    warnings: tuple[str, ...] = field(default=(), converter=tuple[str, ...])
    attempts: tuple[Attempt, ...] = ()
    cached: bool = False
    offset: int = 0
    passages: tuple[Passage, ...] = field(default=(), converter=tuple[Passage, ...])
    links: tuple[Link, ...] = field(default=(), converter=tuple[Link, ...])
    outline: tuple[OutlineEntry, ...] = field(default=(), converter=tuple[OutlineEntry, ...])
    match: Match | None = None
    missing_words: tuple[str, ...] = ()
    matches: int | None = None
    published_at: str | None = None
    fetched_at: datetime | None = None
    freshness: Freshness = field(default=Freshness(), repr=False, metadata=NOT_IN_JSON)
    anchors: tuple[tuple[int, str], ...] = field(
        default=(), converter=tuple[tuple[int, str], ...], repr=False, metadata=NOT_IN_JSON
    )
    verbatim: Verbatim | None = field(default=None, repr=False, metadata=NOT_IN_JSON)
    cacheable: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    needs_javascript: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    retry_after: float | None = field(default=None, repr=False, metadata=NOT_IN_JSON)
    is_feed: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    noindex: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    nofollow: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    canonical_url: str | None = field(default=None, repr=False, metadata=NOT_IN_JSON)


@frozen(kw_only=True)
class Ranking:
    """A score for each text, in the order given. Scores are comparable within one ranking."""

    scores: tuple[float, ...]
    warnings: tuple[str, ...] = ()


@frozen(kw_only=True)
class Meter:
    """A usage figure. `used` is None for a bare capacity, and `limit` where there is none.

    `error` says why it could not be read now. `as_of` is when the figure was true, if not now.
    """

    provider: str
    label: str
    used: float | None = None
    limit: float | None = None
    unit: str = "calls"
    resets_at: datetime | None = None
    note: str | None = None
    error: str | None = None
    as_of: datetime | None = None


Request = SearchRequest | FetchRequest
Result = SearchResult | FetchResult
