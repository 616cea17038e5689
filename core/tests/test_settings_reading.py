"""config.toml and keys as people type them."""

import contextlib

import pytest
from fake_plugins import Fake, Rest, raises
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import websearch
from websearch import WebError

CLEAN = """\
[search]
order = ["rest"]

[limits]
max_results = 5

[providers.rest]
base_url = "https://search.example"
api_key = "key-from-config"
"""


def opened(home, text=None, env=None, **options):
    if text is not None:
        (home / "config.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    plugins = [Rest(), Fake("other")]
    return websearch.AsyncClient(config=home, plugins=plugins, env=env or {}, **options)


def meaning(client):
    config, context = client.config(), client.context("rest")
    return config.search, config.limits, context.settings, context.api_key


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("max_results", "maxResults").replace("base_url", "baseURL"),
        CLEAN.replace("max_results", "max-results").replace("api_key", "apiKey"),
        CLEAN.replace("rest", "Rest").replace("[search]", "[Search]"),
        CLEAN.replace('.example"', '.example/"'),
        CLEAN.replace('"key-from-config"', '"""\n key-from-config\n"""'),
        CLEAN.replace("= 5", '= "5"'),
        CLEAN.replace('["rest"]', '"rest"'),
        "version = 1\n" + CLEAN,
    ],
)
def test_a_file_as_people_type_it_means_the_same_as_a_clean_one(home, typed):
    clean = meaning(opened(home, CLEAN))
    assert meaning(opened(home, typed)) == clean


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (CLEAN.replace("max_results", "max_result"), ["limits.max_result", "mean max_results?"]),
        (CLEAN.replace("= 5", "= 500"), ["limits.max_results", "from 1 to 50"]),
        (CLEAN.replace("= 5", "= true"), ["limits.max_results", "whole number"]),
        (CLEAN.replace("[limits]", "[limit]"), ["Did you mean limits?"]),
        (CLEAN.replace('"rest"]', "“rest”]"), ["line 2", "straight quotes"]),
        (CLEAN.replace("https://", ""), ["providers.rest.base_url", "https://"]),
        (CLEAN.replace("api_key =", "api_key_env ="), ["api_key_env", "goes in api_key"]),
        (CLEAN.replace("key-from", "key\\nfrom"), ["providers.rest.api_key", "Paste"]),
        (CLEAN.replace("= 5", "= 5\nmaxResults = 6"), ["repeats max_results"]),
        (CLEAN.replace("order", 'strategy = "fastest"\norder'), ["first, failover, merge"]),
        (CLEAN + '[fetch]\nstrategy = "merge"', ["search only"]),
        ("timeout = 5\n" + CLEAN, ["belongs under [limits]"]),
        ("version = 2\n" + CLEAN, ["Upgrade websearch"]),
        (CLEAN.encode("utf-16"), ["UTF-8"]),
        pytest.param(CLEAN + "#" * 300_000, ["256 kB"], id="huge"),
    ],
)
async def test_a_mistake_names_the_file_the_key_and_the_fix(home, typed, words):
    with raises("WEB_INVALID_CONFIG", "config.toml", *words) as caught:
        await opened(home, typed).search("tides")
    assert "from-config" not in caught.error.message


async def test_a_mistake_in_one_providers_table_leaves_the_others_working(home):
    client = opened(home, "[providers.rest]\npage_size = 0")
    assert (await client.search("tides", provider="other")).sources


async def test_a_mistake_does_not_send_the_query_to_the_next_provider(home):
    client = opened(home, '[search]\norder = ["rest", "other"]\n[providers.rest]\npage_size = 0')
    with raises("WEB_INVALID_CONFIG", "page_size"):
        await client.search("tides")


async def test_a_table_that_nothing_reads_is_a_warning(home):
    client = opened(home, "[state]\nmonthly_budget = { rest = 5 }\n[providers.resst]\na = 1")
    unread, misspelt = (await client.search("tides", provider="other")).warnings
    assert "monthly_budget" in unread
    assert "Did you mean rest?" in misspelt


def test_the_constructor_outranks_the_file_which_outranks_the_environment(home):
    def page_size(*arguments, **options):
        return opened(home, *arguments, **options).context("rest").settings.page_size

    env, text = {"REST_PAGE_SIZE": "20"}, "[providers.rest]\npage_size = 30"
    assert page_size("") == 10
    assert page_size("", env) == 20
    assert page_size(text, env) == 30
    assert page_size(text, env, overrides={"providers": {"rest": {"pageSize": 40}}}) == 40


def test_a_key_comes_from_the_config_then_the_credentials_then_the_environment(home):
    client = opened(home, "", {"REST_API_KEY": "from-variable\n", "MINE": "from-mine"})

    def key():
        return client.context("rest").api_key, client.keys()[0].source

    assert key() == ("from-variable", "environment")
    client.set_key("rest", " from-file\r\n")
    assert key() == ("from-file", "credentials")
    client.save({"providers.rest.api_key_env": "MINE"})
    assert key() == ("from-mine", "environment")
    client.save({"providers.rest.api_key": "literal"})
    assert key() == ("literal", "config")


def test_an_edit_applies_to_the_next_call(home):
    client = opened(home, "[limits]\nmax_results = 1")
    for limit in range(2, 9):  # same size, and within one tick of the file clock
        (home / "config.toml").write_text(f"[limits]\nmax_results = {limit}")
        assert client.config().limits.max_results == limit


def test_a_client_with_its_own_arguments_reads_and_writes_nothing_of_the_users(home, monkeypatch):
    (home / "config.toml").write_text("damaged")
    monkeypatch.setenv("REST_API_KEY", "the-users-key")
    client = websearch.AsyncClient(config={}, plugins=[Rest()], env={})
    assert client.context("rest").api_key is None
    client.set_key("rest", "in-memory")
    client.use("rest")
    assert [path.name for path in home.iterdir()] == ["config.toml"]


NAMES = st.sampled_from(
    (
        "search fetch limits providers rest order disabled enabled strategy timeout "
        "version base_url proxy api_key api_key_env page_size blocked_plugins "
    ).split()
)
VALUES = st.sampled_from(
    (
        '1 -1 1e400 nan true "" "rest" "http://[" "\\u0000" [] [1] [[]] {} {a=1} [{}] 2026-01-01 '
    ).split()
)
PATHS = st.lists(NAMES, min_size=1, max_size=3).map(".".join)
LINES = st.builds("{} = {}".format, PATHS, VALUES) | PATHS.map("[{}]".format)


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.binary() | st.text() | st.lists(LINES, max_size=4).map("\n".join))
def test_any_text_gives_settings_or_a_config_error(home, text):
    client = opened(home, text)
    for use in (client.providers, client.settings, client.keys, lambda: client.use("other")):
        with contextlib.suppress(WebError):
            assert use() is not None
