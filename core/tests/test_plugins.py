"""Finding plugins, and keeping each one's faults to itself."""

import asyncio
import shutil
import sys
import textwrap
import threading

import pytest
from fake_plugins import Fake, Stall, async_client_with, client_with, fetcher, free_default, raises

import websearch

WORKING = """
    import websearch
    from fake_plugins import Fake

    @websearch.hookimpl
    def websearch_search_providers():
        return [Fake("acme")]
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a distribution as an installer would, and gives the folder of its metadata."""
    monkeypatch.syspath_prepend(tmp_path)

    def lay_out(source, module="acme_plugin", name="acme", groups=()):
        (tmp_path / f"{module}.py").write_text(textwrap.dedent(source))
        info = tmp_path / f"{module}-1.0.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Name: {module}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(
            "".join(f"[websearch{group}]\n{name} = {module}\n" for group in ["", *groups])
        )
        return info

    yield lay_out
    for module in ("acme_plugin", "rival_plugin"):
        sys.modules.pop(module, None)


def status(client, id_):
    return next((row for row in client.providers() if row.id == id_), None)


def test_refresh_notices_an_install_and_an_uninstall(install):
    client = websearch.Client(config={}, env={})
    assert status(client, "acme") is None
    info = install(WORKING)
    client.refresh()
    client.use("acme")
    assert client.search("tides").provider == "acme"
    shutil.rmtree(info)
    client.refresh()
    assert status(client, "acme").status == "not-loaded"


def test_refresh_loads_an_editable_install(install, tmp_path):
    client = websearch.Client(config={}, env={})
    (install(WORKING) / "RECORD").write_text("_acme.pth,,\n")
    (source := tmp_path / "src").mkdir()
    (tmp_path / "acme_plugin.py").rename(source / "acme_plugin.py")
    (tmp_path / "_acme.pth").write_text(str(source))
    client.refresh()
    assert status(client, "acme").status == "available"


def test_refresh_does_not_undo_an_unload_but_load_does(install):
    install(WORKING)
    client = websearch.Client(config={}, env={})
    client.unload("websearch-acme")
    client.refresh()
    assert status(client, "acme") is None
    client.load("acme")
    assert status(client, "acme").status == "available"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_missing_library", "a_missing_library"),
        ("raise SystemExit('no licence')", "no licence"),
        (WORKING.replace('[Fake("acme")]', "1 / 0"), "ZeroDivisionError"),
        (WORKING.replace('Fake("acme")', "Fake"), "return an instance"),
        (WORKING.replace('"acme"', '"Not An Id"'), "needs an id"),
        (WORKING.replace("providers()", "providers(surprise)"), "surprise"),
    ],
)
def test_a_broken_plugin_is_listed_with_its_cause_and_the_others_work(install, source, cause):
    install(source)
    client = client_with("acme", free_default())
    assert status(client, "acme").status == "broken"
    assert cause in status(client, "acme").reason
    assert client.search("tides").provider == "free"


def test_a_broken_plugin_in_the_order_is_an_error_not_a_drift(install):
    install("import a_missing_library")
    client = client_with("acme", free_default(), config={"search": {"order": ["acme"]}})
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", "a_missing_library"):
        client.search("tides")


def test_a_plugin_that_declares_its_ids_is_imported_only_when_needed(install):
    install(WORKING, groups=[".search"])
    client = client_with("acme", free_default())
    assert client.search("tides").provider == "free"
    assert client.warnings() == ()
    assert list(client.commands()) == []
    assert "acme_plugin" not in sys.modules
    assert client.search("tides", provider="acme").provider == "acme"


def test_a_declared_id_is_in_conflict_before_its_plugin_is_imported(install):
    install(WORKING, groups=[".search"])
    client = client_with("acme")
    client.load(fetcher("acme"), name="rival")
    with raises("WEB_DUPLICATE_PROVIDER", "acme and rival"):
        client.fetch("https://example.org/")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_missing_library", "a_missing_library"),
        (WORKING.replace('Fake("acme")', 'Fake("acme"), Fake("more")'), "lacks more"),
    ],
)
def test_a_declared_plugin_that_is_broken_is_listed_and_never_skipped(install, source, cause):
    install(source, groups=[".search"])
    assert cause in status(client_with("acme"), "acme").reason
    client = client_with("acme", free_default(), config={"search": {"order": ["acme"]}})
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", cause):
        client.search("tides")


def test_naming_the_wrong_kind_gives_the_flag():
    with raises("WEB_PROVIDER_CONFIGURED_MISSING", "--fetch"):
        client_with(fetcher("reader")).disable("reader")


