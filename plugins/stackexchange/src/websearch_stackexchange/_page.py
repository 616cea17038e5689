"""A question and its answers as one page of HTML, for the converter. Pure functions.

Posts stand in quotations, so that nothing in one can pass for a heading or a credit of ours.
"""

import html
import itertools
import re
from collections.abc import Iterator

from websearch_stackexchange._api import iso_time
from websearch_stackexchange._replies import Answer, Contribution, Post, Question

_IMAGE = re.compile(r"<img\b[^<>]*>")
_ATTRIBUTE = re.compile(r'\s(src|alt)="([^"]*)"')
_LICENCE = re.compile(r"CC BY-SA (\d\.\d)")


def question_html(question: Question, answers: list[Answer], linked: int | None) -> str:
    """The accepted answer comes first, then the one that was `linked`, then the rest by votes."""
    parts = [f"<h1>{_text(question.title)}</h1>", *_standing(question)]
    parts += _post(question, question.question_id, "Question", "question")
    for each in sorted(
        answers, key=lambda a: (not a.is_accepted, a.answer_id != linked, -(a.score or 0))
    ):
        kind = "Accepted answer" if each.is_accepted else "Answer"
        kind += " (linked)" * (each.answer_id == linked)
        parts += _post(each, each.answer_id, kind, f"answer-{each.answer_id}")
    numbers = itertools.count(1)
    return _IMAGE.sub(lambda tag: _image(tag[0], next(numbers)), "\n".join(parts))


def _standing(question: Question) -> Iterator[str]:
    yield f"<p>Tags: {_text(', '.join(question.tags))}. Answers: {question.answer_count}.</p>"
    if question.closed_date:
        yield f"<p>Closed on {_day(question.closed_date)}: {_text(question.closed_reason)}.</p>"
    if closure := question.closed_details:
        yield _quoted(closure.description)
        for each in closure.original_questions:
            yield f'<p>Duplicate of <a href="/q/{each.question_id}">{_text(each.title)}</a></p>'
    if question.locked_date:
        yield f"<p>Locked on {_day(question.locked_date)}.</p>"
    if question.notice:
        yield f"<p>Notice:</p>{_quoted(question.notice.body)}"


def _post(post: Post, id_: int, kind: str, other_anchor: str) -> Iterator[str]:
    # The name is last, since its owner chose it.
    heading = f"{kind}, score {post.score or 0}, {_day(post.creation_date)}, by {_name(post)}"
    yield f'<section id="{other_anchor}"><h2 id="{id_}">{heading}</h2>'
    yield _quoted(post.body)
    notes = " Community wiki." * bool(post.community_owned_date)
    notes += f" Edited {_day(post.last_edit_date)}." * bool(post.last_edit_date)
    profile = post.owner and post.owner.link
    author = f'<a href="{_text(profile)}">{_name(post)}</a>' if profile else _name(post)
    source = f"/{'a' if isinstance(post, Answer) else 'q'}/{id_}"
    yield f'<p><a href="{source}">Posted</a> by {author} under {_licence(post)}.{notes}</p>'
    if post.comments:
        yield f'<h3 id="comments-{id_}">Comments</h3><ul>'
        for each in post.comments:
            about = [_day(each.creation_date), f"score {each.score or 0}"]
            if each.content_license not in (None, post.content_license):
                about.append(_text(each.content_license))
            yield f'<li id="comment{each.comment_id}_{id_}">{_name(each)} ({", ".join(about)}): '
            yield f"{_contained(each.body)}</li>"
        yield "</ul>"
    yield "</section>"


def _licence(post: Post) -> str:
    if not (found := _LICENCE.fullmatch(post.content_license or "")):
        return _text(post.content_license or "CC BY-SA")
    return f'<a href="https://creativecommons.org/licenses/by-sa/{found[1]}/">{found[0]}</a>'


def _quoted(body: str | None) -> str:
    return f"<blockquote>{_contained(body)}</blockquote>"


def _contained(body: str | None) -> str:
    """The sites allow no `marquee`, and by HTML's rules no end tag inside one reaches out of it."""
    return f"<marquee>{body or ''}</marquee>"


def _image(tag: str, number: int) -> str:
    """The converter would take a picture for decoration if it had no description of its own."""
    said = dict(_ATTRIBUTE.findall(tag))
    alt = f"Image {number}: {said.get('alt', '')}".removesuffix(": ")
    return f'<figure><img src="{said.get("src", "")}" alt="{alt}"></figure>'


def _name(contribution: Contribution) -> str:
    return _text((contribution.owner and contribution.owner.display_name) or "a deleted user")


def _text(encoded: str | None) -> str:
    """It should be escaped already. This makes sure, without escaping it twice."""
    return html.escape(html.unescape(encoded or ""))


def _day(seconds: int | None) -> str:
    return (iso_time(seconds) or "")[:10] or "an unknown day"
