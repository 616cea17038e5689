"""A thread is known by its shape, and comments that are left out are reported."""

import pytest

from websearch.testing import Reply
from websearch_http import to_markdown

URL = "https://example.org/harbour/4127"
ARTICLE = "<meta property=og:type content=article>"
BLOG = '<script type=application/ld+json>{"@type": "BlogPosting"}</script>'
FIX = "Fixed in 2.4, thanks."


def paragraphs(subject, count):
    return "".join(
        f"<p>The {subject} gauge stopped at reading {n} after the storm, and the logger wrote "
        "nothing more until we took the cover off and dried the terminals.</p>"
        for n in range(count)
    )


POSTS = {
    "tracker": "<div class=comment><div class=meta><a class=author href=/~{0}>{0}</a> "
    "<time>3 May</time></div><div class=text>{1}</div></div>",
    "plain tracker": "<div class=change><h3>Changed 2 years ago by {0}</h3>"
    "<div class='comment searchable'>{1}</div></div>",
    "mailing list": "<div class=reply><div><b>From:</b> {0}@example.org<br>"
    "Mon, 3 May 2021 09:14</div><div>{1}</div></div>",
    "questions": "<div class=answer><div>{1}</div><div class=byline>"
    "<a href=/users/{0}>{0}</a> <span class=date>3 May</span></div></div>",
    "undated": "<div class=comment><b class=author>{0}</b><div>{1}</div></div>",
    "help desk": "<article class=comment><header><strong class=user-name>{0}</strong> "
    "<span>2021-05-03</span></header><section>{1}</section></article>",
}


def page(opening, posts, head=""):
    return (
        f"{head}<nav><a href=/>Home</a></nav><div id=page><h1>Gauge stops</h1>{opening}"
        f"<div id=activity>{posts}</div></div><footer>Harbour office</footer>"
    )


@pytest.mark.parametrize("head", ["", ARTICLE])
@pytest.mark.parametrize("post", POSTS.values(), ids=POSTS)
class TestThreads:
    def test_a_short_question_keeps_its_long_replies(self, post, head):
        posts = "".join(post.format(name, paragraphs(name, 5)) for name in ("Ana", "Bo", "Cy"))
        markdown = to_markdown(page(f"<div>{paragraphs('Dover', 4)}</div>", posts, head), URL)
        assert markdown.count("dried the terminals") == 19
        assert markdown.replace("/Bo", "").count("Bo") == 6  # five in the text, and the signature
        assert "Harbour office" not in markdown

    def test_a_long_post_keeps_a_short_reply_that_is_built_like_it(self, post, head):
        posts = post.format("Ana", paragraphs("Dover", 30)) + post.format("Bo", f"<p>{FIX}</p>")
        markdown = to_markdown(page("", posts, head), URL)
        assert markdown.count("dried the terminals") == 30
        assert FIX in markdown

    def test_two_people_may_say_the_same(self, post, head):
        same = "<p>The same happens here with the second gauge</p>"
        posts = post.format("Ana", paragraphs("Dover", 3))
        posts += post.format("Bo", same) + post.format("Cy", same)
        assert to_markdown(page("", posts, head), URL).count("The same happens here") == 2


def test_a_report_keeps_a_reply_whose_text_is_built_like_its_own():
    report = f"<div class=issue><div class=text>{paragraphs('Dover', 30)}</div></div>"
    assert FIX in to_markdown(page(report, POSTS["tracker"].format("Bo", FIX), ARTICLE), URL)


def test_a_reply_may_be_just_a_link():
    link = "<p>See <a href=/harbour/12>the same fault in the Calais gauge last winter</a>.</p>"
    posts = POSTS["tracker"].format("Ana", paragraphs("Dover", 9))
    posts += POSTS["tracker"].format("Bo", link)
    assert "Calais gauge" in to_markdown(page("", posts), URL)


def test_signed_release_notes_are_no_thread():
    note = "<p>The tables for the northern ports were corrected.</p>"
    releases = "".join(
        f"<section class=release><h2>2.{n}</h2><p>By Ana, 2021-05-0{n}</p>"
        f"{paragraphs(n, 1)}<div class=notice>{paragraphs(-n, 1)}</div>{note}</section>"
        for n in (1, 2, 3)
    )
    markdown = to_markdown(f"<main><h1>Releases</h1>{releases}</main>", URL)
    assert (markdown.count("northern ports"), markdown.count("dried the terminals")) == (3, 6)


@pytest.mark.parametrize(("head", "length"), [(ARTICLE, 30), (BLOG, 4)])
def test_an_article_says_that_its_comments_are_left_out_and_is_cached(fetch, head, length):
    posts = "".join(POSTS["tracker"].format(name, paragraphs(name, 5)) for name in ("Ana", "Bo"))
    html = page(f"<article>{paragraphs('Dover', length)}</article>", posts, head)
    result = fetch(Reply(body=html, headers={"Content-Type": "text/html"}))
    assert result.content.count("dried the terminals") == length
    assert ["comments or reviews" in warning for warning in result.warnings] == [True]
    assert result.cacheable


@pytest.mark.parametrize(
    "comments",
    [
        "<div id=comments><noscript>Enable scripts for comments by Chatter.</noscript></div>",
        "<form class=comment-form><p>Your address will not be shown.</p>"
        "<label class=author>Name</label><textarea></textarea></form>",
    ],
)
def test_an_article_that_has_no_comments_yet_has_no_warning(fetch, comments):
    html = page(f"<article>{paragraphs('Dover', 9)}</article>", comments, ARTICLE)
    assert fetch(Reply(body=html, headers={"Content-Type": "text/html"})).warnings == ()


@pytest.mark.parametrize("head", ["", ARTICLE])
def test_a_question_of_one_line_stays_with_its_replies(head):
    tags = "".join(f"<a href=/tag/{n}>Harbour gauges {n}</a>" for n in range(40))
    posts = "".join(POSTS["tracker"].format(name, paragraphs(name, 9)) for name in ("Ana", "Bo"))
    html = page(f"<div>Why does it stop</div><div>{tags}</div>", posts, head)
    assert "Why does it stop" in to_markdown(html, URL)


def test_a_manual_loses_nothing_for_having_more_notes_than_text():
    entries = "".join(
        f"<h2>{name}</h2><div class=signature>{name}(port)</div>"
        "<div>It gives the height in metres above the datum.</div>"
        for name in ("high", "low")
    )
    posts = "".join(POSTS["tracker"].format(name, paragraphs(name, 9)) for name in ("Ana", "Bo"))
    markdown = to_markdown(f"<main><h1>Tides</h1>{entries}{posts}</main>", URL)
    assert (markdown.count("(port)"), markdown.count("above the datum")) == (2, 2)


def test_answers_that_give_an_address_are_no_posts():
    answer = "<div class=answer><p>Ask the office first.</p><p>office@example.org</p></div>"
    notice = "<div class=notice>The slip is closed in winter.</div>"
    html = f"<main><h1>Help</h1><h2>Moor?</h2>{answer}<h2>Launch?</h2>{answer}{notice}</main>"
    assert "closed in winter" in to_markdown(html, URL)
