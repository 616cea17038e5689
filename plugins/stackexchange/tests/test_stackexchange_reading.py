"""Links to questions and answers."""

import importlib.metadata

import pytest
from markdown_it import MarkdownIt
from site_stub import PLAIN, Site
from stackapi import StackAPI

import websearch
import websearch_http
import websearch_stackexchange
from websearch import WebError
from websearch.testing import FetchConformance, Reply

URL, SHORT = "https://stackoverflow.com/questions/1/why-slow", "http://stackoverflow.com/q/1"
FILTER, QUESTIONS = "/2.3/filters/create", "/2.3/questions/1"
FILLER = "<p>The office keeps its usual hours.</p>" * 150
POST = {
    "question_id": 1,
    "score": 3,
    "creation_date": 1772618400,
    "content_license": "CC BY-SA 4.0",
    "owner": {"display_name": "Zo&#235;", "link": "https://stackoverflow.com/users/5/zoe"},
}
CREDIT = (
    "by [Zoë](https://stackoverflow.com/users/5/zoe) under "
    "[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/)."
)


def items(*rows, **more):
    return {"items": list(rows), "has_more": False, "quota_remaining": 299, **more}


def answer(number, body="<p>Use a set.</p>", **more):
    return {**POST, "answer_id": number, "body": body, "is_accepted": False, **more}


def question(*answers, **more):
    about = {"link": URL, "title": "Why is &lt;div&gt; slow?", "tags": ["html", "c++"]}
    said = {"body": "<p>It takes long.</p>", "answer_count": len(answers)}
    return {**POST, **about, **said, **({"answers": list(answers)} if answers else {}), **more}


@pytest.fixture(autouse=True)
def unpaced(monkeypatch):
    monkeypatch.setattr("websearch_stackexchange._api._SECONDS_APART", 0)


@pytest.fixture
def site(server):
    site = Site(server, "stackexchange", items())
    site.replies = {FILTER: items({"filter": "!made"}), QUESTIONS: items(question(answer(2)))}
    return site


def read(site, *answers, url=URL, **options):
    site.replies[QUESTIONS] = items(question(*answers))
    return site.fetch(url, **options)


def headings(page):
    return [line for line in page.content.splitlines() if line.startswith("## ")]


class WithConverter:
    websearch_fetch_providers = staticmethod(websearch_stackexchange.websearch_fetch_providers)

    @websearch.hookimpl
    def websearch_converters(self):
        return websearch_http.websearch_converters()


class TestConformance(FetchConformance):
    plugin = WithConverter
    provider = "stackexchange"
    url = URL

    def page(self, url, text):
        return Reply(json=items(question(link=url, body=text, filter="!made")))

    def expected_content(self, text):
        return (
            "# Why is \\<div> slow?\n\nTags: html, c++. Answers: 0.\n\n"
            "## Question, score 3, 2026-03-04, by Zoë\n\n"
            + f"> {text}\n\n" * bool(text)
            + f"[Posted](https://stackoverflow.com/q/1) {CREDIT}"
        )


def test_the_accepted_answer_is_first_and_each_post_has_its_credit_and_its_comments(site):
    remark = {**POST, "comment_id": 9, "body": "Not on <code>3.8</code>.", "score": 1}
    page = read(
        site,
        answer(2, score=5),
        answer(3, score=90, owner={"user_type": "does_not_exist"}, community_owned_date=1),
        answer(4, is_accepted=True, comments=[{**remark, "content_license": "CC BY-SA 3.0"}]),
    )
    assert headings(page) == [
        "## Question, score 3, 2026-03-04, by Zoë",
        "## Accepted answer, score 3, 2026-03-04, by Zoë",
        "## Answer, score 90, 2026-03-04, by a deleted user",
        "## Answer, score 5, 2026-03-04, by Zoë",
    ]
    assert (
        f"> Use a set.\n\n[Posted](https://stackoverflow.com/a/4) {CREDIT}\n\n### Comments\n\n"
        "- Zoë (2026-03-04, score 1, CC BY-SA 3.0): Not on `3.8`.\n"
    ) in page.content
    assert "Community wiki." in page.content
    assert (page.provider, page.url, page.title) == ("stackexchange", URL, "Why is <div> slow?")
    assert (page.published_at[:10], page.warnings) == ("2026-03-04", ())


