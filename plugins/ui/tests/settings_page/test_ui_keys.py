from playwright.sync_api import expect

from websearch.testing import Reply

from .driver import KEY, button, open_form, order, row, save, switch, try_search, written
from .stubs import Acme, Plugin, free

HITS = Reply(json=[{"url": "https://anvils.example/", "title": "Anvils"}])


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
    page.keyboard.insert_text(f" {KEY} ")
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
    expect(acme.get_by_role("status")).to_contain_text("The test failed")
    expect(acme.get_by_role("status")).to_contain_text("401")
    assert KEY not in page.content()

    button(acme, "Test").click()
    button(acme, "Send test").click()
    expect(acme).to_contain_text("Answered in")
    assert len(server.requests) == 2
