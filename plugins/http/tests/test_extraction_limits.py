"""Huge and malformed pages give text or a WebError. The benchmark times them."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from websearch import WebError
from websearch_http import to_markdown

URL = "https://example.org/"
PROSE = "High water comes twice a day, and about fifty minutes later than the day before."


def test_a_page_of_five_megabytes_is_read_to_its_end():
    html = "".join(f"<p>{n} {PROSE * 12}</p>" for n in range(5200))
    assert len(html) > 5_000_000
    assert to_markdown(html, URL).count(PROSE) == 5200 * 12


def test_text_is_found_under_a_hundred_thousand_nested_elements(monkeypatch):
    # The depth is the subject here, not how fast this machine parses.
    monkeypatch.setattr("websearch_http._html.parsing._TRIAL_SECONDS", 10)
    assert to_markdown("<div>" * 100_000 + PROSE, URL) == PROSE


@pytest.mark.parametrize("depth", [300, 5000])
def test_nested_shadow_roots_do_not_crash_the_parser(depth):
    html = PROSE + "<x-a><template shadowrootMode=open><slot></slot>" * depth
    assert to_markdown(html, URL) == PROSE


def test_nested_junk_does_not_hide_the_text_before_it():
    markdown = to_markdown(f"<p>{PROSE * 2000}</p>" + "<div class=sidebar>junk" * 20_000, URL)
    assert markdown == PROSE * 2000


def test_huge_spans_do_not_multiply_the_output():
    html = "<table><tr><th>a<th>b" + "<tr><td colspan=999999999 rowspan=65534>x<td>y" * 500
    markdown = to_markdown(html, URL)
    assert markdown.partition("\n\n")[2] == "| a | b |\n| --- | --- |" + "\n| x | y |" * 500


def test_a_very_uneven_table_is_not_padded_to_a_grid():
    html = "<table><tr>" + "<th>a" * 500 + "<tr><td>b" * 500
    assert to_markdown(html, URL).split() == ["a"] * 500 + ["b"] * 500


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("<p>x" * 250_001, "250,000 elements"),
        (f"<base href=/{'x' * 1900}/>" + "<a href=a>x</a>" * 11_000, "20,000,000 characters"),
        ("<div>" * 600 + "<br>x" * 240_000, "nested too deeply"),
    ],
    ids=["elements", "addresses", "depth"],
)
def test_a_page_past_a_limit_is_refused(html, words):
    with pytest.raises(WebError, match=words) as caught:
        to_markdown(html, URL)
    assert caught.value.code == "WEB_FETCH_TOO_LARGE"


TAGS = st.sampled_from(
    """a article aside b base blockquote body br button code dialog div form frameset h1 h2 img li
    main math nav noscript p pre script select span sup svg table td template th tr ul""".split()
)
ATTRIBUTES = st.sampled_from(
    [
        *("", "", "hidden", "href=#", "href=/a", "href=//[", "alt=é src=a", "role=main"),
        *(
            "class=author",
            "class=comment",
            "class=line",
            "class=katex",
            "class=gutter",
            "class=sr-only",
        ),
        *("colspan=9", "rowspan=٣", "colspan=²", "alttext=x", "style=white-space:pre"),
        *("id=B:1", "hidden id=S:1", "itemtype=Article", "type=application/ld+json"),
    ]
)
SOUP = st.lists(
    st.builds("<{} {}>".format, TAGS, ATTRIBUTES)
    | st.builds("</{}>".format, TAGS)
    | st.sampled_from([PROSE, PROSE * 4, "\n", "\ud800", '{"@type": [{}], "text": 1}'])
    | st.text(max_size=8),
    max_size=40,
).map("".join)


@settings(max_examples=400, derandomize=True)
@given(SOUP, st.sampled_from([URL, f"{URL}forum/1", "", "http://["]) | st.text(max_size=8))
@example("<p itemtype=Article><p class=comment>By <time>May</time>", URL)
@example(f"<h1 role=main>{PROSE}", URL)
@example(f"<h1>{PROSE}<main>{PROSE * 20}", URL)
def test_tag_soup_gives_text_or_a_web_error(html, url):
    try:
        outcome = to_markdown(html, url)
    except WebError as error:
        outcome = error.message
    assert isinstance(outcome, str)
    assert outcome.encode().decode() == outcome
