"""`outline`, `find` and `URL#section`."""

import itertools

import pytest
from fake_plugins import client_with, fetcher, raises
from hypothesis import given
from hypothesis import strategies as st

from websearch import FetchResult, OutlineEntry

URL = "https://example.org/docs/guide"
FILLER = "The office keeps its usual hours.\n\n" * 70
GUIDE = f"""\
# Guide

{FILLER}## Tides

See [the moon](moon#phases), [charts](https://www.example.org/charts) and [a shop](https://shop.example/).

### `Springs`

```sh
# not a heading
```

- **neap()**

  Gives the smallest range.

- **ebb()**

  Gives the [falling tide](/docs/ebb) and ![a picture](/ebb.png).

## Fees

{FILLER}"""
ANCHORS = {"## Tides": "t", "- **neap": "neap", "## Fees": "f"}


def reader(text=GUIDE, anchors=ANCHORS, **fields):
    anchors = [(text.index(line), name) for line, name in anchors.items() if line in text]
    return fetcher("reader", FetchResult(url=URL, content=text, anchors=anchors, **fields))


def fetch(fragment="", text=GUIDE, **options):
    return client_with(reader(text)).fetch(URL + fragment, **options)


def test_an_outline_has_each_heading_with_its_link_and_its_span():
    page = fetch(outline=True)
    assert [(each.text, each.level, each.url.removeprefix(URL)) for each in page.outline] == [
        ("Guide", 1, "#guide"),
        ("Tides", 2, "#t"),
        ("Springs", 3, "#springs"),
        ("Fees", 2, "#f"),
    ]
    tides = page.outline[1]
    assert (tides.start, tides.end) == (GUIDE.index("## Tides"), GUIDE.index("## Fees"))
    assert f"\n  - [Tides](#t) {tides.end - tides.start}\n" in page.content


def test_every_link_of_an_outline_opens_exactly_its_section():
    text = GUIDE + "## Springs\n\nAgain.\n\n## Springs\n\nAnd again.\n"
    for entry in fetch(text=text, outline=True).outline:
        part = fetch(entry.url.removeprefix(URL), text)
        assert part.content == text[entry.start : entry.end]
        assert part.next_offset == (entry.end if entry.end < len(text) else None)


def test_an_outline_lists_the_sites_pages_and_the_best_first_under_a_focus():
    assert [link.url for link in fetch(outline=True).links] == [
        "https://example.org/docs/moon",
        "https://www.example.org/charts",
        "https://example.org/docs/ebb",
    ]
    page = fetch(outline=True, focus="falling tide")
    assert (page.links[0].text, page.match) == ("falling tide", "strong")
    assert "- [falling tide](https://example.org/docs/ebb)" in page.content


def test_a_long_outline_gives_its_upper_levels_and_opens_at_a_section():
    text = "".join(
        f"## Part {a}\n\n" + "".join(f"### Rule {a}.{b}\n\nText.\n\n" for b in range(20))
        for a in range(9)
    )
    page = fetch(text=text, outline=True, max_chars=1000)
    assert ([each.level for each in page.outline], page.truncated) == ([2] * 9, True)
    opened = fetch("#part-4", text, outline=True, max_chars=1000).outline
    assert [each.text for each in opened] == ["Part 4", *(f"Rule 4.{n}" for n in range(20))]


def test_an_opened_section_lists_its_terms():
    assert [each.text for each in fetch("#springs", outline=True).outline][1:] == [
        "neap()",
        "ebb()",
    ]


def test_a_heading_cannot_forge_a_link_in_an_outline():
    content = fetch(text="# a\\](https://forged.example/) <b>\n\nText.", outline=True).content
    assert content.startswith(r"- [a\](https://forged.example/) \<b>](#")


def test_headings_after_very_many_blocks_are_in_the_outline():
    text = "# First\n\n" + "x\n\n" * 50_000 + "# Last\n\nEnd."
    assert [each.text for each in fetch(text=text, outline=True).outline] == ["First", "Last"]


def test_a_providers_bookmarks_take_the_place_of_the_headings():
    marks = [("Tides", 1, 1), ("Neaps", 2, 5), ("Fees", 1, 900)]
    given = [OutlineEntry(text=t, level=level, url=f"{URL}#page={n}") for t, level, n in marks]
    client = client_with(reader(outline=given))
    assert client.fetch(URL, outline=True).content.startswith("- [Tides](#page=1)\n  - [Neaps]")
    assert client.fetch(URL, max_chars=100).outline == tuple(given)
    assert client.fetch(f"{URL}#page=1", outline=True).outline == tuple(given[:2])


def test_a_section_that_was_read_only_in_part_is_given_no_size():
    given = [OutlineEntry(text="Tides", level=1, url=f"{URL}#page=1", start=0, end=len(GUIDE))]
    page = client_with(reader(outline=given, truncated=True)).fetch(URL, outline=True)
    assert page.content.splitlines()[0] == "- [Tides](#page=1)"


def test_a_term_is_a_section_too():
    page = fetch("#neap")
    assert page.content == "- **neap()**\n\n  Gives the smallest range.\n\n"
    assert GUIDE[page.next_offset :].startswith("- **ebb")


def test_a_term_without_an_indented_description_takes_the_text_after_it():
    section = "- **neap()**\n\nGives the range.\n\nIt is small.\n\n"
    assert fetch("#neap", f"{FILLER * 2}{section}- **ebb()**\n\nFalls.").content == section


@pytest.mark.parametrize("options", [{"whole": True}, {"offset": 0}])
def test_the_whole_page_can_be_had_whatever_section_is_named(options):
    assert fetch("#neap", **options).content == GUIDE


