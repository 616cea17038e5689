"""Reading DuckDuckGo's html and lite pages. Pure functions."""

from typing import TYPE_CHECKING, Literal
from urllib.parse import parse_qs, urljoin, urlsplit

from attrs import evolve, field, frozen

from websearch import Source

if TYPE_CHECKING:
    from turbohtml import Document, Element

# Elements, never words: a search for "anomaly" is legitimate.
_CHALLENGE = 'form#challenge-form, form[action*="/anomaly.js"], [class^="anomaly-modal"]'
_NO_RESULTS = ".result--no-result, .no-results"
_TITLE = "a.result__a, a.result-link"
_SNIPPET = ".result__snippet, td.result-snippet"
_AD = ".result--ad, .result-sponsored"


@frozen
class Page:
    """`next_form` holds the fields that ask for the following page, if there is one."""

    kind: Literal["results", "challenge", "unknown"]
    sources: list[Source] = field(factory=list)
    next_form: dict[str, str] | None = None


def read_page(html: bytes) -> Page:
    import turbohtml

    document = turbohtml.parse(html, encoding="utf-8", positions=False)
    if document.select_one(_CHALLENGE) is not None:
        return Page("challenge")
    sources = _sources(document)
    if not sources and document.select_one(_NO_RESULTS) is None:
        return Page("unknown")
    return Page("results", sources, _next_form(document))


def _sources(document: "Document") -> list[Source]:
    """The lite page has no element around a result, so a snippet goes with the title before it.

    Texts stay markup, which the core strips: a title about `&lt;div&gt;` is decoded only once.
    """
    rows: list[Source | None] = []
    for element in document.select(f"{_TITLE}, {_SNIPPET}"):
        if element.matches(_TITLE):
            url = None if element.closest(_AD) else _target(_attribute(element, "href"))
            rows.append(Source(url=url, title=element.inner_html) if url else None)
        elif rows and rows[-1] is not None:
            rows[-1] = evolve(rows[-1], snippet=element.inner_html)
    return [row for row in rows if row is not None]


def _target(href: str) -> str | None:
    """Where a link leads, or None for an ad or a link within the search page."""
    try:
        url = urljoin("https://duckduckgo.com/html/", href)
        if _own_path(url) == "/l":
            url = parse_qs(urlsplit(url).query).get("uddg", [""])[0]
        return None if _own_path(url) in ("/y.js", "/html", "/lite") else url
    except ValueError:
        return None


def _own_path(url: str) -> str | None:
    parts = urlsplit(url)
    return parts.path.rstrip("/") if f".{parts.hostname}".endswith(".duckduckgo.com") else None


def _next_form(document: "Document") -> dict[str, str] | None:
    button = document.select_one('input[type="submit"][value^="Next"]')
    form = None if button is None else button.closest("form")
    if form is None:
        return None
    hidden = form.select('input[type="hidden"][name]')
    fields = {_attribute(each, "name"): _attribute(each, "value") for each in hidden}
    # Paging without this token invites a block.
    return fields if fields.get("vqd") else None


def _attribute(element: "Element", name: str) -> str:
    return str(element.attrs.get(name) or "")
