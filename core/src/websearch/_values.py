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
    """One validated query, as a provider receives it.

    Domains are lower-case ASCII host names, and both dates are inclusive.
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
    read: int = 0  # how many top pages this provider would be asked to fetch next
    # The caller's included and excluded sites, if the provider was given only their hosts.
    folders: tuple[tuple[str, ...], tuple[str, ...]] | None = None

    @property
    def published_after(self) -> date | None:
        """The caller's date, or the first day of `time_range`. A call never has both."""
        if self.time_range is None:
            return self._published_after
        return datetime.now(UTC).date() - timedelta(days=_DAYS[self.time_range])

    def with_site_operators(self, max_chars: int) -> str:
        """The query, with as many domain filters as fit, as `site:` operators.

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
    """One validated http(s) URL. The provider returns the whole page, and the core cuts it."""

    url: str
    raw: bool = False
    links: bool = False
    # The age in seconds of the oldest copy that the caller accepts, from any cache.
    max_age: float | None = field(default=None, eq=False)
    store: bool = field(default=True, eq=False)  # false if no copy may be kept
    # The caller's question, for choosing what to read of a huge document. A result that depends on
    # it must not be `storable`.
    focus: str = field(default="", eq=False, repr=False, metadata=NOT_IN_JSON)
    # A stale copy. If the site answers 304, return it with `fetched_at=None`.
    previous: "FetchResult | None" = field(default=None, eq=False, repr=False, metadata=NOT_IN_JSON)
    # Call it with each redirect's target and status before following. It may raise to refuse.
    on_redirect: OnRedirect | None = field(default=None, eq=False, repr=False, metadata=NOT_IN_JSON)
    max_bytes: int = field(default=0, eq=False)  # raises the size limit of a `raw` download


@frozen(kw_only=True)
class Link:
    """A link on a page."""

    url: str
    text: str = ""


@frozen(kw_only=True)
class Passage:
    """A part of a page that can be understood alone, and cited by its `url`.

    `start` and `end` are offsets in the whole text. Scores are comparable within one reply.
    """

    text: str
    url: str
    headings: tuple[str, ...] = ()
    start: int
    end: int
    score: float


@frozen(kw_only=True)
class OutlineEntry:
    """A heading or bookmark. `start` and `end` bound its section, if that was read."""

    text: str
    level: int
    url: str
    start: int | None = None
    end: int | None = None


@frozen(kw_only=True)
class Source:
    """A search hit. `providers` found it, and `score` is the vendor's own.

    `read` fills the fields that it shares with `FetchResult`. A provider that already has the
    page's text puts it in `content`, which saves the download.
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
    # The whole page, which a `local` provider may give in place of `content`.
    page: "FetchResult | None" = field(default=None, repr=False, metadata=NOT_IN_JSON)
    # The start, end and score of each match in `page`. The best score is 1, or less for a miss.
    # `read` then looks only there, and keeps the provider's `match` and `missing_words`.
    spans: Spans = field(default=(), repr=False, metadata=NOT_IN_JSON)


@frozen(kw_only=True)
class Attempt:
    """A request to one provider. `outcome` is `ok`, `empty` or an error code."""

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

    `content` begins at `offset` in the whole text. With a focus it is the `passages` written out,
    `match` says how well the page fits, and `missing_words` are the words that the page lacks.
    `matches` counts the places that `find` found. `fetched_at` is when this copy was downloaded or
    last confirmed, by default now.

    `is_feed`, `noindex`, `nofollow` and `canonical_url` are for crawlers, and needed only with
    `links`. `to_json` leaves out those four and the fields that are described separately.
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
    # What the site says about caching.
    freshness: Freshness = field(default=Freshness(), repr=False, metadata=NOT_IN_JSON)
    # Offsets in the text with their URL fragments, such as `(120, "setup")`, for deep links.
    anchors: tuple[tuple[int, str], ...] = field(
        default=(), converter=tuple[tuple[int, str], ...], repr=False, metadata=NOT_IN_JSON
    )
    # Set if the text is the file itself, so that lines or JSON pointers can be cited.
    verbatim: Verbatim | None = field(default=None, repr=False, metadata=NOT_IN_JSON)
    # Allows caching despite warnings, because they are about the document itself.
    cacheable: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    # Sends the page to `fetch.renderer`.
    needs_javascript: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    # The seconds in an error page's `Retry-After`.
    retry_after: float | None = field(default=None, repr=False, metadata=NOT_IN_JSON)
    is_feed: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    noindex: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    nofollow: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    canonical_url: str | None = field(default=None, repr=False, metadata=NOT_IN_JSON)


@frozen(kw_only=True)
class Ranking:
    """A score for each text, in the order given."""

    scores: tuple[float, ...]
    warnings: tuple[str, ...] = ()


@frozen(kw_only=True)
class Meter:
    """A usage figure. `used` is None if only a capacity is known, or if there is an `error`.

    A figure that is not current has `as_of`, and may come with an `error`.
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
