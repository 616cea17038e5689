from pathlib import Path

import pytest

import websearch_searxng
from websearch import Client, WebError
from websearch.testing import Reply, SearchConformance, settings_table


def page(*numbers, host="example.org", **sections):
    rows = [{"url": f"https://{host}/{n}", "title": f"Page {n}"} for n in numbers]
    return Reply(json={"results": rows, "unresponsive_engines": [], **sections})


class TestConformance(SearchConformance):
    plugin = websearch_searxng
    provider = "searxng"

    def results(self, url, title):
        row = {"url": url, "title": title, "content": "High water.", "engines": ["alpha"]}
        return Reply(json={"results": [row], "answers": [{"answer": "Twice a day."}]})

    def empty(self):
        return page()


@pytest.fixture
def search(server):
    def search(query="tides", *, settings=(), env=(), **options):
        config = {"providers": {"searxng": dict(settings)}}
        env = {"SEARXNG_URL": server.url, **dict(env)}
        with Client(config=config, plugins=[websearch_searxng], env=env) as client:
            return client.search(query, **options)

    server.reply(page())
    return search


def test_it_is_unavailable_until_it_has_an_address():
    with Client(config={}, plugins=[websearch_searxng], env={}) as client:
        (status,) = client.providers()
    assert status.status == "unavailable"
    assert "SEARXNG_URL" in status.reason


@pytest.mark.parametrize("suffix", ["/searx", "/searx/", "/searx/search", "/searx/search/"])
def test_a_plain_search_is_a_form_post_under_the_base_path(search, server, suffix):
    search(env={"SEARXNG_URL": server.url + suffix})
    (request,) = server.requests
    assert (request.method, request.target) == ("POST", "/searx/search")
    assert request.form == {"q": "tides", "format": "json"}
    assert "Authorization" not in request.headers


SETTINGS = {
    "engines": "alpha, google news",
    "categories": ["it", "science"],
    "language": "en_us",
    "safe_search": 1,
    "time_range": "Month",
    "user_agent": "tide-bot/1",
}


def test_settings_become_fields(search, server):
    search(settings=SETTINGS)
    assert server.requests[0].headers["User-Agent"] == "tide-bot/1"
    assert server.requests[0].form == {
        "q": "tides",
        "format": "json",
        "engines": "alpha,google news",
        "categories": "it,science",
        "language": "en-US",
        "safesearch": "1",
        "time_range": "month",
    }


def test_the_calls_filters_outrank_the_settings(search, server):
    search(settings=SETTINGS, language="de", country="at", safe_search="off", time_range="day")
    form = server.requests[0].form
    assert (form["language"], form["safesearch"], form["time_range"]) == ("de-AT", "0", "day")


@pytest.mark.parametrize(
    ("tag", "code"), [("zh-Hans-CN", "zh-CN"), ("zh-Hant", "zh-TW"), ("es-419", "es"), ("EN", "en")]
)
def test_languages_take_the_only_form_that_the_server_accepts(search, server, tag, code):
    search(language=tag)
    assert server.requests[0].form["language"] == code


def test_a_country_without_a_language_gives_a_warning(search):
    assert "country" in search(country="DE").warnings[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [("language", "english"), ("safe_search", 3), ("auth_header", "X: y"), ("user_agent", "a\nb")],
)
def test_a_bad_setting_is_named(search, server, name, value):
    with pytest.raises(WebError, match=f"providers.searxng.{name} must be"):
        search(settings={name: value})
    assert server.requests == []


@pytest.mark.parametrize(
    ("settings", "header", "value"),
    [
        ({}, "Authorization", "Bearer proxy-key"),
        ({"auth_scheme": "Basic"}, "Authorization", "Basic proxy-key"),
        ({"auth_scheme": "none"}, "Authorization", "proxy-key"),
        ({"auth_header": "X-API-Key"}, "X-API-Key", "proxy-key"),
    ],
)
def test_a_key_goes_where_the_settings_say(search, server, settings, header, value):
    search(settings=settings, env={"SEARXNG_API_KEY": "proxy-key"})
    assert server.requests[0].headers[header] == value


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("vim :wq", 'vim ":wq"'),
        ("!!g x", '"!!g" x'),
        ("!! bash", '"!!" bash'),
        ("!wp ?go i <3 you", '"!wp" "?go" i "<3" you'),
        ('":wq" a != b < 3 std::vector <div> why?', '":wq" a != b < 3 std::vector <div> why?'),
    ],
)
def test_words_that_the_server_would_obey_are_quoted(search, server, query, sent):
    search(query)
    assert server.requests[0].form["q"] == sent


