"""What a visitor never sees or reads, as far as the markup alone can tell."""

import re
from collections.abc import Container

from turbohtml import Axis, Element

from ._outline import outline

_NEVER_READ = """script, style, template, title, svg, canvas, iframe, object, video, audio, noembed,
    select, datalist, textarea, input, rp, .material-icons, .material-symbols-outlined"""
_CONSENT_DIALOGS = """body > div:is([id*=onetrust], [id*=cookiebot i], [id*=usercentrics],
    [id*=didomi], [id*=cookie i][id*=consent i])"""
_SUSPECTS = """[hidden], [style*=none i], [style*=hidden i], [style*=opacity], [style*=font-size],
    [class*=hid i], [class*=sr-], [class*=screen i], .d-none, dialog"""
_NOT_SHOWN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_NO_SIZE = re.compile(r"(?<![\w-])(?:font-size|opacity)\s*:\s*0[a-z]*\s*(?:[;!]|$)")
_HIDING_CLASSES = frozenset({"hidden", "hide", "is-hidden", "d-none"})
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")
_FOR_SCREEN_READERS = re.compile(
    r"sr-(?:only|text)|screen-?reader|visually-?hidden|hidden-(?:visually|accessible)|offscreen"
)
_PANELS = """[role=tabpanel], [role=region], [hidden=until-found], .tab-pane, [class*=accordion i],
    [class*=faq i]"""
# Shorter ones are the site's own: "Need help?"
_SHORTEST_QUESTION = 20


def place_streamed_parts(body: Element) -> None:
    """React sends late parts of a page hidden at its end, for a script to move to their slots."""
    slots = {(slot.attr("id") or "")[2:]: slot for slot in body.select('template[id*=":"]')}
    for part in body.select('body > div[hidden][id^="S:"]'):
        del part.attrs["hidden"]
        slot = slots.pop((part.attr("id") or "")[2:], None)
        if slot is not None and part not in slot.ancestors:
            slot.replace_with(part)


def remove_never_read(body: Element) -> None:
    body.remove(f"{_NEVER_READ}, {_CONSENT_DIALOGS}")


def remove_hidden(body: Element, *, spared: Container[Element] = ()) -> None:
    for element in _hidden(body):
        if element not in spared:
            element.extract()


def hidden_content(body: Element, size: int) -> set[Element]:
    """The hidden elements that hold much of the page, and wait for a script to reveal them."""
    box_of = outline(body)
    least = max(size, box_of[body].prose / 3)
    return {
        element
        for element in _hidden(body)
        if (box := box_of.get(element))
        and (box.prose >= least or (box.text > least and element.select_one("main, h1")))
    }


def _hidden(body: Element) -> list[Element]:
    """Leaves out tabs and folded answers, which one click shows."""
    panels = {control.attr("aria-controls") for control in body.select("[aria-controls]")} - {None}
    return [
        element
        for element in body.select(_SUSPECTS)
        if _is_hidden(element)
        and element.attr("id") not in panels
        and not element.matches(_PANELS)
        and not is_question(element.find(axis=Axis.PREVIOUS_SIBLINGS))
    ]


def is_question(element: Element | None) -> bool:
    """Whether this is the control that unfolds an answer."""
    if element is None or not element.matches("button, dt, h3, h4, h5"):
        return False
    text = element.text.strip()
    return len(text) > _SHORTEST_QUESTION and text.endswith(("?", "？"))


def _is_hidden(element: Element) -> bool:
    style, names = element.attr("style") or "", element.attr("class") or ""
    if "hidden" in element.attrs or _NOT_SHOWN.search(style):
        return True
    if element.tag == "dialog" and "open" not in element.attrs:
        return True
    # Around other elements, or with a movement, these are tricks of layout and animation.
    if _NO_SIZE.search(style) and "transform" not in style and element.find() is None:
        return True
    if _FOR_SCREEN_READERS.search(names.lower()):
        return not _speaks_for_neighbour(element)
    return not _HIDING_CLASSES.isdisjoint(names.split()) and not _SHOWN_ON_WIDE_SCREENS.search(
        names
    )


def _speaks_for_neighbour(element: Element) -> bool:
    """A price is often drawn in pieces marked aria-hidden, and spelled out beside them."""
    return any(
        isinstance(node, Element)
        and node.attr("aria-hidden") == "true"
        and any(node.stripped_strings)
        for node in (element.previous_sibling, element.next_sibling)
    )
