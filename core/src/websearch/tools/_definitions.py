"""The two tools, as a model is told of them."""

import functools
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Literal, TypeVar, get_args

from attrs import evolve, frozen

from websearch._selection.rules import Selection
from websearch._settings.schema import Limits
from websearch._text import shortened
from websearch._values import Kind, TimeRange

F = TypeVar("F", bound=Callable[..., object])
FOCUSED_CHARS = 4000
READ_CHARS = 5000
OUTLINE_CHARS = 8000
_MAX_SITES = 20


@frozen
class Parameter:
    """An `array` holds strings."""

    name: str
    type: Literal["string", "integer", "boolean", "array"]
    description: str
    required: bool = False
    choices: tuple[str, ...] = ()


@frozen(kw_only=True)
class Definition:
    name: str
    kind: Kind
    title: str
    description: str
    parameters: tuple[Parameter, ...]

    def document(self, function: F) -> F:
        """Give a function the docstring from which agent frameworks take these descriptions."""
        lines = "".join(f"\n    {each.name}: {each.description}" for each in self.parameters)
        function.__doc__ = f"{self.description}\n\nArgs:{lines}\n"
        return function

    def described(self, method: MethodType) -> MethodType:
        """The tool's method, or a copy of it if its docstring does not say what is searched."""
        original = method.__func__
        if self.description in (original.__doc__ or ""):
            return method
        copy = FunctionType(original.__code__, original.__globals__, argdefs=original.__defaults__)
        return MethodType(self.document(functools.update_wrapper(copy, original)), method.__self__)


_QUERIES = Parameter(
    "queries",
    "array",
    "Search queries. One is usually enough. Several run at once and their results are merged.",
    required=True,
)
_READ = Parameter(
    "read",
    "integer",
    "Also read this many of the top pages, such as 3, and return their most relevant passages. "
    "Slower, but it saves fetching them one by one.",
)
_FOR_READING = (
    Parameter("focus", "string", "With read: the question for the passages, if not the queries."),
    Parameter("max_chars", "integer", f"With read: the size of all passages. Unset, {READ_CHARS}."),
)
_MAX_RESULTS = Parameter("max_results", "integer", "How many sources to return.")
_RETURNS = "Returns sources with their URLs, snippets and dates, and sometimes an answer."

SEARCH = Definition(
    name="web_search",
    kind="search",
    title="Search the web",
    description=f"Search the web for current information. {_RETURNS}",
    parameters=(
        _QUERIES,
        Parameter("include_domains", "array", "Only these sites, such as example.org."),
        Parameter("exclude_domains", "array", "Never these sites."),
        Parameter(
            "time_range",
            "string",
            "Only pages from the past day, week, month or year. Leave it unset unless the "
            "question is about a recent period, as it can hide undated pages such as "
            "documentation.",
            choices=get_args(TimeRange),
        ),
        _READ,
        _MAX_RESULTS,
        *_FOR_READING,
    ),
)

FETCH = Definition(
    name="web_fetch",
    kind="fetch",
    title="Read a web page",
    description=(
        "Read the page or document at a URL, as Markdown. A long one comes in parts, so use "
        "focus, find or outline to get only what you need."
    ),
    parameters=(
        Parameter(
            "url",
            "string",
            "The whole http or https address. With #section, #page=3-5 of a PDF, #L10-L20 or "
            "#/json/pointer, only that.",
            required=True,
        ),
        Parameter(
            "focus",
            "string",
            "A question or keywords, in the page's language. Returns the passages that match "
            "best, and says if none does well.",
        ),
        Parameter(
            "offset",
            "integer",
            "Where to continue, as the previous reply gave it.",
        ),
        Parameter(
            "max_chars",
            "integer",
            f"The most characters to return. Unset, {FOCUSED_CHARS} with focus or find.",
        ),
        Parameter("fresh", "boolean", "True to go past every cache, for facts that change."),
        Parameter(
            "find",
            "string",
            "Exact text, case aside. Returns every place where it stands, and the count.",
        ),
        Parameter(
            "outline",
            "boolean",
            "True for the headings with their links and sizes, and the site's pages that this "
            "one leads to.",
        ),
    ),
)

DEFINITIONS = {definition.name: definition for definition in (SEARCH, FETCH)}


def search_as_configured(
    limits: Limits, selection: Selection | None, *, can_read: bool
) -> Definition:
    most = {_QUERIES: limits.max_queries, _MAX_RESULTS: limits.max_results}
    parameters = tuple(
        evolve(p, description=f"{p.description} At most {most[p]}.") if p in most else p
        for p in SEARCH.parameters
        if can_read or p not in (_READ, *_FOR_READING)
    )
    description = _coverage(selection) if selection else SEARCH.description
    return evolve(SEARCH, description=description, parameters=parameters)


def _coverage(selection: Selection) -> str:
    sites = selection.claimed_sites
    description = SEARCH.description
    if selection.collections:
        covered = shortened(", ".join(selection.collections), 300)
        advice = "" if sites else " A few keywords work best."
        description = f"Search these only: {covered}.{advice} {_RETURNS}"
    if sites:
        shown = [shortened(site, 100) for site in sites[:_MAX_SITES]]
        more = f" and {len(sites) - _MAX_SITES} more" if sites[_MAX_SITES:] else ""
        description += (
            f" Indexed sites: {', '.join(shown)}{more}. To ask one of them a question, put it in "
            "include_domains and set read."
        )
    return description