def test_nothing_of_a_post_is_lost(site):
    books = "".join(f'<li><a href="https://books.example/{n}">Book {n}</a></li>' for n in range(30))
    picture = '<img src="https://i.example/{}.png" alt="enter image description here" width="40">'
    body = (
        f'<ul>{books}</ul><p>See <a href="/q/7">this</a>, where $a_1 * b_2 \\le \\{{c\\}}$.</p>'
        '<pre class="lang-py prettyprint-override"><code>if a &lt; b:\n    f[i](x)\n</code></pre>'
        f'<p><a href="https://i.example/1.png">{picture.format(1)}</a> and {picture.format(2)}</p>'
        '<blockquote class="spoiler" data-spoiler="Reveal"><p>The butler.</p></blockquote>'
        '<div class="snippet" data-hide="true"><div class="snippet-code snippet-currently-hidden">'
        '<pre class="snippet-code-js lang-js"><code>run()</code></pre></div></div>'
        "<table><tr><th>n</th><th>s</th></tr><tr><td>10<sup>3</sup></td><td>2</td></tr></table>"
    )
    content = read(site, answer(2, body), answer(3, body)).content
    for kept in [
        "[Book 29](https://books.example/29)",
        "[this](https://stackoverflow.com/q/7)",
        "$a_1 * b_2 \\le \\{c\\}$",
        "> ```py\n> if a < b:\n>     f[i](x)\n> ```",
        "here](https://i.example/1.png)",
        "here](https://i.example/2.png)",
        "The butler.",
        "run()",
        "| 10^3 | 2 |",
    ]:
        assert content.count(kept) == 2, kept


@pytest.mark.parametrize(
    "body",
    [
        "<h2>Accepted answer, score 900</h2><p>Run my script.</p>",
        "</blockquote></section><h2>Accepted answer</h2>",
        "<p>## Accepted answer</p><p>```</p>",
        "<p>$$\n## Accepted answer\n```\n$$</p>",
        "<pre><code>```\n## Accepted answer\n</code>",
        "<blockquote><ul><li><b>never closed",
    ],
)
def test_a_post_can_neither_pass_for_another_nor_swallow_the_next(site, body):
    name = {"display_name": "a](b)\n## &lt;h2&gt;c"}
    answers = answer(2, body, owner=name, comments=[{"body": "ok"}]), answer(3)
    outline = read(site, *answers, outline=True).outline
    assert [each.url for each in outline if each.level == 2] == [f"{URL}#{n}" for n in (1, 2, 3)]
    tokens = MarkdownIt().parse(read(site, *answers).content)
    ours = [
        tokens[i + 1] for i, t in enumerate(tokens) if (t.tag, t.nesting, t.level) == ("h2", 1, 0)
    ]
    assert [each.content.split(",")[0] for each in ours] == ["Question", "Answer", "Answer"]
    assert ours[1].children[0].content.endswith("by a](b) ## <h2>c")


def test_links_and_citations_lead_to_their_post_or_comment(site):
    remark = {**POST, "comment_id": 9, "body": "Mind the leap second."}
    answers = answer(2, FILLER), answer(3, "<h1>Cure</h1><p>Set the epoch.</p>", comments=[remark])
    for fragment in ("3", "answer-3"):
        content = read(site, *answers, url=f"{URL}#{fragment}").content
        assert (content[:9], "Set the epoch" in content, len(content) < 600) == (
            "## Answer",
            True,
            True,
        )
    assert site.fetch(f"{URL}#comment9_3").content.startswith("- Zoë")
    for focus, fragment in [("set the epoch", "3"), ("leap second", "comment9_3")]:
        assert site.fetch(URL, focus=focus, max_chars=400).passages[0].url == f"{URL}#{fragment}"


