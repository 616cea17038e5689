from attrs import frozen
from playwright.sync_api import expect

from websearch import Client, Message, Meter, WebError, setting
from websearch.testing import Reply
from websearch.tools import BlockingTools

from .driver import KEY, button, open_form, show_tab, switch, try_fetch, try_search
from .stubs import HITS, Acme, Budgets, Plugin, Reader, free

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


def test_a_failure_is_neither_hidden_by_the_cache_nor_shown_as_no_results(
    open_page, server, monkeypatch
):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    server.reply(HITS, Reply(status=401), Reply(json=[]))
    page = open_page(Plugin(Acme(server.url)), Budgets())
    try_search(page, "anvils")
    expect(page.get_by_role("link", name="Anvils")).to_be_visible()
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


def test_a_slow_search_holds_up_no_fetch_and_can_be_cancelled(open_page, server, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    server.reply(Reply(json=[], delay=60))
    page = open_page(Plugin(Acme(server.url), Reader()))
    show_tab(page, "Try it")
    page.get_by_label("Query").fill("anvils")
    button(page, "Run").dblclick()
    try_fetch(page, "https://tides.example/")
    expect(page.locator("#result")).to_contain_text("Spring tides")

    page.get_by_role("radio", name="Search").check()
    expect(page.locator("#result")).to_have_count(0)
    server.wait_until(lambda: server.requests)
    button(page, "Cancel").click()
    server.wait_until(lambda: server.open_connections == 0)
    expect(page.get_by_text("may still be counted")).to_be_visible()
    expect(page.get_by_role("radio", name="Search")).to_be_focused()
    assert len(server.requests) == 1


def test_a_long_page_is_read_in_parts_or_by_linked_passages(open_page):
    filler = "".join(f"## Knot {n}\n\n{'Rope is coiled. ' * 40}\n\n" for n in range(40))
    text = f"{filler}## Neap tides\n\nNeap tides follow the quarter moon."
    page = open_page(Plugin(free(), Reader(text)))
    result = page.locator("#result")
    try_fetch(page, "https://tides.example/")
    expect(result).to_contain_text(f"0 to 18,000 of {len(text):,}. The page goes on.")
    button(result, "Next part").click()
    expect(result).to_contain_text("the end of the page")
    assert text[18_000:] in page.locator("#agent pre").text_content()
    expect(page.get_by_label("The page's text")).to_contain_text("the quarter moon.")

    passage = result.get_by_label("Passages").get_by_role("listitem").filter(has_text="quarter")
    page.get_by_label("Focus").fill("neap tides")
    button(page, "Run").click()
    expect(passage.get_by_role("link")).to_have_text("Neap tides")
    page.get_by_role("radio", name="Search").check()
    switch(page, "Read the top 3 pages").click()
    try_search(page, "neap tides")
    assert passage.first.get_by_role("link").get_attribute("href").startswith("https://free.")
    button(passage.first, "Read on from here").click()
    expect(page.get_by_label("The page's text")).to_contain_text("Neap tides follow")


def test_passages_are_formatted_and_the_best_comes_first_with_its_page(open_page):
    filler = "".join(f"## Knot {n}\n\n{'Tides coil rope. ' * 40}\n\n" for n in range(40))
    marks = "[no](javascript:alert(1)) [nor](/api) ![chart](https://tides.example/a.png) <b>b</b>"
    text = f"{filler}## Neap\n\nNeap tides are **weak**. {marks}\n"
    anchors = [(0, "page=1"), (len(filler), "page=7")]
    page = open_page(Plugin(Reader(text, anchors=anchors)))
    result = page.locator("#result")

    def run(part, typed=None):
        page.get_by_label("What to read").select_option(part)
        if typed:
            page.get_by_role("textbox", name=part).fill(typed)
        button(page, "Run").click()

    try_fetch(page, "https://tides.example/a.pdf")
    expect(result).to_contain_text("The page goes on")
    run("Focus", "neap tides")
    best = result.get_by_label("Passages").get_by_role("listitem").first
    expect(best).to_contain_text("Best match")
    expect(best.locator("strong")).to_have_text("weak")
    expect(best.get_by_role("link")).to_have_text(["Page 7 · Neap"])
    expect(best).to_contain_text("chart <b>b</b>")
    expect(result.locator("img, b")).to_have_count(0)

    run("Focus", "rope prices in Lisbon harbour markets")
    expect(result.locator(".match")).to_contain_text("Weak matchNot on the page: prices, Lisbon")
    run("Find", "coil rope")
    expect(result).to_contain_text("found 1,600 times")
    button(result, "Next part").click()
    expect(result).to_contain_text("found 1,600 times")
    run("Outline")
    entries = result.get_by_label("Outline").get_by_role("listitem")
    button(entries.filter(has_text="Neap"), "Read").click()
    expect(page.get_by_label("The page's text")).to_contain_text("Neap tides are weak")


def test_an_error_page_is_no_success_and_a_remedy_is_its_messages_own(open_page):
    class Failing(Reader):
        async def fetch(self, request, context):
            if not request.url.endswith(".pdf"):
                return await super().fetch(request, context)
            cause = Message("http.damaged", "The {noun} is damaged.", noun="PDF")
            remedy = Message("http.another-copy", "Look for another copy.")
            raise WebError("WEB_PROVIDER_ERROR", cause, remedy=remedy)

    page = open_page(Plugin(Failing(status_code=404)))
    result = page.locator("#result")
    try_fetch(page, "https://tides.example/")
    expect(result.locator(".bad")).to_contain_text("The site answered with an error: HTTP 404")
    expect(result).not_to_contain_text("Served by")
    try_fetch(page, "https://tides.example/a.pdf")
    expect(result.locator(".bad p")).to_have_text(["The PDF is damaged. Look for another copy."])
    button(page, "中文").click()
    expect(result.locator(".bad p")).to_have_text("该PDF已损坏，无法读取。请另找一份副本。")
