"""What a passage carries so that it can be understood alone, and cited."""

import re

import pytest
from fake_plugins import client_with, fetcher
from hypothesis import given
from hypothesis import strategies as st

from websearch import FetchResult
from websearch.text import sections

URL = "https://example.org/guide"
FILLER = "".join(f"Berth {n} is let by the week to visiting boats.\n\n" for n in range(40))


def focused(text, focus, max_chars=400, *, anchors=(), format="markdown", **options):
    anchors = [(text.index(line), fragment) for line, fragment in dict(anchors).items()]
    page = FetchResult(url=URL, content=text, anchors=anchors, format=format)
    return client_with(fetcher("reader", page)).fetch(
        URL, focus=focus, max_chars=max_chars, **options
    )


def best(text, focus, max_chars=400, **options):
    page = focused(
        f"{FILLER}## Topic\n\n{text}\n\n## Berths\n\n{FILLER}", focus, max_chars, **options
    )
    return max(page.passages, key=lambda passage: passage.score)


SOFT = "Moves the head alone. It touches no file at all. That leaves your changes staged."
HARD = "Throws away all work since the last commit."


@pytest.mark.parametrize(
    "entry",
    [
        "- **`{}`**\n\n  {}\n\n",
        "- **{}**\n  {}\n",
        "**{}**\n\n{}\n\n",
        "\\{}\n\n{}\n\n",
        "{}\n: {}\n\n",
        "       {}\n           {}\n\n",
        "- `{}`: {}\n",
        "> - **{}**\n>\n>   {}\n>\n",
    ],
)
@pytest.mark.parametrize("max_chars", [130, 400])
def test_a_description_comes_with_its_own_term_and_never_ends_in_the_next(entry, max_chars):
    text = entry.format("--soft", SOFT) + entry.format("--hard", HARD)
    passage = best(text, "keep changes staged", max_chars).text
    assert re.search(r"(?s)--soft.*changes staged", passage)
    assert "--hard" not in passage or HARD in passage


def test_a_term_that_matches_brings_its_description_and_its_synonyms():
    passage = best(f"- **-H**\n- **--hard**\n\n  {HARD}\n\n- **--soft**\n\n  {SOFT}", "--hard")
    assert passage.text.startswith(f"- **-H**\n- **--hard**\n\n  {HARD}")


def test_the_end_of_a_long_signature_brings_its_description():
    arguments = ", ".join(f"option_{n}=None" for n in range(30))
    text = f"- **`moor({arguments}, fenders=2)`**\n\n  Ties up alongside."
    assert best(text, "fenders", 800).text == text


def test_a_method_comes_with_its_signature_and_its_class():
    methods = (
        f"  - **`rope{n}()`**\n\n    Coils line number {n} on the deck.\n\n" for n in range(30)
    )
    moor = "  - **`moor(tight=True)`**\n\n    Ties up alongside."
    text = f"- **`class Boat(name)`**\n\n{''.join(methods)}{moor}"
    assert re.search(r"(?s)class Boat.*moor\(tight=True\).*Ties up", best(text, "ties up").text)


@pytest.mark.parametrize("bullet", ["- ", "7. ", "  * "])
def test_a_list_item_comes_with_its_lead_in(bullet):
    items = [*(f"Crate {n} of the usual deck cargo" for n in range(30)), "Petrol in open cans"]
    text = "Never bring these aboard:\n\n" + "\n".join(bullet + item for item in items)
    assert re.search(r"(?s)Never bring these aboard:.*\[…\].*Petrol", best(text, "petrol").text)


def test_an_answer_comes_with_its_question_and_a_question_with_its_answer():
    text = "**Can I bring a dog?**\n\nYes, on a lead.\n\nA muzzle is needed in the saloon."
    assert "Yes, on a lead." in best(text, "dog").text
    assert "Can I bring a dog?" in best(text, "muzzle").text


def test_a_sentence_that_refers_back_brings_the_one_before():
    text = "The north channel is the one to avoid. It silts up every winter without fail."
    page = focused(
        f"Where channels silt in winter, dredge.\n\n{FILLER}{text}", "silt winter dredge"
    )
    assert text in page.content


