import json
from pathlib import Path

import pytest

import websearch_brave
from websearch import Client, WebError
from websearch.testing import Reply, SearchConformance, settings_table


def hits(*rows, headers=None):
    return Reply(json={"type": "search", "web": {"results": list(rows)}}, headers=headers or {})


class TestConformance(SearchConformance):
    plugin = websearch_brave
    provider = "brave"

    def results(self, url, title):
        return hits({"url": url, "title": title, "description": "High and low water."})

    def empty(self):
        return Reply(json={"type": "search"})


@pytest.fixture
def client(server, home):
    env = {"BRAVE_API_KEY": "brave-test-key", "WEBSEARCH_HOME": str(home)}
    with Client(plugins=[websearch_brave], env=env) as client:
        client.save({"providers.brave.base_url": server.url})
        server.reply(hits())
        yield client


def test_the_request_carries_the_key_and_the_filters(client, server):
    client.search(
        "tides",
        max_results=3,
        include_domains=["noaa.gov"],
        time_range="week",
        country="de",
        safe_search="strict",
    )
    (request,) = server.requests
    assert request.path == "/res/v1/web/search"
    assert request.headers["X-Subscription-Token"] == "brave-test-key"
    assert request.query == {
        "q": "tides site:noaa.gov",
        "count": "3",
        "text_decorations": "false",
        "result_filter": "web",
        "country": "DE",
        "freshness": "pw",
        "safesearch": "strict",
    }


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("zh", "zh-hans"),
        ("zh_TW", "zh-hant"),
        ("zh-Hant-HK", "zh-hant"),
        ("ja-JP", "jp"),
        ("pt-BR", "pt-br"),
        ("no", "nb"),
        ("en-US", "en"),
    ],
)
def test_locale_codes_are_mapped(client, server, tag, code):
    client.search("tides", language=tag)
    assert server.requests[0].query["search_lang"] == code


def test_a_locale_that_brave_lacks_is_left_out_with_a_warning(client, server):
    result = client.search("tides", language="sw", country="KE")
    assert not {"search_lang", "country"} & server.requests[0].query.keys()
    assert len(result.warnings) == 2


def test_settings_apply_unless_the_call_says_otherwise(client, server):
    settings = {"country": "uk", "language": "ja", "freshness": "Month"}
    client.save({f"providers.brave.{name}": value for name, value in settings.items()})
    client.search("tides", language="de")
    query = server.requests[0].query
    assert (query["country"], query["search_lang"], query["freshness"]) == ("GB", "de", "pm")


@pytest.mark.parametrize(
    ("status", "vendor_code", "code"),
    [
        (422, "SUBSCRIPTION_TOKEN_INVALID", "WEB_PROVIDER_AUTH"),
        (422, "VALIDATION", "WEB_PROVIDER_ERROR"),
        (429, "RATE_LIMITED", "WEB_PROVIDER_RATE_LIMITED"),
        (429, "QUOTA_LIMITED", "WEB_PROVIDER_QUOTA"),
    ],
)
def test_errors_are_classified_from_the_body(client, server, status, vendor_code, code):
    server.reply(Reply(status=status, json={"error": {"code": vendor_code, "detail": "Not so."}}))
    with pytest.raises(WebError, match=r'"Not so\."') as caught:
        client.search("tides")
    assert caught.value.code == code


def test_too_many_words_are_refused_unsent(client, server):
    with pytest.raises(WebError, match="50 words"):
        client.search("a " * 51)
    assert server.requests == []


def quota(limit, remaining):
    names = ("X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset")
    return hits(headers=dict(zip(names, (limit, remaining, "1, 86400"), strict=True)))


def test_quota_headers_become_meters_that_outlive_the_client(client, server, home):
    server.reply(quota("1, 2000", "0, 1500"))
    client.search("tides")
    client.close()
    env = {"BRAVE_API_KEY": "brave-test-key", "WEBSEARCH_HOME": str(home)}
    with Client(plugins=[websearch_brave], env=env) as later:
        assert [(m.used, m.limit) for m in later.usage()] == [(None, 1), (500, 2000)]
        later.set_key("brave", "another-key")
        assert later.usage() == ()


def test_a_monthly_limit_of_zero_is_unlimited(client, server):
    server.reply(quota("50, 0", "49, 0"))
    client.search("tides")
    monthly = client.usage()[1]
    assert (monthly.limit, monthly.note) == (None, "Unlimited")


def test_the_recorded_reply(client, server, shared):
    recorded = json.loads(shared("providers/recorded/brave_web_search.json").read_bytes())
    server.reply(Reply(json=recorded["response"]["body"]))
    sources = client.search("anything").sources
    assert sources
    assert all(source.title and "<strong>" not in source.snippet for source in sources)


def test_the_readme_lists_the_settings():
    (provider,) = websearch_brave.websearch_search_providers()
    readme = Path(__file__).parents[1] / "README.md"
    assert settings_table(provider.settings_class) in readme.read_text(encoding="utf-8")
