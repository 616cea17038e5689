"""The `[state]` table, and what the plugin costs a program that makes no call."""

import importlib
from pathlib import Path

import pytest

import websearch
from websearch.testing import settings_table
from websearch_state._settings import Settings

pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("monthly_budget", 1000, "a table"),
        ("monthly_budget", {"one": -1}, "at least 0"),
        ("daily_budget", {"one": 1.5}, "each value must be a whole number"),
        ("daily_budget", {"one": 1, "One": 2}, "twice"),
        ("requests_per_second", {"one": 0}, "at least"),
        ("url", "localhost:6379", "redis://"),
        ("url", "http://127.0.0.1:1", "redis://"),
        ("url", "redis://:hunter22@127.0.0.1:port", "redis://"),
        ("url", "redis://127.0.0.1:1/first", "redis://"),
        ("url", "redis://127.0.0.1:1?password=hunter22", "before the host"),
    ],
)
def test_a_bad_value_is_refused_with_what_it_must_be(site, name, value, said):
    with pytest.raises(websearch.WebError, match=name) as caught:
        site.set(**{name: value})
    assert said in caught.value.message
    assert "hunter22" not in caught.value.message


def test_the_url_may_come_from_a_variable_and_name_valkey(site):
    client = site.client(config={}, env={"WEBSEARCH_STATE_URL": "valkeys://127.0.0.1:1/2"})
    assert client.context("state").settings.url == "rediss://127.0.0.1:1/2"


async def test_a_budget_for_a_misspelt_provider_warns(site):
    site.set(monthly_budget={"onne": 5, "not-installed-here": 5})
    (warning,) = (await site.client().search("tides")).warnings
    assert "no effect on one" in warning


async def test_a_budget_warns_when_this_plugin_is_absent(site):
    site.set(monthly_budget={"one": 0})
    async with websearch.AsyncClient(plugins=[importlib.import_module("state_stub")]) as client:
        (warning,) = (await client.search("tides")).warnings
    assert "has no effect (monthly_budget)" in warning


async def test_looking_at_the_state_creates_no_file(site):
    assert (site.reason(), await site.meters()) == (None, {})
    assert not site.database.exists()


def test_libraries_are_imported_only_when_they_are_used(site):
    done = site.python(
        "-c",
        "import sys, websearch, websearch_state\n"
        "print('sqlite3' in sys.modules)\n"
        "websearch.search('tides')\n"
        "print('sqlite3' in sys.modules, 'redis' in sys.modules)",
    )
    assert done.stdout.split() == ["False", "True", "False"]


def test_the_readme_lists_the_settings(site):
    assert settings_table(Settings) in (Path(__file__).parents[1] / "README.md").read_text()