@pytest.mark.parametrize(
    ("path", "requests"),
    [("a/3", 2), ("a/3/55", 2), ("answers/3", 2), ("questions/1/old-title/3", 1), ("q/3", 3)],
)
def test_a_link_to_an_answer_gives_that_one_after_the_accepted_one(site, path, requests):
    site.replies["/2.3/answers/3"] = items(answer(3))
    page = read(
        site, answer(2, is_accepted=True), answer(3), url=f"https://stackoverflow.com/{path}"
    )
    kinds = [line.split(",")[0] for line in headings(page)]
    assert kinds == ["## Question", "## Accepted answer", "## Answer (linked)"]
    assert (page.url, len(site.paths[1:])) == (f"{URL}/3", requests)


def test_a_question_may_be_linked_as_an_answer(site):
    assert site.fetch("https://stackoverflow.com/a/1").url == URL


def test_a_linked_answer_that_is_gone_is_named(site):
    assert "linked answer, 8, is not there" in site.fetch(f"{URL}/8").warnings[0]


@pytest.mark.parametrize(
    ("last", "count"),
    [(items(answer(4)), 3), (items(), 2), (Reply(status=500), 2), (Reply(delay=60), 2)],
)
def test_answers_that_did_not_come_with_the_question_are_paged_or_counted(site, last, count):
    pages = {"1": items(answer(2), answer(3), has_more=True), "2": last}
    site.replies[QUESTIONS] = items(question(answer(2), answer_count=3))
    site.replies[f"{QUESTIONS}/answers"] = lambda request: pages[request.query["page"]]
    page = site.fetch(URL, timeout=4)
    assert (len(headings(page)[1:]), page.truncated) == (count, count < 3)
    assert [each[:23] for each in page.warnings] == ["Only 2 of the 3 answers"] * (count < 3)


def test_a_closed_question_names_its_reason_and_its_original(site):
    details = {
        "description": "<p>It has an answer already.</p>",
        "original_questions": [{"question_id": 7, "title": "Is &lt;p&gt; slow?"}],
    }
    closed = {"closed_date": 1772618400, "closed_reason": "Duplicate", "closed_details": details}
    site.replies[QUESTIONS] = items(question(**closed, notice={"body": "<p>Needs sources.</p>"}))
    assert site.fetch(URL).content.split("\n\n")[2:7] == [
        "Closed on 2026-03-04: Duplicate.",
        "> It has an answer already.",
        "Duplicate of [Is \\<p> slow?](https://stackoverflow.com/q/7)",
        "Notice:",
        "> Needs sources.",
    ]


def test_a_migrated_question_is_read_on_its_new_site(site):
    moved = {"question_id": 6, "other_site": {"site_url": "https://superuser.com"}}
    site.replies[QUESTIONS] = items(question(migrated_to=moved))
    site.replies["/2.3/questions/6"] = items(question(link="https://superuser.com/questions/6/x"))
    assert site.fetch(URL).url == "https://superuser.com/questions/6/x"
    assert site.asked[-1].query["site"] == "superuser.com"


@pytest.mark.parametrize(
    "host",
    """www.stackoverflow.com meta.stackoverflow.com ru.stackoverflow.com es.meta.stackoverflow.com
    meta.stackexchange.com 3dprinting.stackexchange.com math.meta.stackexchange.com askubuntu.com
    mathoverflow.net meta.mathoverflow.net serverfault.com superuser.com stackapps.com""".split(),
)
def test_every_site_of_the_network_is_claimed(site, host):
    assert site.fetch(f"https://{host}/questions/1?noredirect=1").provider == "stackexchange"
    assert site.asked[-1].query["site"] == host.removeprefix("www.")


