"""Each host's contract. tests/check_server_clients.py runs the real clients."""

import functools
import operator
from datetime import UTC, datetime, timedelta

import pytest

from websearch.testing import Reply

URL, GONE = "https://kelp.example/growth", "https://kelp.example/gone"
BAD_PAGES = [GONE, f"{URL}/blank", f"{URL}/broken", "no address"]
TEXT = "Kelp grows fast."
ERROR_FORMS = [
    ("/openwebui/search", {"query": "kelp"}, ["detail"]),
    ("/openwebui/load", {"urls": [URL, GONE]}, ["detail"]),
    ("/searxng/search?q=kelp", None, ["error"]),
    ("/tavily/search", {"query": "kelp"}, ["detail", "error"]),
    ("/tavily/extract", {"urls": URL}, ["detail", "error"]),
    ("/firecrawl/v2/scrape", {"url": URL}, ["error"]),
    ("/firecrawl/v2/search", {"query": "kelp"}, ["error"]),
    ("/perplexity/search", {"query": "kelp"}, ["error", "message"]),
]


@pytest.mark.parametrize(("route", "body", "path"), ERROR_FORMS)
def test_a_failure_is_an_error_in_the_dialects_form(api, route, body, path):
    api.upstream.reply(Reply(status=402, headers={"Retry-After": "900"}))
    reply = api.post(route, json=body)
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "900")
    assert functools.reduce(operator.getitem, path, reply.json()).startswith(
        "one has no quota left"
    )


def test_open_webui_search(api):
    assert api.post("/openwebui/search", json={"query": "kelp", "count": 3}).json() == [
        {"link": URL, "title": "Kelp", "snippet": TEXT},
        {"link": GONE, "title": None, "snippet": ""},
    ]
    assert api.site.asked == {"query": "kelp", "maxResults": 3}


def test_open_webui_load_names_pages_as_asked_and_leaves_out_those_that_failed(api):
    assert api.post("/openwebui/load", json={"urls": [*BAD_PAGES, URL, URL]}).json() == [
        {"page_content": TEXT, "metadata": {"source": URL, "title": "Kelp"}}
    ]
    assert api.post("/openwebui/load", json={"urls": BAD_PAGES}).json() == []


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        (GONE, "HTTP 404"),
        (f"{URL}/blank", "no text"),
        (f"{URL}/broken", "HTTP 500"),
        ("?", "web address"),
    ],
)
def test_open_webui_load_gives_the_reason_for_a_single_page_marked_as_an_error(api, url, reason):
    (page,) = api.post("/openwebui/load", json={"urls": [url]}).json()
    assert page["page_content"].startswith("[Error: the page could not be read")
    assert reason in page["page_content"]
    assert (page["metadata"]["source"], page["metadata"]["error"][:4]) == (url, "WEB_")


def test_open_webui_load_tells_of_the_pages_that_a_quota_cut_from_a_batch(api):
    def one_page_left(request):
        page = {"url": URL, "content": TEXT}
        return Reply(json=page) if request.json["url"] == URL else Reply(status=402)

    api.upstream.reply(one_page_left)
    read, cut = api.post("/openwebui/load", json={"urls": [URL, f"{URL}/2"]}).json()
    assert (read["page_content"], cut["metadata"]["error"]) == (TEXT, "WEB_PROVIDER_QUOTA")
    assert "no quota left" in cut["page_content"]


def test_a_page_that_is_cut_says_so_in_its_text_and_keeps_its_warnings(api):
    (page,) = api.post("/openwebui/load", json={"urls": [f"{URL}/long"]}).json()
    assert page["page_content"].endswith("of the page's 150,000 characters.]")
    assert page["metadata"]["warnings"] == "Page 3 is a scan."


@pytest.mark.parametrize("route", ["/searxng/search", "/searxng/", "/searxng"])
def test_searxng_as_open_webui_asks(api, route):
    query = "q=kelp&format=json&pageno=1&safesearch=1&language=all&time_range=&categories=&theme=x"
    reply = api.get(f"{route}?{query}", headers={"Accept": "text/html"})
    assert reply.headers["Content-Type"] == "application/json"
    assert api.site.asked == {"query": "kelp", "maxResults": 8, "safeSearch": "moderate"}
    first, bare = reply.json()["results"]
    assert (bare["title"], bare["content"], bare["engines"]) == (GONE, "", ["one"])
    assert first["score"] > bare["score"]