class Closing:
    id = __name__ = "closing"
    priority = 1

    def __init__(self):
        self.closed = threading.Event()

    async def wrap(self, call, context, proceed):
        return await proceed(call)

    async def aclose(self):
        self.closed.set()

    @websearch.hookimpl
    def websearch_middleware(self):
        return [self]


@pytest.mark.parametrize("calls", [0, 1])
def test_unloading_a_middleware_closes_it(calls):
    middleware = Closing()
    with client_with(Fake("acme"), middleware) as client:
        for _ in range(calls):
            client.search("tides")
        client.providers()
        client.unload(middleware)
        assert middleware.closed.wait(10)


async def test_an_unloaded_middleware_is_closed_only_after_its_calls():
    stall, middleware = Stall(), Closing()
    client = async_client_with(Fake("slow", stall), middleware)
    search = asyncio.create_task(client.search("tides"))
    await stall.began.wait()
    client.unload(middleware)
    assert not await asyncio.to_thread(middleware.closed.wait, 0.05)
    search.cancel()
    assert await asyncio.to_thread(middleware.closed.wait, 10)


def test_a_blocked_plugin_is_never_imported(install):
    install(WORKING)
    client = websearch.Client(config={"blocked_plugins": ["acme"]}, env={})
    assert status(client, "acme") is None
    assert "acme_plugin" not in sys.modules


def test_two_packages_with_one_entry_point_name_are_both_in_conflict(install):
    install(WORKING)
    install(WORKING, module="rival_plugin")
    with raises("WEB_DUPLICATE_PROVIDER", "acme-plugin and rival-plugin"):
        websearch.Client(config={}, env={}).search("tides", provider="acme")


def test_one_id_is_a_conflict_even_across_kinds_until_one_plugin_leaves():
    client = client_with()
    client.load(Fake("twin"), name="one")
    client.load(fetcher("twin"), name="two")
    assert [row.status for row in client.providers()] == ["conflict", "conflict"]
    with raises("WEB_DUPLICATE_PROVIDER", "one and two"):
        client.fetch("https://example.org/")
    client.unload("two")
    assert client.search("tides").provider == "twin"


def test_an_unknown_hook_is_only_a_warning():
    class Newer(Fake):
        @websearch.hookimpl
        def websearch_image_providers(self):
            return []

    (row,) = client_with(Newer("newer")).providers()
    assert row.status == "available"
    assert "websearch_image_providers" in row.warnings[0]


def test_a_provider_without_metadata_is_listed_under_its_id():
    (row,) = client_with(Fake("bare")).providers()
    assert row.metadata == websearch.Metadata(label="bare")


@pytest.mark.parametrize(
    ("name", "link", "kept"),
    [
        ("configuration_url", "https://example.org/keys", True),
        ("configuration_url", "/settings", True),
        ("configuration_url", "#acme", True),
        ("configuration_url", "http://example.org/", False),
        ("configuration_url", "//example.org/", False),
        ("configuration_url", "/\\example.org/", False),
        ("configuration_url", "javascript:alert(1)", False),
        ("configuration_url", "https://user:secret@example.org/", False),
        ("pricing_url", "https://example.org/prices", True),
        ("pricing_url", "/prices", False),
    ],
)
def test_an_unsafe_link_is_dropped_with_a_warning(name, link, kept):
    (row,) = client_with(Fake("acme", **{name: link})).providers()
    assert (getattr(row.metadata, name), bool(row.warnings)) == (link if kept else None, not kept)


def test_a_provider_can_say_why_it_is_unavailable():
    client = client_with(Fake("acme", unavailable_reason=lambda context: "It needs a GPU."))
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", "It needs a GPU."):
        client.search("tides", provider="acme")


@pytest.mark.parametrize(
    "change",
    [
        lambda client: client.unload("slow"),
        lambda client: client.disable("slow"),
        lambda client: client.save({"search.enabled": False}),
        lambda client: client.save({"search.order": []}),
    ],
)
async def test_taking_a_provider_away_ends_its_running_calls(change):
    stall, reading = Stall(), Stall()
    client = async_client_with(Fake("slow", stall), fetcher("reader", reading))
    search = asyncio.create_task(client.search("tides"))
    fetch = asyncio.create_task(client.fetch("https://example.org/"))
    await stall.began.wait()
    change(client)
    with raises("WEB_ABORTED"):
        await search
    await stall.cancelled.wait()
    assert fetch.cancel()


async def test_a_save_by_another_client_ends_running_calls_too(home):
    stall = Stall()
    running = websearch.AsyncClient(config=home, plugins=[Fake("slow", stall)])
    search = asyncio.create_task(running.search("tides"))
    await stall.began.wait()
    websearch.Client(config=home, plugins=[Fake("slow")]).disable("slow")
    with raises("WEB_ABORTED", "disabled"):
        await search