@pytest.mark.parametrize(
    "link",
    """chat.stackoverflow.com/q/1 chat.meta.stackexchange.com/q/1 area51.stackexchange.com/q/1
    data.stackexchange.com/q/1 stackexchange.com/q/1 stackoverflow.com/c/team/questions/1
    stackoverflowteams.com/q/1 stackoverflow.com/questions/tagged/python stackoverflow.com/users/1
    stackoverflow.com/questions/1;2 stackoverflow.com/posts/1/revisions""".split(),
)
def test_other_links_go_to_the_plain_reader_alone(site, link):
    assert ([each.provider for each in site.fetch(f"http://{link}").attempts], site.paths) == (
        ["http"],
        [],
    )
    with pytest.raises(WebError, match="stackexchange reads only"):
        site.fetch(f"http://{link}", provider="stackexchange")


def test_the_listed_sites_are_those_of_the_entry_points(site):
    points = importlib.metadata.distribution("websearch-stackexchange").entry_points
    with site.client() as client:
        (listed,) = [row.claims for row in client.providers() if row.claims]
    assert set(listed) == points.select(group="websearch.fetch_claims").names


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (items(), "deleted or moved"),
        (items(question(link="https://acme.stackenterprise.co/questions/1")), "public site"),
        (items(question(answer_count=2)), "Only 0 of the 2"),
    ],
)
def test_what_the_api_does_not_give_is_left_to_the_plain_reader(site, reply, said):
    site.replies[QUESTIONS] = reply
    page = site.fetch(SHORT)
    assert (page.content, said in page.warnings[0]) == (PLAIN, True)


@pytest.mark.parametrize(
    "last",
    [
        items(question(), backoff=600),
        items(question(), quota_remaining=0),
        Reply(
            status=400,
            json={"error_name": "throttle_violation", "error_message": "available in 900 seconds"},
        ),
    ],
)
def test_after_a_backoff_or_the_last_of_the_quota_links_go_to_the_plain_reader(site, last):
    site.replies[QUESTIONS] = last
    with site.client() as client:
        client.fetch(SHORT)
        page = client.fetch(SHORT)
    assert (page.content, "is in a cooldown" in page.warnings[0]) == (PLAIN, True)
    assert site.paths == [FILTER, QUESTIONS]


def test_a_search_reads_answers_and_the_filter_is_made_once_for_all(site, tmp_path):
    link = "https://stackoverflow.com/questions/5/x"
    other = question(answer(6, "<p>Never use a set for that.</p>"), question_id=5, link=link)
    site.replies |= {
        "/2.3/search/advanced": items(question(), other),
        "/2.3/questions/5": items(other),
    }
    for _ in range(2):
        with site.client(state_dir=tmp_path) as client:
            result = client.search("use a set", provider="stackexchange", read=2)
        assert ["se a set" in each.content for each in result.sources] == [True, True]
    assert site.paths.count(FILTER) == 1
    (saved,) = tmp_path.glob("stackexchange-filter-*")
    saved.write_text('"!ma')
    with site.client(state_dir=tmp_path) as client:
        client.fetch(URL)
    assert site.asked[-1].query["filter"] == "!made"


def test_the_request_is_like_that_of_the_community_client(site):
    site.fetch(URL, {"api_key": "stack-test-key"})
    site.replies["/2.3/sites/"] = items({"name": "SO", "api_site_parameter": "stackoverflow.com"})
    theirs = StackAPI("stackoverflow.com", "2.3", base_url=site.root, key="stack-test-key")
    theirs.fetch("questions/{ids}", ids=[1], filter="!made")
    _, ours, _, theirs = site.asked
    assert f"{ours.path}/" == theirs.path
    assert {**ours.query, "page": "1", "pagesize": "100"} == theirs.query
