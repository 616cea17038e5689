"""Which links go to the API, with what, and when the plain reader serves."""

import time

import pytest
from site_stub import PLAIN

import websearch_github
from websearch import WebError
from websearch.testing import FetchConformance, Reply, StubServer

URL, API = "http://github.com/ann/tides/releases/latest", "/repos/ann/tides/releases/latest"
RELEASE = {"html_url": "https://github.com/ann/tides/releases/tag/v2", "tag_name": "v2"}
TOKEN = "github-test-token"
SPENT = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)}


class TestConformance(FetchConformance):
    plugin = websearch_github
    provider = "github"
    settings = {"read_with_token": True}
    url = URL

    def page(self, url, text):
        return Reply(json={**RELEASE, "html_url": url, "body": text})

    def expected_content(self, text):
        notes = f"> {text}" if text else "It has no notes."
        return f"# v2\n\nRelease v2 of ann/tides. Published an unknown day.\n\n{notes}"


@pytest.mark.parametrize(
    "link",
    [
        "github.com/ann",
        "github.com/topics/tides",
        "github.com/orgs/sea",
        "github.com/ann/tides/issues",
        "github.com/ann/tides/issues/new",
        "github.com/ann/tides/pull/7/files",
        "github.com/ann/tides/pull/7.diff",
        "github.com/ann/tides/discussions/7",
        "github.com/ann/tides/releases",
        "github.com/ann/tides/wiki",
        "github.com/ann/tides?tab=MIT-1-ov-file",
        "gist.github.com/ann/abc",
        "docs.github.com/en/rest",
        "github.com:8080/ann/tides",
        "github.com/ann/%2E%2E",
        "github.com/ann/...git",
        "github.com/ann/tides/tree/main/../../../../../user",
        "github.com/ann/tides/blob/main/%2e%2e%2f%2e%2e%2fuser",
        "github.com/ann/tides/releases/tag/..%2F..%2Fkeys",
        "github.com/ann/tides/tree/main//a",
        "github.com/ann/tides/blob/main/%FF",
    ],
)
def test_other_links_go_to_the_plain_reader_alone(site, link):
    page = site.fetch(f"http://{link}")
    assert ([each.provider for each in page.attempts], site.paths) == (["http"], [])
    with pytest.raises(WebError, match="github reads only"):
        site.fetch(f"http://{link}", provider="github")


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("WWW.GitHub.com/ann/tides.git/", "/repos/ann/tides"),
        ("github.com/ann/tides.js/issues/7/?utm_source=x", "/repos/ann/tides.js/issues/7"),
        ("github.com/ann/tides/tree/refs/heads/main/a", "/repos/ann/tides/contents/a"),
        ("github.com/ann/tides/tree/main/%252e%252e", "/repos/ann/tides/contents/%252e%252e"),
        ("github.com/ann/tides/tree/main/a%5C..%3Fb", "/repos/ann/tides/contents/a%5C..%3Fb"),
    ],
)
def test_what_the_api_does_not_find_is_left_to_the_plain_reader_with_a_warning(site, link, path):
    page = site.fetch(f"http://{link}")
    assert (site.paths, page.content) == ([path], PLAIN)
    assert "private, moved or deleted. So http was asked." in page.warnings[0]


def test_the_claim_is_listed_and_ends_with_disabling_or_with_respect_for_robots(site):
    with site.client() as client:
        assert [row.claims for row in client.providers() if row.claims] == [("github.com",)]
        client.disable("github", kind="fetch")
        assert client.fetch(URL).content == PLAIN
    with site.client(http={"respect_robots": True}) as client:
        assert client.fetch(URL).content == PLAIN
    assert site.paths == []


def test_an_enterprise_server_is_not_asked_about_a_link_to_github(site):
    assert site.fetch(URL, {"base_url": f"{site.root}/api/v3"}).content == PLAIN
    assert site.paths == []


@pytest.mark.parametrize(
    ("table", "env", "sent"),
    [
        ({"api_key": TOKEN}, {}, None),
        ({"read_with_token": True}, {"GITHUB_TOKEN": TOKEN, "GH_TOKEN": TOKEN}, None),
        ({"read_with_token": True}, {"GITHUB_SEARCH_TOKEN": TOKEN}, f"Bearer {TOKEN}"),
    ],
)
def test_the_token_is_sent_only_when_the_setting_says_so(site, table, env, sent):
    with site.client(env=env, **table) as client:
        client.fetch(URL)
    assert site.asked[0].headers.get("authorization") == sent


def test_what_a_token_opened_is_never_cached(site, home):
    def fetch(**table):
        with site.client("state", state_dir=home, api_key=TOKEN, **table) as client:
            return client.fetch(URL)

    site.replies[API] = lambda request: {**RELEASE, "name": str("authorization" in request.headers)}
    pages = [fetch(read_with_token=True), fetch(read_with_token=True), fetch(), fetch()]
    seen = [(page.title, page.cached) for page in pages]
    assert seen == [("True", False), ("True", False), ("False", False), ("False", True)]


def test_a_redirect_to_another_host_or_in_a_circle_is_given_up(site):
    with StubServer() as elsewhere:
        for target in (elsewhere.url, site.root + API, "http://[bad"):
            site.replies[API] = Reply(status=301, headers={"Location": target})
            assert site.fetch(URL, {"api_key": TOKEN, "read_with_token": True}).content == PLAIN
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    "last",
    [
        Reply(json=RELEASE, headers=SPENT),
        Reply(status=403, json={"message": "API rate limit exceeded"}, headers=SPENT),
        Reply(status=429, headers={"Retry-After": "600"}),
    ],
)
def test_a_spent_allowance_spares_the_api_but_stops_neither_search_nor_files(site, home, last):
    def client():
        return site.client("state", state_dir=home)

    site.replies = {
        API: last,
        "/search/repositories": {"items": [{"html_url": RELEASE["html_url"]}]},
        "/raw/ann/tides/main/a.py": Reply(body="x = 1"),
    }
    with client() as first:
        first.fetch(URL)
    with client() as second:
        page = second.fetch("http://github.com/ann/tides")
        assert (page.content, "is in a cooldown" in page.warnings[0]) == (PLAIN, True)
        assert second.search("tides", provider="github").sources
        assert second.fetch("https://github.com/ann/tides/blob/main/a.py").content == "x = 1"
    assert site.paths == list(site.replies)


def test_a_page_that_a_token_opened_cannot_be_continued_once_the_setting_is_off(site, home):
    private = {**RELEASE, "body": "The secret tide. " * 50}
    site.replies[API] = lambda request: private if "authorization" in request.headers else RELEASE
    with site.client(state_dir=home, api_key=TOKEN) as client:
        client.save({"providers.github.read_with_token": True})
        offset = client.fetch(URL, max_chars=200).next_offset
        assert "secret" in client.fetch(URL, offset=offset).content
        client.save({"providers.github.read_with_token": False})
        with pytest.raises(WebError, match="that copy is gone"):
            client.fetch(URL, offset=offset)