@pytest.mark.parametrize("row", ["| {} | {} |", "| {:<40} | {:<40} |", "{} | {}"])
def test_a_row_comes_with_its_header_and_a_header_with_rows(row):
    cells = [("Port", "Draught"), ("---", "---"), *((f"Quay {n}", f"{n} m") for n in range(90))]
    table = "\n".join(row.format(*each) for each in [*cells, ("Ostrey", "4.5 m")])
    assert re.search(r"(?s)Port \| Draught.*---.*Ostrey \| 4.5 m", best(table, "Ostrey").text)
    assert "Quay 0 | 0 m" in best(table, "port draught").text


def test_the_end_of_a_long_row_comes_with_its_first_cell():
    notes = " ".join(f"Rule {n} of the harbour applies here as well." for n in range(20))
    table = f"| Name | Use |\n| --- | --- |\n| keepalive | {notes} Firewalls drop idle lines. |"
    assert re.search(r"(?s)Name.*keepalive.*Firewalls", best(table, "firewalls").text)


def test_a_version_note_comes_with_what_it_amends():
    text = (
        "Waits thirty seconds unless told otherwise.\n\nNew in version 1.1: this call.\n\n"
        "Changed in version 2.0: the default timeout was 60."
    )
    page = focused(f"{FILLER}## wait\n\n{text}", "default timeout")
    assert "thirty seconds" in page.content


def test_a_part_of_a_code_block_is_fenced_and_unchanged():
    lines = [*(f"step_{n} = run({n})" for n in range(90)), "    neap = table[0](moon)  # ......"]
    text = best("```python\n" + "\n".join(lines + lines[:30]) + "\n```", "neap").text
    assert (text[:10], text[-4:], lines[-1] in text) == ("```python\n", "\n```", True)


def test_a_repeated_sentence_is_given_once():
    again = "Spring tides can flood the car park."
    text = "".join(
        f"## Part {n}\n\n{again} Gate {n} is shut at dusk on every day.\n\n{FILLER}"
        for n in range(4)
    )
    content = focused(f"{text}Spring tides follow the full moon.", "spring tides").content
    assert (content.count(again), "full moon" in content) == (1, True)


def test_link_targets_and_dot_leaders_take_no_room():
    target = f"https://example.org/{'x' * 300}_(y)"
    text = f'[Spring tides]({target} "T") follow ![the moon]({target}) by `days[0](n)` {"." * 90} 7'
    assert best(text, "spring tides").text == "Spring tides follow the moon by `days[0](n)` … 7"


def test_a_link_that_stands_alone_keeps_its_target():
    link = "- [Tide tables for 2026](https://example.org/tables.pdf)"
    assert best(link, "tide tables").text == link


def test_a_table_of_contents_ranks_below_the_section():
    contents = f"- [Spring tides]({URL}#s)\n\nSpring tides {'. ' * 40}12\n\n"
    page = focused(f"{contents}{FILLER}Spring tides follow the moon.", "spring tides")
    assert "moon" in max(page.passages, key=lambda passage: passage.score).text


def test_text_that_is_not_markdown_keeps_its_brackets():
    line = "handlers[name](event) runs the spring handler."
    assert line in best(line, "spring handler", format="text").text


MANUAL = f"""\
Reset
=====

{FILLER}## [Modes](https://example.org/modes)

- **--soft**

  {SOFT}

- **--hard**

  {HARD}

Any mode can be undone from the reflog.

### Unnamed

Submodules are left alone.

{FILLER}"""
ANCHORS = {"## [Modes]": "modes", "- **--soft": "soft", "- **--hard": "hard (é)"}


@pytest.mark.parametrize(
    ("focus", "fragment"),
    [
        ("changes staged", "#soft"),
        ("throws away work", "#hard%20%28%C3%A9%29"),
        ("reflog", "#modes"),
        ("submodules", "#modes"),
        ("berth 3", ""),
    ],
)
@pytest.mark.parametrize("max_chars", [300, 100_000])
def test_a_passage_links_to_its_own_term_or_heading(focus, fragment, max_chars):
    page = focused(MANUAL, focus, max_chars, anchors=ANCHORS)
    assert max(page.passages, key=lambda passage: passage.score).url == URL + fragment


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_passage_has_its_headings_and_its_place_in_the_text(newline):
    text = MANUAL.replace("\n", newline)
    (passage,) = focused(text, "submodules", 80).passages
    assert (passage.url, passage.headings) == (URL, ("Reset", "Modes", "Unnamed"))
    assert text[passage.start : passage.end] == passage.text == "Submodules are left alone."


