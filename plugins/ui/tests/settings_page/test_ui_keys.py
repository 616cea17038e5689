from playwright.sync_api import expect

from websearch.testing import Reply

from .driver import KEY, button, open_form, order, row, save, save_bar, switch, try_search, written
from .stubs import HITS, Acme, Plugin, free


def test_a_newcomer_gets_search_working_with_a_key(open_page, server, config, credentials):
    server.reply(HITS)
    page = open_page(Plugin(Acme(server.url)))
    acme = row(page, "acme")
    expect(page.locator("#search")).to_contain_text("Nothing serves yet")
    for said in ("Finds anvils.", "Per request", "$1 per 1,000", "Unavailable: needs an API key"):
        expect(acme).to_contain_text(said)

    switch(page, "Use Acme").click()
    link = acme.get_by_role("link", name="Get API key")
    expect(link).to_have_attribute("href", "https://acme.example/keys")
    expect(acme.get_by_label("API key")).to_be_focused()
    page.keyboard.insert_text(f' ACME_API_KEY="{KEY}" ')
    page.keyboard.press("Enter")

    expect(acme).to_contain_text("In use")
    expect(acme).to_contain_text("Set, in credentials.toml")
    expect(acme.get_by_label("API key")).to_have_value("")
    assert written(config) == {"search": {"order": ["acme"]}}
    assert written(credentials) == {"ACME_API_KEY": KEY}
    assert server.requests == []

    try_search(page, "anvils")
    expect(page.get_by_role("link", name="Anvils")).to_be_visible()
    assert server.requests[0].headers["X-Key"] == KEY


def test_a_key_alone_does_not_displace_the_free_default(open_page, server):
    page = open_page(Plugin(free(), Acme(server.url)))
    acme = open_form(page, "acme")
    acme.get_by_label("API key").fill(KEY)
    save(page)
    expect(acme).to_contain_text("It is switched off")
    expect(acme).not_to_contain_text("In use")

    button(acme, "Put first").click()
    expect(order(page)).to_have_text(["Acme", "Free"])
    expect(row(page, "free")).to_contain_text("In use")
    save(page)
    expect(acme).to_contain_text("In use")
    expect(row(page, "free")).not_to_contain_text("In use")


def test_a_blank_input_keeps_the_key_and_removing_is_its_own_action(
    open_page, server, credentials, monkeypatch
):
    monkeypatch.setenv("ACME_API_KEY", "key-from-the-shell")
    credentials.write_text(f'ACME_API_KEY = "{KEY}"')
    page = open_page(Plugin(Acme(server.url)))
    acme = open_form(page, "acme")
    acme.get_by_label("API key").fill("typed by mistake")
    acme.get_by_label("API key").fill(" ")
    page.get_by_role("radio", name="Merge").check()
    save(page)
    assert written(credentials) == {"ACME_API_KEY": KEY}

    button(acme, "Remove key").click()
    expect(acme).to_contain_text("Save removes the key")
    expect(acme).to_contain_text("A key from the environment then comes into use")
    save(page)
    assert written(credentials) == {}
    expect(acme).to_contain_text("Set, by the variable ACME_API_KEY")
    expect(button(acme, "Remove key")).to_have_count(0)


def test_a_test_warns_of_billing_first_and_shows_the_error_or_the_time(open_page, server):
    server.reply(Reply(status=401, json={"message": f"bad key {KEY}"}), HITS)
    page = open_page(Plugin(Acme(server.url)))
    acme = open_form(page, "acme")
    acme.get_by_label("API key").fill(KEY)
    button(acme, "Test").click()
    expect(acme).to_contain_text("It may be billed")
    assert server.requests == []

    button(acme, "Save and send test").click()
    expect(acme.get_by_role("status")).to_contain_text("The key was refused")
    expect(acme.get_by_role("status")).to_contain_text("401")
    expect(acme.get_by_role("status")).not_to_contain_text("websearch keys")
    assert KEY not in page.content()

    button(acme, "Test").click()
    button(acme, "Send test").click()
    expect(acme).to_contain_text("Answered in")
    assert len(server.requests) == 2