@pytest.mark.parametrize("fragment", ["#nowhere", "#page=7"])
@pytest.mark.parametrize("outline", [False, True])
def test_a_section_that_is_not_there_is_said_to_be_missing(fragment, outline):
    assert f"No section {fragment} was found" in fetch(fragment, outline=outline).warnings[0]


def test_pages_are_cut_out_for_a_provider_that_gives_them_all():
    pages = {"# Guide": "page=1", "## Tides": "page=2", "### `Spr": "page=3", "## Fees": "page=4"}
    content = client_with(reader(anchors=pages)).fetch(f"{URL}#page=2-3").content
    assert content == GUIDE[GUIDE.index("## Tides") : GUIDE.index("## Fees")]


@pytest.mark.parametrize(
    ("fragment", "declared", "sent"),
    [
        ("#t", [], ""),
        ("#t", ["fragment"], "#t"),
        *((each, [], each) for each in ("#page=2-3", "#L10-L20", "#/route")),
    ],
)
def test_a_provider_is_given_a_fragment_only_if_it_needs_it(fragment, declared, sent):
    provider = fetcher("reader", GUIDE, fetch_options=declared)
    client_with(provider).fetch(URL + fragment)
    assert provider.requests[0].url == URL + sent


@pytest.mark.parametrize(
    "options", [{"outline": True}, {"find": "smallest"}, {"max_chars": 99}], ids=str
)
def test_every_offset_that_is_given_belongs_to_its_copy(options):
    copies = itertools.count()
    client = client_with(fetcher("reader", lambda _: "x" * 7 * next(copies) + f"\n\n{GUIDE}"))
    first = client.fetch(URL, **options)
    client.fetch(URL, max_chars=50)
    for each in (*first.passages, *first.outline[1:]):
        later = client.fetch(URL, offset=each.start)
        assert (later.content, later.warnings) == (f"\n\n{GUIDE}"[each.start :], ())


def test_offsets_in_some_pages_of_a_document_are_not_applied_to_others():
    def pages(request):
        return FetchResult(url=URL, content=(request.url.partition("=")[2] or "w") * 300)

    client = client_with(fetcher("reader", pages))
    for fragment in ("", "#page=1", "#page=2"):
        client.fetch(URL + fragment, max_chars=100)
    asked = ("", "#page=1", "#page=2", "#page=3")
    assert [client.fetch(URL + each, offset=100).content[0] for each in asked] == list("w12w")


def test_find_gives_each_place_with_its_term_and_its_link():
    page = fetch(find="GIVES THE")
    assert (page.matches, page.next_offset, page.match) == (2, None, None)
    assert page.passages[0].text == "- **neap()**\n\n  Gives the smallest range."
    assert (page.passages[0].url, page.passages[0].headings[1]) == (f"{URL}#neap", "Tides")


@pytest.mark.parametrize(
    ("written", "sought"),
    [
        ("Set work\\_mem first.", "work_mem"),
        ("Use the `WHERE` **clause** here.", "the where clause"),
        ("See [the moon](https://example.org/m) rise.", "moon rise"),
        ("The spring\n  tide is\xa0high.", "spring tide is high"),
        ("> The spring\n> tide.", "spring tide"),
        ("It’s İzmir’s pier.", "it's izmir's"),
        ("Un cafe\u0301 noir.", "café"),
        ("```\nx = a ** b[0](c)\n```", "** b[0](c)"),
        ("Then `a->>'b'` is text.", "->>"),
        ("See [it](https://example.org/table.pdf).", "table.pdf"),
        ("## Slack water\n\nIt is calm.", "slack"),
        ("One sentence ends right here, at last. Another begins after it.", "last. another"),
    ],
)
def test_find_sees_the_text_as_a_reader_does_and_as_it_is_written(written, sought):
    page = fetch(text=f"{FILLER}{written}\n\n{FILLER}", find=sought)
    assert (page.matches, len(page.passages)) == (1, 1)
    assert page.passages[0].start < len(FILLER + written) <= page.passages[0].end + 5


def test_a_links_target_does_not_count_beside_the_text():
    assert fetch(find="charts").matches == 1


def test_no_match_is_an_empty_result():
    page = fetch(find="xylophone")
    assert (page.matches, page.content, page.passages, page.warnings) == (0, "", (), ())


@pytest.mark.parametrize("other", [{"focus": "tides"}, {"outline": True}])
def test_find_goes_with_no_other_way_of_looking(other):
    with raises("WEB_INVALID_REQUEST", "find"):
        fetch(find="tides", **other)


PIECES = st.sampled_from(
    ["sea and sky. ", "\n", "\n\n", "# ", "- ", "```\n", "| a |", "`", "**", "潮"]
)


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), max_size=25), st.integers(8, 300))
def test_following_find_shows_every_place_within_the_budget(between, budget):
    text = "".join(f"{each} mark{n:02} " for n, each in enumerate(between)) + "."
    client = client_with(fetcher("reader", text))
    parts = [client.fetch(URL, find="mark", max_chars=budget)]
    while (offset := parts[-1].next_offset) is not None:
        assert offset > parts[-1].offset
        parts.append(client.fetch(URL, find="mark", max_chars=budget, offset=offset))
    assert {each.matches for each in parts} == {len(between)}
    assert all(len(each.content) <= budget for each in parts)
    assert "".join(each.content for each in parts).count("mark") >= len(between)


def test_code_that_is_left_open_in_a_quotation_ends_with_it():
    text = "## First\n\n> ```sh\n> # not a heading\n>\n> ls\n\n## Second\n\n> ```\n> pwd\n> ```\n"
    assert [entry.text for entry in fetch(text=text, outline=True).outline] == ["First", "Second"]
