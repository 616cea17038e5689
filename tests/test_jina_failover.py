"""Reading through Jina, with the direct fetcher behind it."""

import json
import subprocess
import sys

import pytest

from websearch import Client, WebError
from websearch.testing import Reply, StubServer
from websearch_crawl import crawl

URL = "http://example.org/tides"
THROUGH_JINA = "High water, as Jina read it."
DIRECT = "High water, as the site sent it."


def read(content, **more):
    return Reply(json={"code": 200, "data": {"title": "Tides", "content": content, **more}})


@pytest.fixture
def jina():
    with StubServer(read(THROUGH_JINA)) as server:
        yield server


@pytest.fixture
def site():
    with StubServer(Reply(body=DIRECT, headers={"Content-Type": "text/plain"})) as server:
        yield server


@pytest.fixture
def configured(home, jina, site):
    """Jina declines loopback URLs, so the site has a public name and is reached as a proxy."""
    (home / "config.toml").write_text(
        f'[providers.jina]\nbase_url = "{jina.url}"\n[providers.http]\nproxy = "{site.url}"\n'
    )


@pytest.fixture
def client(configured):
    with Client() as client:
        client.save({"fetch.order": ["jina", "http"], "fetch.strategy": "failover"})
        yield client


def run(*arguments):
    command = [sys.executable, "-m", "websearch", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def test_one_command_sets_it_up(configured, jina, site):
    run("use", "--fetch", "jina", "http", "--strategy", "failover")
    page = json.loads(run("fetch", URL, "--json"))
    assert (page["provider"], page["content"], site.requests) == ("jina", THROUGH_JINA, [])
    assert [request.json for request in jina.requests] == [{"url": URL}]

    jina.reply(Reply(status=503))
    page = json.loads(run("fetch", f"{URL}/2026", "--json"))
    assert (page["provider"], page["content"]) == ("http", DIRECT)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply(status=401, json={"name": "AuthenticationRequiredError"}), "WEB_PROVIDER_AUTH"),
        (Reply(status=403, json={"name": "AbuseAlleviationError"}), "WEB_INVALID_URL"),
        (Reply(status=451, json={"name": "SecurityCompromiseError"}), "WEB_INVALID_URL"),
        (Reply(status=429, headers={"Retry-After": "60"}), "WEB_PROVIDER_RATE_LIMITED"),
        (Reply(status=503), "WEB_PROVIDER_ERROR"),
        (Reply(raw=b""), "WEB_PROVIDER_ERROR"),
        (Reply(body=""), "WEB_PROVIDER_ERROR"),
        (Reply(delay=60), "WEB_TIMEOUT"),
        (read(" \n"), "empty"),
    ],
)
def test_it_falls_back_once_and_says_why(client, jina, site, reply, outcome):
    jina.reply(reply)
    page = client.fetch(URL, timeout=5)
    assert (page.provider, page.url, page.content) == ("http", URL, DIRECT)
    assert [(a.provider, a.outcome) for a in page.attempts] == [("jina", outcome), ("http", "ok")]
    assert (len(jina.requests), [request.target for request in site.requests]) == (1, [URL])
    assert page.warnings[0].startswith("jina ")


def test_a_pages_own_404_is_not_fetched_again(client, jina, site):
    jina.reply(read("", warning="Target URL returned error 404: Not Found"))
    page = client.fetch(URL)
    assert (page.provider, page.status_code, site.requests) == ("jina", 404, [])


def test_a_local_address_is_kept_from_jina_and_meets_the_guard(client, jina, site):
    client.save({"providers.http.proxy": "direct"})
    with pytest.raises(WebError) as caught:
        client.fetch(site.url)
    assert (caught.value.code, site.requests) == ("WEB_BLOCKED_URL", [])
    client.save({"providers.http.allow_networks": ["127.0.0.0/8"]})
    assert (client.fetch(site.url).content, jina.requests) == (DIRECT, [])


def test_when_both_fail_the_error_gives_both_causes(client, jina, site):
    jina.reply(Reply(status=503, json={"message": "No workers"}))
    site.reply(Reply(raw=b""))
    with pytest.raises(WebError, match="No workers") as caught:
        client.fetch(URL)
    attempts = caught.value.attempts
    assert [attempt.provider for attempt in attempts] == ["jina", "http"]
    assert attempts[1].message in caught.value.message


def test_a_crawl_uses_the_reader_unnamed_only_while_it_has_no_key(server):
    server.reply(Reply(json={"data": {"url": "https://noaa.gov/", "content": "Tides."}}))
    config = {"fetch": {"order": ["jina"]}, "providers": {"jina": {"base_url": server.url}}}

    def crawled(env):
        with Client(config=config, plugins=["jina"], env=env) as client:
            return list(
                crawl("https://noaa.gov/", client=client, max_pages=1, respect_robots=False)
            )

    with pytest.raises(WebError, match="--provider jina"):
        crawled({"WEBSEARCH_JINA_API_KEY": "a-billed-key"})
    assert server.requests == []
    assert crawled({})[0].result.content == "Tides."
