from datetime import UTC, datetime

from playwright.sync_api import expect

from websearch import Message, Meter

from .driver import button, order, row, save, save_bar, switch, written
from .stubs import Acme, BrokenPlugin, Budgets, Local, Plugin, Reader, free

ABC = '[search]\norder = ["a", "b", "c"]\n'


def three():
    return Plugin(Local("a"), Local("b"), Local("c"))


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold_over(page, source, target):
    page.mouse.move(*middle(source))
    page.mouse.down()
    page.mouse.move(*middle(target), steps=3)


def test_dragging_reorders_and_escape_cancels_it(open_page, config):
    config.write_text(ABC)
    page = open_page(three())
    hold_over(page, row(page, "a"), row(page, "c"))
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(order(page)).to_have_text(["a", "b", "c"])

    hold_over(page, page.get_by_role("button", name="Move c"), row(page, "a"))
    page.mouse.up()
    expect(order(page)).to_have_text(["c", "a", "b"])
    hold_over(page, row(page, "a"), row(page, "b"))
    page.mouse.up()
    expect(order(page)).to_have_text(["c", "b", "a"])
    expect(button(page, "Test")).to_have_count(0)
    save(page)
    assert written(config) == {"search": {"order": ["c", "b", "a"]}}


def test_a_finger_drags_by_the_handle(open_page, config):
    config.write_text(ABC)
    page = open_page(three(), viewport={"width": 375, "height": 800}, has_touch=True)
    x, start = middle(page.get_by_role("button", name="Move a"))
    _, end = middle(page.get_by_role("button", name="Move c"))
    screen = page.context.new_cdp_session(page)
    for step, heights in [("Start", [start]), ("Move", [end]), ("End", [])]:
        points = [{"x": x, "y": y} for y in heights]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{step}", "touchPoints": points})
    expect(order(page)).to_have_text(["b", "c", "a"])


def test_the_keyboard_reorders_and_keeps_the_focus(open_page, config):
    config.write_text(ABC)
    page = open_page(three())
    page.get_by_role("button", name="Move a").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(order(page)).to_have_text(["b", "a", "c"])
    expect(page.get_by_text("a is now in place 2 of 3.")).to_be_attached()
    save(page)
    assert written(config) == {"search": {"order": ["b", "a", "c"]}}
    expect(page.locator(".row", has_text="In use").get_by_role("heading")).to_have_text(["b"])


def test_a_row_that_is_not_loaded_stays_until_it_is_switched_off(open_page, config):
    config.write_text('[search]\norder = ["a", "gone", "b"]\n\n[providers.gone]\nregion = "eu"\n')
    page = open_page(three())
    expect(row(page, "gone")).to_contain_text("Not loaded; selection kept")
    switch(page, "Use c").click()
    switch(page, "Use b").click()
    save(page)
    assert written(config)["search"] == {"order": ["a", "gone", "c"]}
    expect(order(page)).to_have_text(["a", "gone", "c"])

    switch(page, "Use gone").click()
    save(page)
    expect(row(page, "gone")).to_have_count(0)
    assert written(config) == {
        "search": {"order": ["a", "c"]},
        "providers": {"gone": {"region": "eu"}},
    }


def test_a_disabled_provider_shows_as_off_and_regains_its_place(open_page, config):
    config.write_text(ABC + 'disabled = ["b"]\n')
    page = open_page(three())
    expect(order(page)).to_have_text(["a", "c"])
    switch(page, "Use c").click()
    save(page)
    assert written(config) == {"search": {"order": ["a", "b"], "disabled": ["b"]}}

    switch(page, "Use b").click()
    save(page)
    assert written(config) == {"search": {"order": ["a", "b"]}}


def test_search_and_fetch_have_their_own_switch_and_strategy(open_page, config):
    page = open_page(Plugin(free(), Reader()))
    expect(page.locator("#fetch").get_by_role("radio")).to_have_count(2)
    switch(page, "Web search").click()
    page.locator("#fetch").get_by_role("radio", name="Fail over").check()
    save(page)
    assert written(config) == {"search": {"enabled": False}, "fetch": {"strategy": "failover"}}
    expect(page.locator("#search")).not_to_contain_text("In use")
    expect(row(page, "reader", "fetch")).to_contain_text("In use")


