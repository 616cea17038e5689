"""What a user does on the page, in the words of the page."""

import tomllib

from playwright.sync_api import expect

KEY = "sk-test-0123456789abcdef"


def written(path):
    """What a settings file holds, beside its format version."""
    tables = tomllib.loads(path.read_text()) if path.exists() else {}
    tables.pop("version", None)
    return tables


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def switch(scope, name):
    return scope.get_by_role("switch", name=name, exact=True)


def show_tab(page, name):
    page.get_by_role("tab", name=name).click()


def limit(page, name):
    return page.get_by_role("textbox", name=name)


def row(page, provider, kind="search"):
    return page.locator(f"#{kind}-{provider}")


def open_form(page, provider, kind="search"):
    found = row(page, provider, kind)
    found.get_by_role("button", name="Configure").click()
    return found


def order(page, kind="search"):
    return page.locator(f"#{kind} ol").get_by_role("heading")


def save_bar(page):
    return page.locator(".save-bar")


def save(page):
    button(page, "Save").click()
    expect(save_bar(page).locator("strong")).to_have_text("Saved")


def try_search(page, query):
    show_tab(page, "Try it")
    page.get_by_label("Query").fill(query)
    button(page, "Run").click()


def try_fetch(page, url):
    show_tab(page, "Try it")
    page.get_by_role("radio", name="Fetch").check()
    page.get_by_label("Address").fill(url)
    button(page, "Run").click()


def next_poll(page):
    """The page's clock stands still, so it polls only here."""
    with page.expect_request_finished(lambda request: request.url.endswith("/api/state")):
        page.clock.run_for(3000)