def test_searxng_takes_a_form_and_keeps_a_providers_answer_from_replacing_the_results(api):
    api.upstream.reply(Reply(json={"sources": [{"url": URL}], "content": "An answer."}))
    form = {"q": "海藻 & kelp", "language": "zh-CN", "time_range": "week", "engines": "google,bing"}
    assert api.post("/searxng/search", data=form).json()["answers"] == []
    assert api.site.asked.items() >= {("query", form["q"]), ("language", "zh-CN")}
    assert api.site.asked["timeRange"] == "week"


@pytest.mark.parametrize("query", ["", "q=kelp&pageno=2", "q=kelp&format=csv", "q=%E9"])
def test_searxng_refuses_what_it_cannot_give(api, query):
    assert api.get(f"/searxng/search?{query}").status_code == 400


def test_tavily_search(api):
    body = {"query": "kelp", "country": "South Korea", "time_range": "w", "search_depth": "basic"}
    reply = api.post("/tavily/search", json=body).json()
    assert api.site.asked.items() >= {("country", "KR"), ("timeRange", "week"), ("maxResults", 5)}
    assert (reply["images"], reply["answer"]) == ([], None)
    assert [(r["url"], r["content"], r["raw_content"]) for r in reply["results"]] == [
        (URL, TEXT, None),
        (GONE, "", None),
    ]


def test_tavily_days_countries_and_safe_search(api):
    def three_days_ago():
        return f"{datetime.now(UTC) - timedelta(days=3):%Y-%m-%d}"

    before = three_days_ago()
    api.post(
        "/tavily/search",
        json={"query": "kelp", "days": 3, "country": "germany", "safe_search": True},
    )
    assert api.site.asked["publishedAfter"] in (before, three_days_ago())
    assert (api.site.asked["country"], api.site.asked["safeSearch"]) == ("DE", "strict")
    assert api.post("/tavily/search", json={"query": "k", "country": "atlantis"}).status_code == 400


@pytest.mark.parametrize("domain", ["kelp.example/growth", "https://KELP.example/growth/"])
def test_tavily_takes_a_domain_with_a_path_as_a_filter_or_as_a_preference(api, domain):
    def found(**more):
        body = {"query": "kelp", "include_domains": [domain], **more}
        return [row["url"] for row in api.post("/tavily/search", json=body).json()["results"]]

    others = ["https://notkelp.example/growth", f"{URL}-rings"]
    api.upstream.reply(Reply(json={"sources": [{"url": url} for url in (*others, URL)]}))
    assert found() == found(include_domains_mode="restrict") == [URL]
    assert found(include_domains_mode="prefer") == [URL, *others]
    assert "includeDomains" not in api.site.asked


def test_tavily_raw_content_is_the_page_or_a_warning(api):
    body = {"query": "kelp", "include_raw_content": "markdown"}
    reply = api.post("/tavily/search", json=body).json()
    assert [row["raw_content"] for row in reply["results"]] == [TEXT, None]
    assert reply["warnings"] == [f"{GONE}: The page answered HTTP 404."]
    api.site.save({"fetch.enabled": False})
    reply = api.post("/tavily/search", json=body).json()
    assert (len(reply["results"]), len(reply["warnings"])) == (2, 2)


def test_tavily_extract_lists_each_failure(api):
    reply = api.post("/tavily/extract", json={"urls": [URL, *BAD_PAGES], "timeout": 30}).json()
    assert [(row["url"], row["raw_content"]) for row in reply["results"]] == [(URL, TEXT)]
    assert [row["url"] for row in reply["failed_results"]] == BAD_PAGES
    assert "404" in reply["failed_results"][0]["error"]


@pytest.mark.parametrize("route", ["/firecrawl/v1/scrape", "/firecrawl/v2/scrape", "/v2/scrape"])
def test_firecrawl_as_librechat_asks_is_one_fetch(api, route):
    body = {"url": URL, "formats": ["markdown", "rawHtml"], "timeout": 7500, "blockAds": True}
    reply = api.post(route, json=body).json()
    assert (reply["success"], reply["data"]["markdown"]) == (True, TEXT)
    assert reply["data"]["warning"] == "rawHtml is not given."
    assert reply["data"]["metadata"]["title"] == "Kelp"
    assert len(api.upstream.requests) == 1


