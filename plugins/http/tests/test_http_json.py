"""JSON: unchanged when read whole, and otherwise found and cited by its pointers."""

import json

import pytest
from fake_plugins import raises
from hypothesis import given, settings
from hypothesis import strategies as st

URL = "https://example.org/"
GAUGES = [{"id": n, "place": f"Quay {n}", "depth": n / 4} for n in range(300)]
GAUGES[200]["place"] = "Eastport lighthouse"
DATA = {"name": "Survey", "gauges": GAUGES, "a/b": {"50% ~": [True]}}
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\[}/~% é', max_size=4) | st.just("long " * 50),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text('a"\\[}/~%0 é#', min_size=1, max_size=3), inner, max_size=3)
    ),
    max_leaves=10,
)


def test_the_text_and_its_parts_keep_their_spelling(read):
    text = '{ "price" : 1.50,\n"big":[1e400 , "\\u00e9"]}'
    assert read(text.encode()).content == text
    assert read(text.encode(), "#/price").content == "1.50"
    assert read(text.encode(), "#/big/").content == '[1e400 , "\\u00e9"]'
    assert read(text.encode(), "#/").content == text


@pytest.mark.parametrize(
    ("pointer", "said"),
    [
        ("/gauge", 'The file has no "gauge". Its keys are name, gauges, a/b.'),
        ("/gauges/300", '#/gauges has no "300". It has 300 items'),
        ("/name/first", "It has no keys."),
    ],
)
def test_a_pointer_to_nothing_says_what_is_there(convert, pointer, said):
    with raises("WEB_INVALID_REQUEST", said):
        convert(json.dumps(DATA), f"a.json#{pointer}")


def test_the_outline_gives_keys_and_sizes(convert):
    page = convert(json.dumps(DATA), "a.json", outline=True)
    assert page.content.splitlines()[:4] == [
        "- [name](#/name) 8",
        f"- [gauges](#/gauges) {len(json.dumps(GAUGES))}",
        f"  - [item 0 of 300](#/gauges/0) {len(json.dumps(GAUGES[0]))}",
        "    - [id](#/gauges/0/id) 1",
    ]
    assert f"{URL}a.json#/a~1b/50%25%20~0" in [each.url for each in page.outline]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(("part", "path"), [("", ("gauges", "200")), ("#/gauges", ("200",))])
@pytest.mark.parametrize("asked", ["focus", "find"])
def test_a_passage_is_a_record_with_its_path(convert, indent, part, path, asked):
    text = json.dumps(DATA, indent=indent)
    (passage,) = convert(text, f"a.json{part}", max_chars=300, **{asked: "lighthouse"}).passages
    assert (passage.url, passage.headings) == (f"{URL}a.json#/gauges/200", path)
    assert json.loads(passage.text) == GAUGES[200]


@pytest.mark.parametrize("text", ['{"a": 1', '{"a": 1}\n{"a": 2}', "[section]\na = 1"])
def test_what_only_looks_like_json_comes_as_its_text(convert, text):
    whole, part = convert(text, "a.json"), convert(text, "a.json#/a")
    assert (whole.content, whole.warnings, part.content) == (text, (), text)
    assert "could not be read as JSON" in part.warnings[0]


def test_nesting_has_a_limit(convert):
    assert convert("[" * 100 + "]" * 100, "a.json#" + "/0" * 99).content == "[]"
    page = convert(text := "[" * 50_000 + "]" * 50_000, "a.json")
    assert page.content == text
    assert "nested more than 100 levels" in page.warnings[0]


@settings(max_examples=40)
@given(st.lists(VALUES, max_size=3), st.sampled_from([None, 1]))
def test_every_link_leads_to_its_part(convert, value, indent):
    text = json.dumps(value, indent=indent)
    for entry in convert(text, "a.json", outline=True).outline:
        assert convert(text, entry.url.removeprefix(URL)).content == text[entry.start : entry.end]
    for passage in convert(text, "a.json", focus="long").passages:
        part = convert(text, passage.url.removeprefix(URL)).content
        assert passage.text in part or passage.text.endswith(part)