def test_a_test_saves_an_unsaved_switch_first(open_page, config):
    config.write_text('[search]\norder = ["free"]\ndisabled = ["free"]')
    page = open_page(Plugin(free()))
    switch(page, "Use Free").click()
    button(open_form(page, "free"), "Test").click()
    button(page, "Save and send test").click()
    expect(row(page, "free")).to_contain_text("Answered in")


def test_what_a_save_does_to_other_keys_is_said_before_it(open_page, server, config, credentials):
    config.write_text('[providers.own]\napi_key = "a-literal-key"')
    credentials.write_text('ACME_API_KEY = "the-shared-key"')
    twin, own = (Acme(server.url, id=name.lower(), label=name) for name in ("Twin", "Own"))
    page = open_page(Plugin(Acme(server.url), twin, own))
    acme, twin, own = (open_form(page, each) for each in ("acme", "twin", "own"))
    expect(acme).to_contain_text("Twin uses the same key.")
    button(own, "Remove key").click()
    expect(own).to_contain_text(
        "Another key, ACME_API_KEY in credentials.toml, then comes into use"
    )
    button(acme, "Remove key").click()
    expect(acme).to_contain_text("shared with Twin: Save removes it there too")
    expect(twin).to_contain_text("Edited")
    button(page, "Discard").click()

    acme.get_by_label("API key").fill("a-first-try")
    expect(acme).to_contain_text("shared with Twin: Save sets it there too")
    twin.get_by_label("API key").fill(KEY)
    expect(acme.get_by_label("API key")).to_have_value(KEY)


def test_a_refused_key_is_named_and_shown_above_the_bar_of_a_phone(open_page, server):
    twin = Acme(server.url, id="twin", label="Twin", api_key_env="TWIN_API_KEY")
    page = open_page(Plugin(Acme(server.url), twin), viewport={"width": 340, "height": 560})
    open_form(page, "acme").get_by_label("API key").fill(KEY)
    key = open_form(page, "twin").get_by_label("API key")
    key.fill("clé")
    key.evaluate("input => scrollBy(0, input.getBoundingClientRect().bottom - innerHeight + 130)")
    button(page, "Save").click()
    expect(save_bar(page)).to_contain_text("The key of Twin must be one line")
    expect(key).to_be_focused()
    problem = row(page, "twin").locator(".problem").bounding_box()
    assert key.bounding_box()["y"] > 0
    assert problem["y"] + problem["height"] < save_bar(page).bounding_box()["y"]


def test_a_keyless_tier_is_free_until_it_has_a_key(open_page, server):
    paid = [Acme(server.url, id=f"paid{n}", api_key_env="PAID_KEY") for n in range(5)]
    page = open_page(Plugin(free(), Acme(server.url, keyless_tier=True), *paid))
    page.get_by_label("Filter providers").fill("free")
    expect(page.locator("#search ul .billing")).to_have_text(["Free without a key"])
    expect(row(page, "acme")).not_to_contain_text("$1")
    expect(open_form(page, "acme")).to_contain_text("$1 per 1,000")
    page.get_by_label("Filter providers").fill("")
    row(page, "acme").get_by_label("API key").fill(KEY)
    save(page)
    expect(row(page, "acme").locator(".billing")).to_have_text("Per request")


def test_a_cooldown_is_ended_in_its_row(open_page, server, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    server.reply(Reply(status=429, headers={"Retry-After": "900"}))
    page = open_page(Plugin(Acme(server.url)))
    acme = open_form(page, "acme")
    button(acme, "Test").click()
    button(acme, "Send test").click()
    expect(acme).to_contain_text("Held back")
    button(acme, "End the cooldown").click()
    expect(acme.locator(".row-title")).to_have_text("AcmeIn useAvailable")
    expect(button(acme, "Test")).to_be_focused()
