"""One budget for several pages: `read` and `Client.focus`."""

import pytest
from fake_plugins import Fake, Getter, client_with, fetcher, found, raises

from websearch import FetchResult, SearchResult, Source
from websearch.testing import Reply

ANSWER = "Spring tides follow the full moon by two days on most of this coast."
FETCH_OFF = {"fetch": {"enabled": False}}


def filler(name, count=60):
    return "".join(
        f"Berth {name}{n} is let by the week to visiting boats.\n\n" for n in range(count)
    )


def read(*texts, query="spring tides", **options):
    pages = {f"https://site{n}.example/": text for n, text in enumerate(texts)}
    reader = fetcher("reader", lambda request: pages[request.url])
    client = client_with(Fake("fake", found(*pages)), reader)
    return client.search(query, read=len(pages), **options)


def test_the_page_that_has_the_answer_gets_the_whole_budget():
    steps = [f"At springs the tide gauge number {n} must be read every hour." for n in range(16)]
    result = read(filler("a"), filler("b") + "\n\n".join(steps), filler("c"), max_chars=1200)
    first, second, third = result.sources
    assert all(step in second.content for step in steps)
    assert (first.content, first.passages, third.content) == ("", (), "")
    assert all(passage.url == second.url for passage in second.passages)


@pytest.mark.parametrize(
    "copy",
    [ANSWER, ANSWER.upper(), "Spring tides follow the full moon by two days on most of the coast"],
)
def test_what_two_pages_both_say_is_given_once(copy):
    result = read(filler("a") + ANSWER, filler("b") + copy, max_chars=1000)
    assert "".join(source.content for source in result.sources).lower().count("full moon") == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("2 days", "3 days"), ("days at Calder", "days at Ostrey"), ("days", "days, not")],
)
def test_pages_that_disagree_are_both_heard(one, other):
    claim = "Spring tides follow the full moon by {} on most of this long and rocky coast."
    texts = [claim.format(one), claim.format(other)]
    for order in (texts, texts[::-1]):
        result = read(*(filler("a") + text for text in order), max_chars=1000)
        assert all("full moon" in source.content for source in result.sources)


def test_pages_that_fit_are_given_whole():
    result = read("Charts are sold here.", ANSWER)
    assert [source.content for source in result.sources] == ["Charts are sold here.", ANSWER]


def test_when_nothing_matches_each_page_gives_its_opening_and_that_is_said():
    result = read(filler("a"), filler("b"), query="xylophone", max_chars=500)
    assert [source.content[:8] for source in result.sources] == ["Berth a0", "Berth b0"]
    assert "Nothing on the pages matches" in result.warnings[0]


def test_a_dead_link_costs_a_warning_and_not_the_other_pages(server):
    replies = {"/dead": Reply(delay=60), "/gone": Reply(status=404)}
    server.reply(lambda request: replies.get(request.path, Reply(body=filler("a") + ANSWER)))
    hits = found(*(f"{server.url}/{path}" for path in ("dead", "a", "gone", "unread")))
    config = {"providers": {"getter": {"allow_networks": ["127.0.0.0/8"]}}}
    client = client_with(Fake("fake", hits), Getter(), config=config)
    result = client.search("spring tides", read=3, max_chars=1200, timeout=2)
    assert [each.content and ANSWER in each.content for each in result.sources] == [
        None,
        True,
        None,
        None,
    ]
    dead, gone = result.warnings
    assert "/dead could not be read" in dead
    assert "HTTP 404" in gone


def with_text(*texts):
    sources = [Source(url=f"https://site{n}.example/", content=t) for n, t in enumerate(texts)]
    return Fake("fake", SearchResult(sources=sources))


def test_text_that_the_search_gave_is_not_downloaded_and_stays_only_if_read():
    reader = fetcher("reader")
    client = client_with(with_text(filler("a") + ANSWER, None, "Spring tides."), reader)
    given, _, unread = client.search("spring tides", read=2, max_chars=500).sources
    assert ANSWER in given.passages[0].text
    assert [request.url for request in reader.requests] == ["https://site1.example/"]
    assert unread.content is None
    assert [source.content for source in client.search("spring tides").sources] == [None] * 3


def test_text_that_the_search_gave_serves_with_fetch_off():
    result = client_with(with_text(ANSWER, None), config=FETCH_OFF).search("tides", read=2)
    assert [source.content for source in result.sources] == [ANSWER, None]
    assert "site1.example/ could not be read: Web fetch is off" in result.warnings[0]


def test_read_with_fetch_off_still_gives_the_results():
    result = client_with(with_text(None, None), config=FETCH_OFF).search("tides", read=2)
    assert len(result.sources) == 2
    (warning,) = result.warnings
    assert "No page was read" in warning


def test_focus_compares_the_passages_of_five_hundred_pages():
    texts = [filler(n, 8) for n in range(500)]
    texts[17] += "The full moon lights the quay, and the tides go by."
    texts[433] += ANSWER
    pages = [FetchResult(url=f"https://example.org/{n}", content=t) for n, t in enumerate(texts)]
    cut = client_with().focus(pages, "spring tides full moon", max_chars=1000)
    assert [page.url for page in cut] == [page.url for page in pages]
    assert [n for n, page in enumerate(cut) if page.content] == [17, 433]
    assert cut[433].passages[0].score > cut[17].passages[0].score
    assert sum(len(page.content) for page in cut) <= 1000


def test_focus_on_a_later_part_gives_offsets_in_the_whole_text():
    text = f"{filler('a')}## Springs\n\n{ANSWER}"
    page = FetchResult(url="https://example.org/", content=text, anchors=[(text.index("##"), "s")])
    client = client_with(fetcher("reader", page))
    (passage,) = client.focus([client.fetch(page.url, offset=900)], "spring tides")[0].passages
    assert (text[passage.start : passage.end], passage.url) == (ANSWER, f"{page.url}#s")


def test_focus_says_when_it_was_given_only_a_part_of_a_page():
    page = FetchResult(url="https://example.org/", content=filler("a") + ANSWER)
    client = client_with(fetcher("reader", page))
    pages = [client.fetch(page.url, max_chars=900), client.fetch(page.url, whole=True)]
    part, whole = client.focus(pages, "spring tides")
    assert ["whole=True" in warning for warning in part.warnings] == [True]
    assert not whole.warnings


@pytest.mark.parametrize(
    ("pages", "question", "said"),
    [([], " ", "question is empty"), (["text"], "tides", "results of fetch")],
)
def test_focus_refuses_what_it_cannot_use(pages, question, said):
    with raises("WEB_INVALID_REQUEST", said):
        client_with().focus(pages, question)


def test_focus_on_no_pages_gives_none():
    assert client_with().focus([], "tides") == ()
