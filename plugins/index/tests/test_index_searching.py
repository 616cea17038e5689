"""What a search of the index finds, and who is asked."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch import WebError
from websearch.testing import settings_table
from websearch.tools import BlockingTools
from websearch_index._provider import Settings

FILLER = "".join(
    f"## Topic {n}\n\nThe harbour office keeps ledger number {n} in the cellar.\n\n"
    for n in range(150)
)
GAUGES = f"""<title>Gauges - Tide manual</title><main><h1 id=top>Gauges</h1>
{"<p>The harbour office measures the water in every season.</p>" * 90}
<h2 id=reset>Starting again</h2><p>{"A gauge has a grey case. " * 20}
To reset a gauge, hold the red button for ten seconds. {"Its lamp is green. " * 20}</p>
<h2 id=paint>Paint</h2><p>Any marine paint will do.</p></main>"""
V1 = ["docs.example/v1/"]


def ask(client, query, domains=V1, **options):
    return client.search(query, include_domains=domains, **options)


def names(result):
    return [each.url.partition("#")[0].rpartition("/")[2] for each in result.sources]


def test_a_page_is_linked_to_its_best_section_with_a_fitting_snippet(manual, client, web):
    manual({"gauges.html": GAUGES, "ledgers.md": FILLER})
    result = ask(client, "How do I reset a gauge?")
    (source,) = result.sources
    assert (source.url, source.match) == ("https://docs.example/v1/gauges.html#reset", "strong")
    assert "hold the red button" in source.snippet
    assert len(source.snippet) < 320
    assert (source.content, source.page, source.spans) == (None, None, ())
    assert [(each.provider, each.selected_by) for each in result.attempts] == [("index", "claim")]
    assert (result.warnings, web.queries) == ((), [])


def test_read_gives_cited_passages_that_can_be_read_on_with_no_download(manual, client):
    manual({"gauges.html": GAUGES, "ledgers.md": FILLER})
    (source,) = ask(client, "How do I reset a gauge?", read=3, max_chars=1000).sources
    best = max(source.passages, key=lambda passage: passage.score)
    assert "hold the red button" in best.text
    assert (best.url, best.headings[-1]) == (source.url, "Starting again")
    assert source.content.endswith("[…]")
    assert "Any marine paint" in client.fetch(source.url, offset=best.end).content


def test_a_focus_looks_beyond_the_sections_that_the_query_found(manual, client):
    manual({"gauges.html": GAUGES})
    (source,) = ask(client, "red button", read=1, focus="which paint", max_chars=500).sources
    assert "Any marine paint" in source.content


def test_several_queries_each_get_their_passages_from_one_page(manual, client):
    manual({"gauges.html": GAUGES})
    (source,) = ask(client, ["red button", "marine paint"], read=1, max_chars=1500).sources
    assert "red button" in source.content
    assert "marine paint" in source.content


@pytest.mark.parametrize(
    ("query", "right", "near"),
    [
        ("max_wal_size", "Set `max_wal_size` to more.", "The max size of a wal, and its max wal."),
        ("os.cpu_count", "- **`os.cpu_count()`**\n\n  How many.", "Count each CPU of the OS."),
        ("--no-ff", "Merge with `--no-ff`.", "With `--ff` there is no commit."),
        ("->>", "`->>` gives the field as text.", "`->` gives the field, and `>>` shifts."),
        ("what does the ->> operator do?", "`->>` gives text.", "The `->` operator gives JSON."),
        ("-X", "`-X` sets an option.", "`-x` skips the first line."),
        ("__init__", "`__init__` makes it.", "Run init, then init again."),
        ("C++", "It builds as C++ too.", "It builds as C, plain C."),
        ("keep alive timeout", "`KeepAliveTimeout` is 5.", "A timeout is a limit."),
        ("如何重置潮位计？", "按住红色按钮即可重置潮位计。", "潮水每天涨落两次。"),
        ("锁", "先获取锁，再写入。", "先打开文件，再写入。"),
        (
            "潮位計をリセットするには",
            "赤いボタンで潮位計をリセットします。",
            "潮は満ちるものです。",
        ),
        ("réinitialiser le marégraphe", "Pour REINITIALISER le maregraphe, appuyez.", "Le port."),
    ],
)
def test_identifiers_symbols_and_other_scripts_are_found(manual, client, query, right, near):
    manual({"a.md": near, "b.md": right, "c.md": FILLER})
    first = ask(client, query).sources[0]
    assert (first.url, first.match) == ("https://docs.example/v1/b.md", "strong")


def test_indexes_listings_and_release_notes_follow_the_page_that_explains(manual, client):
    entries = "".join(f"- [tide_height {n}](h.md#{n})\n" for n in range(8))
    manual(
        {
            "explained.md": "# Heights\n\nThe setting `tide_height` is the height above the datum.",
            "all.md": f"# tide_height\n\n{entries}",
            "_modules/h.md": "# tide_height\n\nSee:\n\n```\ntide_height = tide_height + 1\n```",
            "changelog.md": "# 2.1\n\n## tide_height\n\nFixed `tide_height`, and `tide_height`.",
            "ledgers.md": FILLER,
        }
    )
    assert names(ask(client, "tide_height"))[0] == "explained.md"
    assert names(ask(client, "which release fixed tide_height"))[0] == "changelog.md"


def test_a_section_that_many_pages_include_does_not_fill_the_results(manual, client):
    copies = {f"{n}.md": f"# Tool {n}\n\n## Lamp\n\nThe lamp, the lamp." for n in range(9)}
    manual(copies | {"own.md": "A lamp is changed from the rear.", "ledgers.md": FILLER})
    assert names(ask(client, "lamp"))[1] == "own.md"


def test_a_page_with_the_whole_manual_follows_the_chapter_that_it_repeats(manual, client):
    chapters = {f"{n}.md": f"# Berth {n}\n\n## Rent\n\nIt is let for {n} weeks." for n in range(12)}
    chapters["z.md"] = (
        "# Lights\n\n## Lamp\n\nIt is changed from the rear.\n\n## Lens\n\nBy the lamp."
    )
    manual({"a.md": "\n\n".join(chapters.values())} | chapters)
    assert names(ask(client, "lamp")) == ["z.md", "a.md"]


def test_a_page_that_is_asked_for_by_its_title_comes_first_with_its_opening(manual, client):
    uses = "".join(
        f"## tide_height {n}\n\nSet `tide_height` by `tide_height`.\n\n" for n in range(5)
    )
    own = "# TIDE_HEIGHT\n\nThe level above the datum, in metres.\n\n## Units\n\nMetres."
    manual({"a.md": f"# tide_height_max\n\n{uses}", "b.md": own, "ledgers.md": FILLER})
    first = ask(client, "tide_height").sources[0]
    assert (first.title, first.snippet) == ("TIDE_HEIGHT", "The level above the datum, in metres.")


def test_a_question_for_an_amount_finds_the_limit(manual, client):
    manual({"a.md": "Gauges fit on a pier.", "b.md": "The maximum for a pier is six gauges."})
    assert names(ask(client, "How many gauges on a pier?"))[0] == "b.md"
    assert ask(client, "How many giraffes?", provider="index").sources == ()


def test_a_question_that_the_site_does_not_answer_is_a_miss(manual, client, web):
    manual({"gauges.html": GAUGES, "ledgers.md": FILLER})
    result = ask(client, "What does a harbour permit for a submarine cost?", read=3)
    assert {each.match for each in result.sources} == {"weak"}
    assert "None of them has: permit, submarine, cost." in result.warnings[0]
    assert "submarine" in result.sources[0].missing_words
    assert sum(len(each.content) for each in result.sources) < 1000
    assert ask(client, "reset the gauge's lamp_timer").sources[0].match == "weak"
    assert web.queries == []


def test_with_no_word_on_the_site_the_usual_provider_serves_with_a_warning(manual, client):
    manual({"gauges.html": GAUGES})
    result = ask(client, "submarine")
    assert result.provider == "web"
    assert "index found nothing." in result.warnings[0]


def test_a_query_is_never_syntax(manual, client):
    manual({"gauges.html": GAUGES})
    marks = [*"\"'*^():{}+-,.;%_\\ ", "NEAR", "OR", "NOT", "body", "gauge", "潮"]

    @given(st.lists(st.sampled_from(marks), max_size=12))
    def check(parts):
        assert names(ask(client, f"{''.join(parts)} paint", provider="index")) == ["gauges.html"]

    check()


def test_an_odd_query_is_no_error(manual, client):
    manual({"gauges.html": GAUGES, "ledgers.md": FILLER})
    many = [" ".join(f"{stem}{n}" for n in range(400)) for stem in ("", "a.b_")]
    for query in ['"', "*", "?", "the", "x " * 1900, "潮位" * 1900, *many]:
        assert ask(client, query, provider="index", read=2).provider == "index"


def test_two_versions_stand_side_by_side(manual, client):
    manual({"a.md": "The lamp is green.", "api/b.md": "The lamp call."})
    manual({"a.md": "The lamp is blue."}, "https://docs.example/v2/")
    (source,) = ask(client, "lamp", ["docs.example/v2"]).sources
    assert source.snippet == "The lamp is blue."
    assert names(ask(client, "lamp", ["docs.example/v1/api/"])) == ["b.md"]
    assert names(ask(client, "lamp", exclude_domains=["docs.example/v1/api"])) == ["a.md"]
    both = ask(client, "lamp", ["docs.example"])
    assert len(both.sources) == 3
    assert "holds and searched only docs.example/v1/, docs.example/v2/" in both.warnings[0]


@pytest.mark.parametrize(
    "domains", [None, ["example"], ["docs.example/v3/"], ["docs.example/v1/", "other.example"]]
)
def test_any_other_search_goes_where_it_went(manual, client, domains):
    manual({"a.md": "The lamp is green."})
    assert [each.provider for each in ask(client, "lamp", domains).attempts] == ["web"]


def test_chosen_alone_it_searches_every_site_and_refuses_others(manual, client, web):
    with pytest.raises(WebError, match="websearch index add"):
        client.search("lamp", provider="index")
    manual({"a.md": "The lamp is green."})
    manual({"b.md": "# Lamp\n\nA lamp, a lamp."}, "https://other.example/")
    client.use("index")
    assert names(client.search("lamp")) == ["b.md", "a.md"]
    with pytest.raises(WebError, match="holds none of those sites"):
        ask(client, "lamp", ["third.example"])
    assert web.queries == []


def test_a_model_is_told_the_sites_and_the_age_of_their_copies(manual, client, index):
    tools = BlockingTools(client)
    assert "Indexed" not in tools.schemas("mcp")[0]["description"]
    manual({"gauges.html": GAUGES})
    assert "Indexed sites: docs.example/v1/." in tools.schemas("mcp")[0]["description"]
    reply = tools.call("web_search", {"queries": ["reset"], "include_domains": V1, "read": 1})
    assert re.search(r"\d+ \w+ old", reply.text)
    assert [(each.label, each.used) for each in client.usage()] == [("docs.example/v1/", 1)]
    index("remove", "docs.example-v1")
    assert "Indexed" not in tools.schemas("mcp")[0]["description"]


def test_offline_a_citation_is_followed_in_the_dated_copy(site, index, client):
    site.pages = {"a.md": f"# A\n\n{FILLER}"}
    index("add", site.url, "--delay", 0)
    cited = ask(client, "ledger number 77", ["127.0.0.1"]).sources[0].url
    site.server.__exit__()
    client.use("http", "index", kind="fetch", strategy="failover")
    page = client.fetch(cited)
    assert (page.provider, page.cached) == ("index", True)
    assert page.content.startswith("## Topic 77\n\nThe harbour office keeps ledger number 77")
    assert datetime.now(UTC) - page.fetched_at < timedelta(minutes=5)
    with pytest.raises(WebError, match="a newer one was asked for"):
        client.fetch(cited, cache=False)
    with pytest.raises(WebError, match="not in the index"):
        client.fetch(f"{site.url}other.md")


def test_source_and_json_are_cited_by_lines_and_keys(manual, client):
    files = {
        "a.py": "def low():\n    pass\n\n\ndef high():\n    return flood\n",
        "b.json": '{"low": 1, "tides": {"next": "ebb"}}',
    }
    manual(files, "https://docs.example/v1/", "--include", "*.py", "--include", "*.json")
    for word in ("flood", "ebb"):
        part = client.fetch(ask(client, word).sources[0].url, provider="index").content
        assert (word in part, "low" in part) == (True, False)


def test_the_readme_lists_the_settings():
    assert settings_table(Settings) in (Path(__file__).parents[1] / "README.md").read_text("utf-8")
