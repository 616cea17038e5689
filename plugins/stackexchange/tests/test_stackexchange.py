import time
import uuid
from datetime import datetime
from pathlib import Path

import pytest
from stackapi import StackAPI

import websearch_stackexchange
from websearch import Client, WebError
from websearch.testing import Reply, SearchConformance, settings_table

QUESTION = {
    "link": "https://stackoverflow.com/questions/1/x",
    "title": "Why is &quot;&lt;div&gt;&quot; slow?",
    "body": "<p>It takes <code>a &lt; b</code> long.</p>",
    "creation_date": 1772618400,
    "score": 3,
    "is_answered": True,
}


def items(*rows, **more):
    return Reply(json={"items": list(rows), "has_more": False, "quota_remaining": 299, **more})


def refusal(number, name, message):
    return Reply(
        status=400, json={"error_id": number, "error_name": name, "error_message": message}
    )


class TestConformance(SearchConformance):
    plugin = websearch_stackexchange
    provider = "stackexchange"

    @pytest.fixture(autouse=True)
    def unpaced(self, monkeypatch):
        monkeypatch.setattr("websearch_stackexchange._api._SECONDS_APART", 0)

    def results(self, url, title):
        return items({**QUESTION, "link": url, "title": title})

    def empty(self):
        return items()


@pytest.fixture
def root(server):
    """A pause is kept by address, and the port may be another test's next."""
    server.reply(items(QUESTION))
    return f"{server.url}/{uuid.uuid4().hex}"


def search(root, query="slow", table=(), **options):
    config = {"providers": {"stackexchange": {"base_url": root, **dict(table)}}}
    with Client(plugins=[websearch_stackexchange], config=config, env={}) as client:
        return client.search(query, **{"provider": "stackexchange", **options})


def test_a_search_is_like_that_of_the_community_client(server, root):
    table = {"site": "unix", "api_key": "stack-test-key"}
    search(root, table=table, published_after="2026-01-02", published_before="2026-03-04")
    server.reply(items({"name": "Unix", "api_site_parameter": "unix"}))
    StackAPI("unix", "2.3", base_url=root, key="stack-test-key", page_size=8).fetch(
        "search/advanced",
        q="slow",
        sort="relevance",
        order="desc",
        filter="withbody",
        fromdate=datetime(2026, 1, 2),
        todate=datetime(2026, 3, 4, 23, 59, 59),
    )
    ours, _, theirs = server.requests
    assert (f"{ours.path}/", {**ours.query, "page": "1"}) == (theirs.path, theirs.query)


def test_a_question_is_plain_text_with_its_standing(root):
    (source,) = search(root).sources
    assert source.title == 'Why is "<div>" slow?'
    assert source.snippet == "Answered, score 3. It takes a < b long."
    assert source.published_at == "2026-03-04T10:00:00+00:00"


@pytest.mark.parametrize("markup", ['<a href="https://example.org">', "&hellip;&hellip;"])
def test_a_long_question_is_not_cut_inside_its_markup(server, root, markup):
    server.reply(items({**QUESTION, "body": "x" * 795 + markup, "creation_date": 10**30}))
    (source,) = search(root).sources
    assert (source.snippet[-3:], source.published_at) == ("xx…", None)


def test_a_backoff_holds_back_the_other_queries(server, root):
    arrivals, replies = [], [items(QUESTION), items(QUESTION, backoff=1)]
    server.reply(lambda _: arrivals.append(time.time()) or replies.pop())
    search(root, ["a", "b"])
    assert arrivals[1] - arrivals[0] >= 1


def test_throttling_arrives_as_a_400_and_holds_for_the_next_query(server, root):
    server.reply(
        refusal(502, "throttle_violation", "too many, more requests available in 900 seconds")
    )
    with pytest.raises(WebError, match="too many") as caught:
        search(root, ["a", "b"])
    assert caught.value.code == "WEB_PROVIDER_RATE_LIMITED"
    assert 800 < caught.value.retry_after <= 900
    assert len(server.requests) == 1


def test_a_mistyped_site_is_quoted(server, root):
    server.reply(refusal(400, "bad_parameter", "No site found for name `unxi`"))
    with pytest.raises(WebError, match=r"No site found.*settings of stackexchange"):
        search(root, table={"site": "unxi"})


def test_it_never_stands_in_for_a_web_search(root):
    with pytest.raises(WebError, match="No search provider is ready"):
        search(root, provider=None)


def test_if_no_question_has_every_word_similar_ones_come_with_a_warning(server, root):
    server.reply(items(), items(QUESTION))
    result = search(root, "Why is std::sort slow?", published_after="2026-01-02")
    first, second = server.requests
    assert second.path.endswith("/2.3/similar")
    assert second.query == {("title" if k == "q" else k): v for k, v in first.query.items()}
    assert (len(result.sources), "most similar" in result.warnings[0]) == (1, True)


@pytest.mark.parametrize("query", ["slow", "[css] slow", '"slow div"', "div -slow", "div score:3"])
def test_one_word_or_the_callers_own_syntax_is_not_loosened(server, root, query):
    server.reply(items())
    assert (search(root, query).sources, len(server.requests)) == ((), 1)


def test_the_readme_lists_the_settings():
    (provider,) = websearch_stackexchange.websearch_search_providers()
    readme = Path(__file__).parents[1] / "README.md"
    assert settings_table(provider.settings_class) in readme.read_text(encoding="utf-8")
