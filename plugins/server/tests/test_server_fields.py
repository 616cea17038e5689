"""In the other apps' formats, a field that would change the results is applied or named."""

import re

import pytest

from websearch_server._app import _DIALECTS
from websearch_server._dialects import native

URL = "https://kelp.example/growth"
VALUES = {"q": "kelp", "query": "kelp", "url": URL, "urls": [URL], "documents": ["Kelp."]}
ENDPOINTS = {
    endpoint.paths[0]: endpoint
    for dialect in _DIALECTS
    if dialect is not native.DIALECT
    for endpoint in dialect.endpoints
}
SCRAPE, SEARCH = "/firecrawl/v1/scrape", "/firecrawl/v2/search"


def not_applied(api, route, fields):
    endpoint = ENDPOINTS[route]
    needed = {n: VALUES[n] for n, f in endpoint.model.model_fields.items() if f.is_required()}
    reply = api.post(route, **{"data" if endpoint.form else "json": needed | fields})
    assert reply.status_code == 200, reply.text
    found = re.search(r'These fields were not applied: (.*?)\.[ "]', reply.text)
    return found[1].split(", ") if found else []


@pytest.mark.parametrize("route", ENDPOINTS)
def test_every_route_names_an_unknown_field_that_has_a_value(api, route):
    fields = {"novel": "on", "switch": False, "unset": None, "blank": "", "none": []}
    assert not_applied(api, route, fields) == ["novel", "switch"]
    assert not_applied(api, route, {}) == []


@pytest.mark.parametrize(
    ("route", "name", "usual", "other"),
    [
        ("/tavily/search", "topic", "general", "news"),
        ("/tavily/search", "exact_match", False, True),
        ("/tavily/search", "include_answer", False, "advanced"),
        ("/tavily/extract", "format", "markdown", "text"),
        ("/searxng/search", "categories", "general", "images"),
        ("/perplexity/search", "search_mode", "web", "academic"),
        (SCRAPE, "includeTags", [], ["article"]),
        (SCRAPE, "waitFor", 0, 2000),
        (SCRAPE, "onlyMainContent", True, False),
        (SEARCH, "sources", ["web"], ["web", {"type": "news"}]),
        (SEARCH, "tbs", "qdr:m", "cdr:1,cd_min:3/1/2026"),
    ],
)
def test_a_field_is_named_unless_it_asks_for_what_is_done_anyway(api, route, name, usual, other):
    assert not_applied(api, route, {name: usual}) == []
    assert not_applied(api, route, {name: other}) == [name]


def test_a_field_within_another_is_named_and_so_is_one_that_is_outranked(api):
    inner = {"sources": [{"type": "web", "location": "Kiel"}], "scrapeOptions": {"mobile": True}}
    assert not_applied(api, SEARCH, inner) == ["sources.location", "scrapeOptions.mobile"]
    assert not_applied(api, "/tavily/search", {"days": 3, "time_range": "year"}) == ["days"]


def test_a_warning_stays_short_however_many_fields_there_are(api):
    names = not_applied(api, SCRAPE, {f"{number}{'x' * 100}": 1 for number in range(1000)})
    assert (len(names), len(names[0]), names[-1]) == (41, 60, "and more")