def test_in_use_marks_only_who_is_sure_to_be_asked(open_page, config):
    config.write_text('[search]\norder = ["gone", "a", "b"]\nstrategy = "failover"')
    page = open_page(three())
    expect(page.locator(".row .badge")).to_have_text(["In use", "Backup"])
    page.get_by_role("radio", name="Merge").check()
    save(page)
    expect(page.locator(".row .badge")).to_have_text(["In use", "In use"])
    expect(page.locator("#search")).to_contain_text("Merged from a and b")


def test_switching_off_the_default_revives_nothing(open_page, config):
    page = open_page(Plugin(free()))
    switch(page, "Use Free").click()
    switch(page, "Use Free").click()
    expect(save_bar(page)).to_have_count(0)
    switch(page, "Use Free").click()
    save(page)
    assert written(config) == {"search": {"order": []}}
    expect(page.locator("#search")).to_contain_text("Calls are refused: no provider is switched on")


def test_a_broken_plugin_shows_its_cause_and_the_others_work(open_page):
    page = open_page(BrokenPlugin(), Plugin(free()))
    expect(page.get_by_role("tabpanel")).to_contain_text("No module named 'left_pad'")
    expect(row(page, "free")).to_contain_text("In use")


def test_removing_the_only_absent_row_leaves_the_default_serving(open_page, config):
    config.write_text('[search]\norder = ["gone"]')
    page = open_page(Plugin(free()))
    switch(page, "Use gone").click()
    save(page)
    assert "order" not in config.read_text()
    expect(page.locator("#search")).to_contain_text("Served by Free")


def test_the_other_providers_are_grouped_and_can_be_filtered(open_page, server):
    own, papers = Local("own", billing="self-hosted"), Local("papers", collection="arXiv")
    page = open_page(Plugin(free(), Acme(server.url), own, papers, *three().providers))
    for group, names in {
        "No key needed": ["a", "b", "c"],
        "Needs a key": ["Acme"],
        "Your own server": ["own"],
        "One collection": ["papers"],
    }.items():
        expect(page.get_by_role("group", name=group).get_by_role("heading")).to_have_text(names)

    shown = page.locator("#search h4")
    page.get_by_role("button", name="One collection").click()
    expect(row(page, "papers")).to_have_count(0)
    page.get_by_label("Filter providers").fill(" ARXIV")
    expect(shown).to_have_text(["Free", "papers"])
    page.get_by_label("Filter providers").fill("anvils key")
    expect(shown).to_have_text(["Free", "Acme"])
    page.get_by_label("Filter providers").fill("zzz")
    expect(page.locator("#search")).to_contain_text("No provider here matches “zzz”")


def test_save_is_one_key_from_a_row_and_the_focus_returns(open_page, config):
    page = open_page(Plugin(free(), Local("a"), Local("b")))
    switch(page, "Use a").press("Space")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".save-bar")).to_contain_text("Saved")
    expect(switch(page, "Use a")).to_be_focused()
    switch(page, "Use b").press("Space")
    page.keyboard.press("Control+s")
    expect(page.locator(".save-bar")).to_contain_text("Saved")
    expect(switch(page, "Use b")).to_be_focused()
    assert written(config) == {"search": {"order": ["free", "a", "b"]}}


def test_a_row_says_what_its_provider_claims_and_holds(open_page):
    sites = {"claims": lambda *_: False, "claimed_sites": lambda _: ["tides.example"]}
    shelf = Local("shelf", billing="free", local=True, **sites)
    then = datetime(2020, 3, 15, 12, tzinfo=UTC)
    meters = [
        Meter(
            provider="shelf", label="tides.example", used=9, unit="pages", note="2 MB", as_of=then
        ),
        Meter(provider="shelf", label="Attempts today", used=3, resets_at=then),
    ]
    budgets = Budgets()
    budgets.notices = lambda *_: {"free": Message("state.volatile", "It keeps nothing on disk.")}
    page = open_page(Plugin(free(), shelf, meters=meters), budgets)
    expect(row(page, "free")).to_contain_text("In use")  # that notice holds nothing back
    expect(row(page, "free")).to_contain_text("It keeps nothing on disk.")
    shown = row(page, "shelf")
    expect(shown).to_contain_text("Asked first for searches restricted to tides.example")
    expect(shown.get_by_role("listitem")).to_contain_text(
        "tides.example 9 pages · 2 MB · As of Mar"
    )
