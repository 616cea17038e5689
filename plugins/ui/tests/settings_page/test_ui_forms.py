from playwright.sync_api import expect

from .driver import button, limit, open_form, row, save, save_bar, show_tab, switch, written
from .stubs import Budgets, Local, Plugin, Reader, WorkshopSettings, free, workshop


def test_a_third_party_form_saves_every_type_of_setting(open_page, config):
    page = open_page(Plugin(workshop()))
    form = open_form(page, "workshop")
    expect(form).to_contain_text("Unavailable: needs “Index name”")
    expect(form).to_contain_text("The index to search.")
    form.get_by_label("Index name").fill("tools")
    form.get_by_label("Depth").fill("4")
    form.get_by_label("Boost").fill("0.5")
    switch(form, "Fuzzy").click()
    form.get_by_label("Region").select_option("us")
    form.get_by_label("Shelves").fill("saws, fine\n\n planes \n")
    form.get_by_label("Labels").fill('saw = "S"\n* = "T"')
    for place, (name, number) in enumerate([("title", "3"), ("gone", "9"), ("*", "０.５")], 1):
        form.get_by_label(f"Name {place}").fill(name)
        form.get_by_label(f"Number {place}").fill(number)
    button(form, "Remove row 2").click()
    form.get_by_label("Passphrase").fill("open sesame")
    save(page)

    assert written(config)["providers"]["workshop"] == {
        "index_name": "tools",
        "depth": 4,
        "boost": 0.5,
        "fuzzy": True,
        "region": "us",
        "shelves": ["saws, fine", "planes"],
        "weights": {"title": 3, "*": 0.5},
        "labels": {"saw": "S", "*": "T"},
        "passphrase": "open sesame",
    }
    expect(form).to_contain_text("In use")
    expect(form.get_by_label("Labels")).to_have_value('saw = "S"\n"*" = "T"')
    expect(form.get_by_label("Name 2")).to_have_value("*")
    expect(form.get_by_label("Number 2")).to_have_value("0.5")
    expect(form.get_by_label("Passphrase")).to_have_value("")


def test_restore_default_removes_one_setting_and_leaves_the_rest(open_page, config):
    kept = '# mine\nproxy = "http://me:hunter2@127.0.0.1:9"\npassphrase = "open sesame"\n'
    config.write_text(f"[providers.workshop]\ndepth = 5\n{kept}")
    page = open_page(Plugin(workshop()))
    form = open_form(page, "workshop")
    button(form, "Restore default").click()
    expect(form.get_by_label("Depth")).to_have_value("2")
    save(page)
    assert config.read_text().endswith(f"[providers.workshop]\n{kept}")


def test_a_refused_value_is_shown_at_its_field_and_nothing_is_written(open_page, config):
    page = open_page(Plugin(workshop()))
    form = open_form(page, "workshop")
    form.get_by_label("Labels").fill("title: heavy")
    show_tab(page, "Limits")
    limit(page, "Results").fill("5")
    button(page, "Save").click()

    expect(save_bar(page)).to_contain_text("Nothing was saved")
    expect(form).to_contain_text("Labels must be a table")
    expect(form.get_by_label("Labels")).to_be_focused()
    expect(form.get_by_label("Labels")).to_have_value("title: heavy")

    form.get_by_label("Labels").fill('{ title = "heavy" }')
    for name, number, said in [("a", "0", "At least 0.001."), ("", "1", "Give each row a name.")]:
        form.get_by_label("Name 1").fill(name)
        form.get_by_label("Number 1").fill(number)
        button(page, "Save").click()
        expect(form.locator(".problem")).to_contain_text(said)
        expect(save_bar(page)).to_contain_text(said)
    assert not config.exists()


def test_a_provider_with_its_own_configuration_says_where_that_is(open_page):
    linked = Local("linked", configuration_url="https://hq.example/", configuration_owner="HQ")
    page = open_page(Plugin(linked, Local("owned", configuration_owner="HQ"), Local("bare")))
    link = open_form(page, "linked").get_by_role("link", name="Open its configuration")
    expect(link).to_have_attribute("href", "https://hq.example/")
    expect(open_form(page, "owned")).to_contain_text("kept by HQ")
    expect(open_form(page, "bare")).to_contain_text("Configure it in its plugin")
    expect(row(page, "bare")).to_contain_text("No price given")
    expect(row(page, "bare").get_by_role("link")).to_have_count(0)


def test_the_limits_show_and_keep_their_ranges(open_page, config):
    page = open_page(Plugin(free()))
    show_tab(page, "Limits")
    ranges = ["From 1 to 50.", "From 1 to 10.", "From 1 to 120.", "From 1,000 to 200,000."]
    ranges += ["From 2,000 to 200,000."]
    expect(page.locator(".limit")).to_contain_text(ranges)
    limit(page, "Results").fill("51")
    expect(limit(page, "Results")).to_have_attribute("aria-invalid", "true")
    button(page, "Save").click()
    expect(save_bar(page)).to_contain_text("Nothing was saved")

    limit(page, "Results").fill("５０")
    limit(page, "Timeout").fill("２。５")
    expect(page.get_by_text("Agents get less")).to_contain_text("holds them to 20,000")
    limit(page, "Reply to an agent").fill("150,000")
    expect(page.get_by_text("Agents get less")).to_have_count(0)
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)
    page.get_by_role("slider", name="Queries").press("End")
    save(page)
    assert written(config) == {
        "limits": {"max_results": 50, "timeout": 2.5, "max_queries": 10},
        "tools": {"max_chars": 150_000},
    }


class Ranker:
    id = "deep"
    label = "Deep"
    settings_class = WorkshopSettings

    async def score(self, query, texts, context):
        return [1.0] * len(texts)


def test_budgets_the_ranker_and_the_renderer_have_controls(open_page, config):
    config.write_text("[state]\nmonthly_budget = { free = 5, elsewhere = 7 }")
    plain = Reader()
    plain.id, plain.renders = "plain", False
    page = open_page(Plugin(free(), Reader(), plain, Ranker()), Budgets())
    button(open_form(page, "free"), "Clear").click()
    budget = open_form(page, "reader", "fetch").get_by_label("Monthly budget")
    budget.fill("-1")
    button(page, "Save").click()
    expect(save_bar(page)).to_contain_text("“Monthly budget” of Reader: Enter a whole number")
    expect(budget).to_be_focused()
    budget.fill("100")
    reading = page.locator("#reading")
    expect(reading.get_by_label("Renderer").get_by_role("option")).to_have_text(["None", "Reader"])
    reading.get_by_label("Renderer").select_option("Reader")
    reading.get_by_label("Ranker").select_option("Deep")
    expect(reading).to_contain_text("Unavailable: needs “Index name”")
    reading.get_by_label("Index name").fill("tools")
    show_tab(page, "Limits")
    switch(page, "Cache").click()
    save(page)
    assert written(config) == {
        "state": {"monthly_budget": {"elsewhere": 7, "reader": 100}, "cache": False},
        "fetch": {"renderer": "reader"},
        "focus": {"ranker": "deep"},
        "providers": {"deep": {"index_name": "tools"}},
    }
