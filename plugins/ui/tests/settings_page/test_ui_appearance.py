import json
import re
from importlib.resources import files

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from websearch import Message, Meter
from websearch.testing import Reply

from .driver import KEY, button, open_form, row, save_bar, show_tab, switch
from .stubs import Acme, BrokenPlugin, Budgets, Plugin, Reader, free, workshop

DESKTOP = {"color_scheme": "light"}
PHONE = {"color_scheme": "dark", "locale": "zh-CN", "viewport": {"width": 340, "height": 700}}


def locale(name):
    path = files("websearch_ui").joinpath(f"static/locales/{name}.json")
    return json.loads(path.read_text("utf-8"))


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


def test_both_languages_have_the_same_keys_and_placeholders():
    english, chinese = locale("en"), locale("zh-CN")
    assert chinese.keys() == english.keys()
    pairs = [(english[key], chinese[key]) for key in english]
    assert [pair for pair in pairs if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_language_and_theme_follow_the_browser_until_they_are_chosen(open_page, serve):
    page = open_page(Plugin(free()), **PHONE)
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(page.locator("html")).to_have_css("background-color", "rgb(15, 17, 22)")
    switch(page, "网页搜索").click()
    button(page, "English").click()
    expect(switch(page, "Web search")).not_to_be_checked()
    button(page, "Discard").click()
    button(page, "Switch to the light theme").click()
    page = page.context.new_page()
    page.goto(serve(Plugin(free())))  # another run, on another port
    expect(switch(page, "Web search")).to_be_checked()
    expect(page.locator("html")).to_have_css("background-color", "rgb(245, 246, 249)")


def test_the_tab_survives_a_reload_and_back_returns_to_the_one_before(open_page):
    page = open_page(Plugin(free()))
    current = page.get_by_role("tab", selected=True)
    show_tab(page, "Limits")
    show_tab(page, "Try it")
    page.reload()
    expect(current).to_have_text("Try it")
    page.go_back()
    expect(current).to_have_text("Limits")
    page.go_back()
    expect(current).to_have_text("Providers")


def test_chinese_covers_failures_and_known_texts_and_leaves_others_english(
    open_page, server, monkeypatch
):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    server.reply(Reply(status=401, json={"message": "No. Never."}))
    english, chinese = next(iter(locale("zh-CN.plugins").items()))
    known, changed = Acme(server.url, description=english), free()
    changed.description = f"{english} And more."
    label = Message("state.monthly-budget", "Monthly budget")
    meters = [Meter(provider="acme", label=label, used=1, limit=3, unit="attempts")]
    page = open_page(Plugin(known, changed, meters=meters))
    acme = open_form(page, "acme")
    button(acme, "Test").click()
    button(acme, "Send test").click()
    expect(acme).to_contain_text("The key was refused")

    button(page, "中文").click()
    expect(acme.get_by_role("status")).to_contain_text("密钥被拒绝")
    expect(acme).to_contain_text("acme 拒绝了 ACME_API_KEY 中的密钥（HTTP 401）。")
    expect(acme).to_contain_text('对方回复："No. Never."。')
    expect(acme).to_contain_text(chinese)
    expect(page.locator(".meter")).to_have_text("每月预算已用 1 / 3 次，剩余 2")
    expect(row(page, "free")).to_contain_text(changed.description)
    show_tab(page, "限额")
    page.get_by_role("textbox", name="结果数").fill("51")
    button(page, "保存").click()
    expect(save_bar(page)).to_contain_text("必须是 1 至 50 的整数")


def test_a_message_is_known_by_its_id_and_never_by_its_words(open_page):
    reworded = Message("page.status", "It gave {status}.", status="$& {status}")
    notes = {
        "It gave $& {status}.": reworded,
        "The page has no text.": "The page has no text.",
        'Run "websearch keys set a".': Message("acme.key", 'Run "websearch keys set a".'),
        "A search said: It gave $& {status}.": Message(
            "acme.outer", "A {kind} said: {reason}", kind="search", reason=reworded
        ),
        "Other values.": Message("page.status", "Other values."),
    }
    meters = [Meter(provider="free", label="Quota", note=note) for note in notes.values()]
    page = open_page(Plugin(free(), meters=meters))
    shown = page.locator(".meter .hint")
    expect(shown).to_have_text(list(notes))
    button(page, "中文").click()
    chinese = "该网页返回 HTTP $& {status}。"
    expect(shown).to_have_text([each.replace(reworded, chinese) for each in notes])


def test_a_mistake_is_told_before_a_missing_key_and_without_the_path(open_page, server, config):
    config.write_text('[providers.acme]\nbase_url = "nowhere"')
    page = open_page(Plugin(Acme(server.url)))
    expect(row(page, "acme")).to_contain_text(": config.toml: providers.acme.base_url must be")
    button(page, "中文").click()
    expect(row(page, "acme")).to_contain_text("config.toml 中的 providers.acme.base_url 必须是以")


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
    page = open_page(plugin, BrokenPlugin(), Budgets(), **screen)
    page.clock.resume()  # axe-core waits on timers

    for control in ("acme:open", "acme:advanced", "acme:test", "workshop:open"):
        page.locator(f'[id="search-{control}"]').click()
    page.locator('[id$="workshop.depth"]').fill("99")
    assert faults(page) == []

    page.locator("#tab-providers").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_count(5)
    assert faults(page) == []

    page.keyboard.press("ArrowRight")
    page.get_by_role("textbox").fill("tides")
    page.keyboard.press("Enter")
    expect(page.locator("#agent")).to_be_visible()
    assert faults(page) == []