@pytest.mark.parametrize(
    ("words", "fragment"),
    [("draught", "depth"), ("knots", "speed"), ("unnamed", "all"), ("thanks", "credits")],
)
def test_an_entry_that_only_a_rule_sets_apart_is_cited_by_its_own_place(words, fragment):
    text = (
        f"# Settings\n\n{FILLER}---\n\nSET depth;\n\nIn metres.\n\nAt least the draught.\n\n"
        "---\n\nAn unnamed remark.\n\n---\n\nSET speed;\n\nIt is in knots.\n\n"
        "# Credits\n\nMany thanks."
    )
    anchors = {"# Set": "all", "SET depth": "depth", "SET speed": "speed", "# Cred": "credits"}
    url, page = f"{URL}#{fragment}", focused(text, words, anchors=anchors)
    assert [each.url for each in page.passages if words in each.text] == [url]
    whole = FetchResult(
        url=URL, content=text, anchors=[(text.index(at), name) for at, name in anchors.items()]
    )
    assert [each.url for each in sections(whole, 1500) if words in each.text] == [url]


def test_a_passage_of_a_pdf_stays_on_one_page_and_links_to_it():
    text = f"{FILLER}The survey found that\nspring tides have grown.\n\n{FILLER}"
    anchors = {"Berth 0": "page=1", "spring tides have": "page=2"}
    passages = focused(text, "spring tides", anchors=anchors).passages
    assert [each.url for each in passages if "grown" in each.text] == [f"{URL}#page=2"]


def test_a_focus_after_an_offset_keeps_the_headings_and_nothing_before():
    page = focused(MANUAL, "berth reflog staged", offset=(offset := MANUAL.index("can be undone")))
    assert (page.passages[0].start, page.passages[0].headings) == (offset, ("Reset", "Modes"))
    assert "staged" not in page.content


def test_asking_words_alone_are_no_match():
    assert "Nothing on the page matches" in focused(FILLER, "what is the xylophone").warnings[0]


def test_a_page_of_headings_alone_can_be_searched():
    text = "".join(f"## Story {n}\n\n" for n in range(99))
    assert "Storm shuts port" in focused(f"{text}## Storm shuts port\n\n{text}", "storm").content


PIECES = st.sampled_from(
    [
        *("tide ", "Moon and sun pull at the sea, day and night. ", "潮。", ":", "?", "It "),
        *("\n", "\n\n", "\r\n", "  ", "> ", "# ", "## ", "```", "- ", "- **tide**\n", "\n===\n"),
        *("| a | tide |\n", "| --- | --- |\n", "[tide](https://x.example/)", "New in version 2 "),
    ]
)