@pytest.mark.parametrize(
    ("pages", "wanted", "found", "asked"),
    [
        ([(1, 2, 3)], 3, 3, 1),
        ([(1, 2), (2, 3), (4, 5)], 3, 3, 2),
        ([(1, 2), (2, 1), (3,)], 8, 2, 2),
        ([(1, 2), (), (3,)], 8, 2, 2),
        ([(1,), (2,), (3,), (4,)], 8, 3, 3),
        ([(), (1,)], 8, 0, 1),
    ],
)
def test_pages_are_asked_for_only_while_they_help(search, server, pages, wanted, found, asked):
    server.reply(*(page(*numbers) for numbers in pages))
    assert len(search(max_results=wanted).sources) == found
    assert [r.form.get("pageno") for r in server.requests] == [None, "2", "3"][:asked]


def test_results_that_a_domain_filter_removes_do_not_count_as_enough(search, server):
    server.reply(page(1, 2, host="notnoaa.gov"), page(3, 4, host="tides.noaa.gov"))
    assert len(search(max_results=2, include_domains=["noaa.gov"]).sources) == 2
    assert [request.form["q"] for request in server.requests] == ["tides site:noaa.gov"] * 2


@pytest.mark.parametrize("second", [Reply(status=500), Reply(raw=b""), Reply(delay=60)])
def test_a_failing_later_page_keeps_the_first(search, server, second):
    server.reply(page(1), second)
    result = search(timeout=2)
    assert len(result.sources) == 1
    assert result.warnings[0].startswith("Further results are missing")


def test_failed_engines_and_no_results_is_an_error(search, server):
    server.reply(page(unresponsive_engines=[["google", "CAPTCHA"], ["bing", "timeout"]]))
    with pytest.raises(WebError, match=r"google: CAPTCHA.*bing: timeout") as caught:
        search()
    assert caught.value.code == "WEB_PROVIDER_ERROR"


def test_failed_engines_and_some_results_is_one_warning(search, server):
    server.reply(page(1, unresponsive_engines=[["google", "CAPTCHA"]]))
    result = search()
    assert len(result.sources) == 1
    assert [warning.count("google: CAPTCHA") for warning in result.warnings] == [1]


def test_results_without_any_url_are_not_an_empty_result(search, server):
    server.reply(Reply(json={"results": [{"url": None, "title": "A table row"}]}))
    with pytest.raises(WebError, match="usable"):
        search()


def test_suggestions_appear_only_when_nothing_was_found(search, server):
    hints = {"corrections": ["tides"], "suggestions": ["tide tables"]}
    server.reply(page(**hints), page(1, **hints))
    nothing, something = search("tidez"), search("tidez")
    assert nothing.content is None
    assert nothing.warnings == ('Did you mean: "tides"?', 'Related searches: "tide tables".')
    assert (something.content, something.warnings) == (None, ())


def test_an_empty_search_under_a_time_filter_is_explained(search):
    assert "skips engines" in search(settings={"time_range": "week"}).warnings[0]


def test_a_403_says_to_enable_json(search, server):
    server.reply(Reply(status=403, body="<title>403 Forbidden</title>"))
    with pytest.raises(WebError, match=r'Add "json" to search\.formats') as caught:
        search()
    assert caught.value.code == "WEB_PROVIDER_ERROR"


def test_the_readme_lists_the_settings():
    (provider,) = websearch_searxng.websearch_search_providers()
    readme = Path(__file__).parents[1] / "README.md"
    assert settings_table(provider.settings_class) in readme.read_text(encoding="utf-8")