def test_firecrawl_gives_html_and_links_and_fails_for_an_error_page(api):
    body = {"url": URL, "formats": [{"type": "rawHtml"}, "links"]}
    data = api.post("/firecrawl/v2/scrape", json=body).json()["data"]
    assert (data["rawHtml"], data["links"]) == (f"<p>{TEXT}</p>", ["https://kelp.example/next"])
    gone = api.post("/firecrawl/v2/scrape", json={"url": GONE})
    assert (gone.status_code, gone.json()["success"]) == (422, False)
    assert api.post("/v2/scrape", json={"url": URL, "formats": ["screenshot"]}).status_code == 400


@pytest.mark.parametrize("route", ["/firecrawl/v2/search", "/v2/search"])
def test_firecrawl_search(api, route):
    body = {"query": "kelp", "limit": 3, "tbs": "qdr:w", "country": "DE", "timeout": 300_000}
    body |= {"excludeDomains": ["ads.example"], "sources": [{"type": "web"}]}
    first = {"url": URL, "title": "Kelp", "description": TEXT, "position": 1}
    bare = {"url": GONE, "title": GONE, "description": "", "position": 2}
    assert api.post(route, json=body).json() == {"success": True, "data": {"web": [first, bare]}}
    assert api.site.asked.items() >= {("maxResults", 3), ("timeRange", "week"), ("country", "DE")}
    assert api.site.asked["excludeDomains"] == ["ads.example"]


def test_firecrawl_search_scrapes_its_results_and_checks_the_options_before_it_spends(api):
    def search(**options):
        return api.post("/v2/search", json={"query": "kelp", "scrapeOptions": options})

    assert (search(lockdown=True).status_code, len(api.upstream.requests)) == (400, 0)
    reply = search(formats=["markdown", "summary"]).json()
    assert [row.get("markdown") for row in reply["data"]["web"]] == [TEXT, None]
    assert reply["warning"] == f"{GONE}: The page answered HTTP 404. summary is not given."


@pytest.mark.parametrize(
    ("route", "hour"),
    [("/perplexity/search", {"search_recency_filter": "hour"}), ("/v2/search", {"tbs": "qdr:h"})],
)
def test_an_hour_becomes_a_day_with_a_warning(api, route, hour):
    assert "from an hour to a day" in api.post(route, json={"query": "kelp", **hour}).text
    assert api.site.asked["timeRange"] == "day"


def test_jina_rerank_gives_the_best_documents_first(api):
    def rerank(**more):
        body = {"query": "how fast does kelp grow", "documents": documents, **more}
        return api.post("/jina/v1/rerank", json=body)

    documents = ["Berths are let by the week.", "", {"text": "Kelp is brown."}, TEXT]
    first, second = rerank(top_n=2).json()["results"]
    assert (first["index"], first["document"], second["index"]) == (3, {"text": TEXT}, 2)
    assert first["relevance_score"] > second["relevance_score"] > 0
    last = rerank(return_documents=False).json()["results"][3]
    assert last == {"index": 1, "relevance_score": 0}
    assert rerank(documents=[]).json()["results"] == []
    assert "empty" in rerank(query=" ").json()["detail"]
    assert rerank(documents=[{"image": URL}]).status_code == 400
    api.site.save({"focus.ranker": "absent"})
    assert "ranked by lexical, not absent" in rerank().json()["warnings"][0]
    assert not api.upstream.requests


@pytest.mark.parametrize(
    ("route", "status", "path"),
    [
        ("/tavily/crawl", 400, ["detail", "error"]),
        ("/v2/crawl", 404, ["error"]),
        ("/firecrawl/v2/map", 404, ["error"]),
        ("/perplexity/chat/completions", 404, ["error", "message"]),
        ("/jina/v1/embeddings", 404, ["detail"]),
    ],
)
def test_a_vendors_route_that_is_not_offered_says_so_in_its_form(api, route, status, path):
    reply = api.post(route, json={})
    said = functools.reduce(operator.getitem, path, reply.json())
    assert (reply.status_code, said.startswith("This websearch server does not")) == (status, True)
    assert "/v1/fetch" not in said


def test_perplexity_search(api):
    body = {
        "query": ["kelp"],
        "max_results": 2,
        "search_domain_filter": ["kelp.example", "-ads.example"],
        "search_after_date_filter": "3/1/2026",
        "max_tokens_per_page": 1024,
    }
    first, bare = api.post("/perplexity/search", json=body).json()["results"]
    assert (first["date"], bare["title"], bare["snippet"]) == ("2026-03-04", GONE, "")
    assert api.site.asked == {
        "query": "kelp",
        "maxResults": 2,
        "includeDomains": ["kelp.example"],
        "excludeDomains": ["ads.example"],
        "publishedAfter": "2026-03-01",
    }