@given(st.lists(PIECES, min_size=30, max_size=200).map("".join), st.integers(1, 500), st.data())
def test_content_is_its_passages_in_order_within_the_budget(text, budget, data):
    offset = data.draw(st.integers(0, len(text) // 2))
    anchors = {text[at:]: name for at, name in ((20, "a"), (len(text) // 2, "page=2"))}
    page = focused(text, "tide 潮", budget, anchors=anchors, offset=offset)
    assert len(page.content) <= budget
    position, end = 0, offset
    for passage in page.passages:
        position = page.content.index(passage.text, position) + len(passage.text)
        assert end <= passage.start < passage.end <= len(text)
        end = passage.end


def test_a_cut_in_code_is_marked_inside_the_fence():
    lines = [f"step_{n} = run({n})" for n in range(200)]
    text = best("```\n" + "\n".join([*lines, "neap = moon()", *lines]) + "\n```", "neap").text
    assert (text[:8], text[-8:]) == ("```\n[…]\n", "\n[…]\n```")


def test_a_short_listing_comes_whole():
    grammar = "```\nMOOR boat\n" + "    [ WITH fender_number ]\n" * 25 + "[ WHERE calm ]\n```"
    assert grammar in best(grammar, "moor boat", 2000).text


def test_a_passage_from_a_list_of_links_keeps_its_targets():
    entries = (f"- [{name}](https://example.org/{name}): about {name}s" for name in ("ebb", "neap"))
    assert "[neap](https://example.org/neap): about" in best("\n".join(entries), "neap").text


OPERATORS = "".join(
    f"- **`a {symbol} b`**\n\n  The operator that gives {meaning}.\n\n"
    for symbol, meaning in [
        ("->", "data"),
        ("->>", "words"),
        ("@>", "holds"),
        ("**", "powers"),
        ("?", "keys"),
    ]
)


@pytest.mark.parametrize(
    ("focus", "meaning"),
    [
        ("@>", "holds"),
        ("what does the ->> operator do", "words"),
        ("what is ->?", "data"),
        ("`**`", "powers"),
        ("what does the ? operator do?", "keys"),
    ],
)
def test_a_symbol_is_found_as_written(focus, meaning):
    page = focused(FILLER + OPERATORS, focus, 80)
    assert (meaning in page.content, page.match) == (True, "strong")


def test_a_question_that_names_a_heading_gets_that_section():
    others = "".join(
        f"## 1.{n}.0\n\n- Changed what version 3.5.0 changed in pump {n}.\n\n" for n in range(40)
    )
    named = "## May (3.5.0)\n\n- Added winches.\n- Dropped the old davits.\n\n"
    content = focused(others + named + others, "what changed in version 3.5.0", 300).content
    assert "- Added winches.\n- Dropped the old davits." in content


def test_each_name_gets_its_share_and_a_neighbour_none():
    def entry(name, text):
        return f"- **`{name}`**\n\n  {text}\n\n"

    text = (
        entry(
            "rope_length",
            " ".join(f"The default rope_length of deck {n} is long." for n in range(30)),
        )
        + entry("bilge_level", "Sets when the pump starts. The default is 4 inches.")
        + entry("bilge_factor", "The default is 2.0, which doubles `bilge_level` by default.")
    )
    content = focused(text, "default of bilge_level and rope_length", 500).content
    assert ("4 inches" in content, "rope_length" in content, "2.0" in content) == (
        True,
        True,
        False,
    )


def test_each_item_of_a_list_gets_its_share():
    prices = "".join(
        f"The ticket price on route {n} is a fair ticket price.\n\n" for n in range(30)
    )
    text = f"{prices}{FILLER}Dogs travel in the stern cabin, on all the routes that we sail."
    assert "Dogs" in focused(text, "ticket price and dogs", 300).content


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (
            "- ## Inherited\n\n  hash\n- ## Methods\n  - ### moor\n\n    {}",
            ("Topic", "Methods", "moor"),
        ),
        ("- ### Card\n\n  Buy now.\n\n{}", ("Topic",)),
        ("> ### Quoted\n>\n> Be brief.\n\n{}", ("Topic",)),
        ("### 2.1 Knots\n\n### Tip\n\nWear gloves.\n\n{}", ("Topic", "2.1 Knots")),
        ("### Value\n\nA rope.\n\n### Note\n\nWear gloves.\n\n{}", ("Topic", "Note")),
    ],
    ids=["in a list", "after a list", "after a quotation", "after a tip", "a section of notes"],
)
def test_a_passage_is_filed_under_the_heading_that_it_belongs_to(text, headings):
    assert best(text.format("Ties up alongside."), "ties up").headings == headings


def test_a_page_mark_is_no_passage():
    text = f"{FILLER}[Page 4]\n## Tides\n\nThe table is on the last page.\n\n[Page 5]\n{FILLER}"
    assert "[Page" not in focused(text, "page 4").content


@pytest.mark.parametrize(("page", "headings"), [(5, ("Tides",)), (90, ())])
def test_a_heading_does_not_reach_across_pages_that_are_missing(page, headings):
    text = f"[Page 4]\n## Tides\n\n{FILLER}[Page {page}]\nDogs travel in the stern cabin."
    assert focused(text, "dogs cabin").passages[0].headings == headings


def test_the_products_name_in_a_query_leaves_it_a_question_about_the_section():
    fixes = "".join(f"## 2.{n}\n\nChanged pump {n} of Moor version 1.5.\n\n" for n in range(6, 40))
    news = "".join(f"- Adds knot number {n}.\n" for n in range(8))
    page = FetchResult(url=URL, title="History of Moor", content=f"{fixes}## 1.5\n\n{news}")
    fetch = client_with(fetcher("reader", page)).fetch
    assert (
        news.strip() in fetch(URL, focus="moor what changed in version 1.5", max_chars=300).content
    )
