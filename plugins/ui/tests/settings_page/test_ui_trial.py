from attrs import frozen
from playwright.sync_api import expect

from websearch import Client, Meter, setting
from websearch.testing import Reply
from websearch.tools import BlockingTools

from .driver import KEY, open_form, try_fetch, try_search
from .stubs import Acme, Plugin, Reader, free

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_a_search_and_a_fetch_show_who_served_and_what_an_agent_gets(open_page):
    plugin = Plugin(free(), Reader())
    with Client(plugins=[plugin]) as client:
        agent = BlockingTools(client)
        found, read = agent.web_search(["tides"]), agent.web_fetch("https://tides.example/")
    page = open_page(plugin)
    result, text = page.locator("#result"), page.locator("#agent pre")

    try_search(page, "tides")
    expect(result).to_contain_text("Served by Free in")
    expect(result.get_by_role("link")).to_have_text(["Hit 1", "Hit 2", "Hit 3"])
    assert text.text_content() == found

    try_fetch(page, "https://tides.example/")
    expect(result).to_contain_text("Served by Reader in")
    expect(result).to_contain_text("Spring tides follow the new moon.")
    assert text.text_content() == read


def test_a_failure_is_not_shown_as_no_results(open_page, server, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    server.reply(Reply(status=401), Reply(json=[]))
    page = open_page(Plugin(Acme(server.url)))
    try_search(page, "anvils")
    expect(page.locator("#result")).to_contain_text("WEB_PROVIDER_AUTH")
    expect(page.locator("#result")).not_to_contain_text("found nothing")
    expect(page.locator("#agent")).to_contain_text("Error: WEB_PROVIDER_AUTH")
    try_search(page, "anvils")
    expect(page.locator("#result")).to_contain_text("The search worked, and found nothing.")


def test_markup_in_metadata_results_and_pages_stays_text(open_page, server, monkeypatch):
    @frozen(kw_only=True)
    class Settings:
        base_url: str = setting(server.url)
        style: str = setting("plain", description=MARKUP)

    monkeypatch.setenv("ACME_API_KEY", KEY)
    acme = Acme(server.url)
    acme.settings_class = Settings
    acme.label = acme.description = acme.pricing = acme.credential_hint = MARKUP
    # The core strips tags from titles, but what was escaped reaches the page as markup.
    title = MARKUP.replace("<", "&lt;")
    server.reply(Reply(json=[{"url": "https://anvils.example/", "title": title}]))
    meter = Meter(provider="other", label=MARKUP, note=MARKUP)
    page = open_page(Plugin(acme, Reader(MARKUP), meters=[meter]))
    elements = page.locator("main img, main b")

    expect(open_form(page, "acme").get_by_text(MARKUP)).to_have_count(5)
    expect(page.locator("#usage").get_by_text(MARKUP)).to_have_count(2)
    expect(elements).to_have_count(0)
    try_search(page, "anvils")
    expect(page.locator("#result").get_by_role("link")).to_have_text(MARKUP)
    expect(elements).to_have_count(0)
    try_fetch(page, "https://anvils.example/")
    expect(page.get_by_label("The page's text")).to_have_text(MARKUP)
    expect(elements).to_have_count(0)
