"""Dropping the second copy of a block."""

from collections import Counter

from websearch_http._html.boxes import Box
from websearch_http._html.dom import HEADINGS
from websearch_http._html.metadata import PageType
from websearch_http._html.select.contents import CONTENTS
from websearch_http._html.select.forum_posts import AUTHOR_NAMES
from websearch_http._html.select.link_lists import CARD_PROSE, ROWS_AND_ITEMS

_LEVELS = {tag: level for level, tag in enumerate([*sorted(HEADINGS), "summary", "dt", "button"])}
# Shorter text repeats by chance. The upper bound keeps the work linear in deeply nested pages.
_REPEAT_SIZES = range(30, 2000)
_NEVER_COPIES = f"pre, {AUTHOR_NAMES}, {CONTENTS} li"

_Titles = tuple[Box, ...]  # the headings and terms that a box stands under


def drop_repeats(content: Box, page_type: PageType, said_anew: set[Box]) -> None:
    """Drops second copies: a layout for small screens, a carousel's clones, a quoted post.

    Under another heading or term, the same words say something new. So do those in `said_anew`.
    """
    seen: dict[str, tuple[Box, _Titles]] = {}
    titles: _Titles = ()
    sizes = Counter(
        box.size for box in content.walk() if box.parent and box.size != box.parent.size
    )
    for box in content.walk():
        parent = box.parent
        if box.tag in _LEVELS and page_type != "forum":
            titles = (*_above(titles, _LEVELS[box.tag]), box)
        if box.size not in _REPEAT_SIZES or parent is None or box.size == parent.size:
            continue
        if box.tag in ROWS_AND_ITEMS or (box.block and parent.own) or sizes[box.size] < 2:
            continue
        letters = _letters(box)
        first, first_titles = seen.get(letters, (None, ()))
        if first and box not in said_anew and _is_second_copy(box, titles, first, first_titles):
            box.drop()
        else:
            seen[letters] = box, titles


def _is_second_copy(box: Box, titles: _Titles, first: Box, first_titles: _Titles) -> bool:
    element = box.element
    if box.tag == "p" and first.parent is box.parent:  # repeated on purpose, like a refrain
        return False
    if box.tag in ("p", "ul", "ol") and titles and _are_records(box.parent, first.parent):
        return False
    if element.closest(f"td, {_NEVER_COPIES}") or element.select_one(_NEVER_COPIES):
        return False
    opening = element if box.tag in _LEVELS else element.find(list(_LEVELS))
    level = _LEVELS[opening.tag] if opening else len(_LEVELS)
    return _heading_path(titles, level) == _heading_path(first_titles, level)


def _heading_path(titles: _Titles, level: int) -> list[str | Box]:
    return [_letters(each) if each.size < CARD_PROSE else each for each in _above(titles, level)]


def _are_records(one: Box | None, other: Box | None) -> bool:
    """Whether they are items of one list, such as two plans with the same terms."""
    if one is None or other is None or one is other:
        return False
    return one.parent is other.parent and one.element.attr("class") == other.element.attr("class")


def _above(titles: _Titles, level: int) -> _Titles:
    return tuple(title for title in titles if _LEVELS[title.tag] < level)


def _letters(box: Box) -> str:
    return "".join(box.element.text.split())
