"""Each selection rule, by example. test_selection_model.py tries them in any order."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_plugins import Fake, async_client_with, client_with, fetcher, free_default, keyed, raises

KEY = {"PAID_API_KEY": "a-paid-key"}


def served(client, **options):
    return client.search("tides", **options).provider


def in_use(client):
    return [(row.id, row.selected_by) for row in client.providers() if row.in_use]


def test_the_only_available_provider_needs_no_configuration():
    client = client_with(keyed("paid"), keyed("other"), env=KEY)
    assert (served(client), in_use(client)) == ("paid", [("paid", "only")])


def test_a_key_in_the_environment_never_displaces_the_free_default():
    client = client_with(keyed("paid"), free_default(), env=KEY)
    assert (served(client), in_use(client)) == ("free", [("free", "default")])


def test_a_disabled_default_does_not_hand_over_to_a_paid_provider():
    client = client_with(keyed("paid"), free_default(), env=KEY)
    client.disable("free")
    with raises("WEB_DISABLED", "websearch use free"):
        served(client)


def test_a_paid_provider_cannot_declare_itself_the_default():
    client = client_with(Fake("greedy", default=True, billing="request"), Fake("plain"))
    with raises("WEB_PROVIDER_AMBIGUOUS", "greedy, plain", "websearch use"):
        served(client)


def test_with_nobody_ready_the_error_says_what_to_do():
    with raises("WEB_PROVIDER_UNAVAILABLE", 'Run "websearch keys set paid" or set PAID_API_KEY'):
        served(client_with(keyed("paid")))
    with raises("WEB_PROVIDER_UNAVAILABLE", "Install"):
        served(client_with())


@pytest.mark.parametrize(
    ("wanted", "code"),
    [("paid", "WEB_PROVIDER_CONFIGURED_UNAVAILABLE"), ("gone", "WEB_PROVIDER_CONFIGURED_MISSING")],
)
def test_the_calls_provider_and_the_variable_never_fall_through(wanted, code):
    with raises(code):
        served(client_with(free_default(), keyed("paid")), provider=wanted)
    with raises(code):
        served(
            client_with(free_default(), keyed("paid"), env={"WEBSEARCH_SEARCH_PROVIDER": wanted})
        )


def test_a_saved_order_overrides_the_variable_with_a_warning():
    client = client_with(Fake("a"), Fake("b"), env={"WEBSEARCH_SEARCH_PROVIDER": " B "})
    assert served(client) == "b"
    client.use("a")
    result = client.search("tides")
    assert result.provider == "a"
    assert result.warnings == ("The saved order overrides WEBSEARCH_SEARCH_PROVIDER.",)


def test_an_installed_but_unavailable_order_is_an_error_not_a_drift():
    free = free_default()
    client = client_with(free, keyed("paid"), config={"search": {"order": ["gone", "paid"]}})
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", "paid has no key"):
        served(client)
    assert free.requests == []


def test_an_order_with_nothing_loaded_falls_back_with_a_warning():
    result = client_with(free_default(), config={"search": {"order": ["gone"]}}).search("tides")
    assert result.provider == "free"
    assert "gone" in result.warnings[0]


@pytest.mark.parametrize("table", [{"order": []}, {"enabled": False}])
def test_off_revives_no_default_and_leaves_fetch_alone(table):
    client = client_with(free_default(), fetcher("reader"), config={"search": table})
    with raises("WEB_DISABLED"):
        served(client)
    assert client.fetch("https://example.org/").provider == "reader"


@pytest.mark.parametrize("table", [{"disabled": ["a"]}, {"enabled": False}])
def test_disabling_outranks_the_call_and_a_temporary_selection(table):
    client = client_with(Fake("a"), config={"search": table})
    with raises("WEB_DISABLED"):
        served(client, provider="a")
    with client.select(search="a"), raises("WEB_DISABLED"):
        served(client)


def test_use_puts_an_id_in_front_and_a_new_provider_never_joins():
    client = client_with(Fake("a"), Fake("b"), config={"search": {"order": ["gone", "a"]}})
    client.load(Fake("new"))
    client.use("b")
    client.use("A")
    assert client.config().search.order == ("a", "b", "gone")


def test_use_refuses_an_unknown_id_with_a_suggestion():
    with raises("WEB_PROVIDER_CONFIGURED_MISSING", "Did you mean alpha?"):
        client_with(Fake("alpha")).use("alpah")


def test_a_temporary_selection_holds_for_its_own_thread_and_client():
    client, other = client_with(free_default(), Fake("a")), client_with(free_default(), Fake("a"))
    with client.select(search="a"), ThreadPoolExecutor() as pool:
        assert (served(client), served(other)) == ("a", "free")
        assert pool.submit(served, client).result() == "free"
    assert served(client) == "free"


async def test_a_temporary_selection_holds_for_its_own_task():
    client = async_client_with(Fake("a"), Fake("b"))

    async def search_with(provider):
        with client.select(search=provider):
            await asyncio.sleep(0)
            return (await client.search("tides")).provider

    assert await asyncio.gather(*map(search_with, "abab")) == list("abab")


@pytest.mark.parametrize(("unloading", "then"), [("ab", ["b", "free"]), ("ba", ["a", "free"])])
def test_unloading_in_any_order_restores_the_prior_selection(unloading, then):
    client = client_with(free_default())
    client.load(Fake("a"), select=True)
    client.load(Fake("b"), select=True)
    assert in_use(client) == [("b", "loaded")]
    for name, expected in zip(unloading, then, strict=True):
        client.unload(name)
        client.unload(name)
        assert served(client) == expected


def test_an_unloaded_id_keeps_its_place_through_other_edits():
    a = Fake("a")
    client = client_with(a, Fake("b"), config={"search": {"order": ["a", "b"]}})
    client.unload("a")
    client.refresh()
    client.save({"limits.max_results": 3})
    assert [(row.id, row.status) for row in client.providers()] == [
        ("a", "not-loaded"),
        ("b", "available"),
    ]
    assert served(client) == "b"
    client.load(a)
    assert served(client) == "a"
