"""Finding signed replies, and telling a thread from an article with comments."""

import re
from collections import Counter
from itertools import islice

from turbohtml import Element, Node

from websearch_http._html.boxes import Box, Boxes, with_ancestors
from websearch_http._html.dom import HEADING, opening_text
from websearch_http._html.metadata import PageType

_NAMES = """[class*=author i], [class*=user i], [class*=avatar i], [rel=author], [itemprop=author],
    a:is([href*='/user/'], [href*='/users/'], [href*='/member'], [href*=profile])"""
_NAME = re.compile(r"\b(?:[Bb]y|From:) (?!\w+ \d)\w|\b(?:wrote|commented|replied)\b|\w@\w")
_DATES = "time, [datetime], [class*=date i]:not([class*=update i], [class*=idate i])"
_DATE = re.compile(
    r"\d:\d\d|\d{4}[-年]\d\d?[-月]\d|\d/\d\d?/\d\d|\d[,.]? ?(?:\w+[,.]* )?20\d\d\b"
    r"|\sago\b|^\d\d?(?:mo|[ywdh])$"
)
_POSTS = ".comment, .reply, .review"
_COMMENT = re.compile(r"comment|repl(?:y|ies)|(?<!p)review", re.IGNORECASE)
_ANSWER = re.compile(rf"answer|{_COMMENT.pattern}", re.IGNORECASE)
_NOT_REPLIES = "aside *, [class*=recent] *, :has(h1)"
_SENTENCE_END = (".", "!", "?", "。", "！", "？")
_LABEL_SIZE, _BYLINE_SIZE = 20, 100
_MAX_WRAPPERS = 6
# The most prose in a title with its labels, and in a question.
_TITLE_PROSE, _QUESTION_PROSE = 300, 2000


def signed_replies(main: Box, box_of: Boxes) -> list[Box]:
    """The signed posts that are named as replies or built like one another, in page order."""
    named, dated, worded = _holders_of_signs(main, box_of)
    titled = with_ancestors(main.element.select("h1"))
    declared = set(main.element.select(_POSTS))  # the class stands in for a date
    signed = [
        box
        for element, box in box_of.items()
        if (element in dated or element in declared) and element in worded and _may_be_post(box)
        if element in named or (element in dated and _is_called(box, _COMMENT, titled))
    ]
    holders = with_ancestors(box.parent.element for box in signed if box.parent)
    posts = [box for box in signed if box.element not in holders]
    posts = [post for post in posts if not post.element.matches(_NOT_REPLIES)]
    kinds = Counter(map(_kind, posts))
    teasers = Counter(_kind(post) for post in posts if _has_title(post, named))
    runs = {kind for kind, count in kinds.items() if count > 1 and count >= 2 * teasers[kind]}
    return [post for post in posts if _kind(post) in runs or _is_called(post, _ANSWER, titled)]


def is_thread(replies: list[Box], page_type: PageType) -> bool:
    """Whether the replies follow a question or a post like themselves, and not an article."""
    if not replies:
        return False
    earlier = _before(replies[0])
    opening, said = sum(box.prose for box in earlier), sum(box.prose for box in replies)
    if opening < _TITLE_PROSE or (opening < _QUESTION_PROSE and said > 2 * opening):
        return True
    # A page that does not call itself an article needs to say much less in its replies.
    if page_type == "other" and 4 * said > opening:
        return True
    kinds = {_kind(box) for box in _around_text(max(earlier, key=lambda box: box.prose))}
    return any(kind in kinds and kind[1] for kind in map(_kind, _around_text(replies[0])))


def whole_thread(content: Box, replies: list[Box], headline: Box | None) -> Box:
    """Widens the choice to the whole thread, however little some of its posts say."""
    posts = list(filter(Box.is_on_page, replies))
    for post in posts:
        if post.linked > post.size / 2:  # an answer may be just a link
            post.element.attrs["data-contents"] = ""
    ends = [headline, posts[0], posts[-1]] if posts else []
    for post in filter(None, ends):
        holders = set(post.self_and_ancestors())
        content = next(box for box in content.self_and_ancestors() if box in holders)
    return content


def opening_of(replies: list[Box]) -> set[Box]:
    """Every box before the first reply."""
    parts = _before(replies[0]) if replies else []
    return {box for part in parts for box in (part, *part.walk())}


def own_words(replies: list[Box]) -> set[Box]:
    """The boxes with the main text of each reply, unless that is a quotation."""
    texts = (box for reply in replies for box in _around_text(reply))
    return {box for box in texts if not box.element.closest("blockquote, [class*=quote]")}


def _holders_of_signs(main: Box, box_of: Boxes) -> tuple[set[Node], ...]:
    """The elements that hold a name, those that hold a date, and those that hold other words."""
    names, dates = (
        [each for each in found if each not in box_of or box_of[each].size < _BYLINE_SIZE]
        for found in map(main.element.select, (_NAMES, _DATES))
    )
    words: list[Element] = []
    for box in box_of.values():
        if not box.own or (box.in_link and box.size >= _BYLINE_SIZE):
            continue
        if box.size >= _BYLINE_SIZE:
            words += [box.element] if box.own > _LABEL_SIZE else []
            continue
        text = " ".join(box.element.text.split())
        has_name, has_date = _NAME.search(text), _DATE.search(text)
        is_prose = text.endswith(_SENTENCE_END) and not (has_name and has_date)
        if (has_name or has_date) and not (is_prose or "edited" in text):
            names += [box.element] if has_name else []
            dates += [box.element] if has_date else []
        elif (is_prose or (not box.block and text.count(" ") > 3)) and not box.in_link:
            words.append(box.element)
    return tuple(map(with_ancestors, (names, dates, words)))


def _may_be_post(box: Box) -> bool:
    is_quoted = box.element.closest("blockquote") is not None
    return bool(box.children) and not (box.block or box.tag == "p" or is_quoted)


def _is_called(post: Box, names: re.Pattern[str], titled: set[Node]) -> bool:
    """Whether it, or a wrapper that is not the whole article, has such a class or id."""
    for box in islice(post.self_and_ancestors(), _MAX_WRAPPERS):
        name = box.element.attr("id") or ""
        name = name if name.count("-") < 2 else ""  # one made from a title: "reply-to-a-call"
        if box.parent and names.search(f"{name} {box.element.attr('class')}"):
            return box.element not in titled
    return False


def _has_title(post: Box, named: set[Node]) -> bool:
    """Teasers and release notes are signed too, but each has a subject of its own."""
    title = post.element.select_one(HEADING)
    return not (title is None or title in named or opening_text(title).startswith("Re:"))


def _kind(box: Box) -> tuple[str, str]:
    return box.tag, "".join((box.element.attr("class") or "").split()[:1])


def _before(post: Box) -> list[Box]:
    families = ((box, box.parent.children) for box in post.self_and_ancestors() if box.parent)
    return [each for box, family in families for each in family[: family.index(box)]]


def _around_text(post: Box) -> list[Box]:
    """The post, and the boxes within it that hold most of its text."""
    boxes = [post]
    for box in boxes:
        boxes += [part for part in box.children if 2 * part.weight > post.weight]
    return boxes
