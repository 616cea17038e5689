import json
import re
from importlib.resources import files

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from websearch import Meter

from .driver import button, switch
from .stubs import Acme, BrokenPlugin, Plugin, Reader, free, workshop

DESKTOP = {"color_scheme": "light"}
PHONE = {"color_scheme": "dark", "locale": "zh-CN", "viewport": {"width": 340, "height": 700}}


def placeholders(language):
    text = files("websearch_ui").joinpath(f"static/locales/{language}.json").read_text("utf-8")
    return {key: set(re.findall(r"\{\w+\}", said)) for key, said in json.loads(text).items()}


def test_both_languages_have_the_same_keys_and_placeholders():
    assert placeholders("zh-CN") == placeholders("en")


def test_language_and_theme_follow_the_browser_until_they_are_chosen(open_page):
    page = open_page(Plugin(free()), **PHONE)
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(page.locator("html")).to_have_css("background-color", "rgb(15, 17, 22)")
    switch(page, "网页搜索").click()
    button(page, "English").click()
    expect(switch(page, "Web search")).not_to_be_checked()
    button(page, "Discard").click()
    button(page, "Switch to the light theme").click()
    page.reload()
    expect(switch(page, "Web search")).to_be_checked()
    expect(page.locator("html")).to_have_css("background-color", "rgb(245, 246, 249)")


def faults(page):
    found = [
        f"{violation['id']}: {node['html']}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("the page scrolls sideways")
    return found


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["light desktop", "dark Chinese phone"])
def test_every_tab_fits_and_axe_finds_nothing_serious(open_page, server, config, screen):
    config.write_text('[search]\norder = ["free", "gone", "acme"]')
    meters = [Meter(provider="free", label="Quota", used=95, limit=100)]
    plugin = Plugin(free(), Acme(server.url), workshop(), Reader(), meters=meters)
    page = open_page(plugin, BrokenPlugin(), **screen)
    page.clock.resume()  # axe-core waits on timers

    for control in ("acme:open", "acme:advanced", "acme:test", "workshop:open"):
        page.locator(f'[id="search-{control}"]').click()
    page.get_by_label("Depth").fill("99")
    assert faults(page) == []

    page.locator("#tab-providers").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_count(4)
    assert faults(page) == []

    page.keyboard.press("ArrowRight")
    page.get_by_role("textbox").fill("tides")
    page.keyboard.press("Enter")
    expect(page.locator("#agent")).to_be_visible()
    assert faults(page) == []
