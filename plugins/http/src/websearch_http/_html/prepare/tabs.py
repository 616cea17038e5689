"""Putting each tab's label at the head of its panel, so that the panels can be told apart."""

import re
from collections import Counter
from itertools import islice

from turbohtml import Axis, Element, Text

from websearch_http._html.dom import HEADING, element_after, element_before, opening_text
from websearch_http._html.generators import markup

_PANEL = f"[role=tabpanel], {markup('panel')}"
_NAMED_TAB = ":is([class*=tab i], [id*=tab i]):not([class*=table i], [id*=table i])"
_LABELLED_PANEL = "[role=tabpanel][aria-labelledby]"
_TABS = f"""[role=tab], {markup("tab")}, {_NAMED_TAB}
    :is(label[for], button, a[href^='#'], [data-tab], [class*=tab-label], [class*=tab-title]),
    {_NAMED_TAB} > li:not(:has(a, button, label))"""
_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "href", "data-tab")
_OWN_LABELS = ("data-title", "data-label", "data-tab-title", "aria-label", "title")
_CHOSEN = "[aria-selected=true], .active"
_SLIDE_NUMBER = re.compile(r"slide \d|^\d+ ?(?:of|/) ?\d+$", re.IGNORECASE)
_UNLOADED = "(Not in the page until this tab is clicked.)"
_LONGEST_LABEL = 80
_MAX_WRAPPERS = 3
_MAX_TABS = 50

_Named = dict[str | None, Element]


def label_panels(body: Element) -> None:
    strips: dict[Element, list[Element]] = {}
    for tab in body.select(_TABS):
        if _is_label(_label_of(tab)) and (strip := _strip_of(tab)):
            strips.setdefault(strip, []).append(tab)
    named = {each.attr("id"): each for each in body.select("[id]")} if strips else {}
    labelled = {each.attr("aria-labelledby"): each for each in body.select(_LABELLED_PANEL)}
    for strip, found in strips.items():
        tabs = [tab for tab in found if tab.parent not in found] if len(found) < _MAX_TABS else []
        for tab, panel in _by_reference(tabs, named, labelled) or _by_order(tabs, strip):
            is_free = "data-labelled" not in panel.attrs and panel not in (tab, *tab.ancestors)
            if is_free and tab.matches("[role=tab]") and _is_unloaded(panel):
                panel.append(Element("p", None, [Text(_UNLOADED)]))
            if is_free and _has_content(panel):
                _put_label(_label_of(tab), panel)
                tab.extract()
    for panel in body.select(f":is({_PANEL}):not([data-labelled])"):
        label = next(filter(None, map(panel.attr, _OWN_LABELS)), "")
        if _is_label(label) and _has_content(panel):
            _put_label(label, panel)


def _label_of(tab: Element) -> str:
    return opening_text(tab) or tab.attr("aria-label") or tab.attr("title") or ""


def _is_label(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_LABEL and not _SLIDE_NUMBER.search(text)


def _strip_of(tab: Element) -> Element | None:
    """The element that holds the tabs of one set. A tab with a heading unfolds an answer."""
    if tab.closest("h2, h3, h4, h5, h6, p, pre") or tab.select_one("p, h2, h3, h4, h5, h6"):
        return None
    holder = tab.parent
    is_alone = element_before(tab) is None and element_after(tab) is None
    if isinstance(holder, Element) and (holder.tag == "li" or is_alone):
        holder = holder.parent
    return holder if isinstance(holder, Element) else None


def _by_reference(
    tabs: list[Element], named: _Named, labelled: _Named
) -> list[tuple[Element, Element]]:
    pairs = []
    for tab in tabs:
        names = ((tab.attr(name) or "").removeprefix("#") for name in _REFERENCES)
        panel = next(filter(None, map(named.get, filter(None, names))), None)
        panel = panel or labelled.get(tab.attr("id"))
        if panel and panel.matches("div, section, pre, table") and _switches(tab, panel):
            pairs.append((tab, panel))
    uses = Counter(panel for _, panel in pairs)  # tabs may take turns in one panel
    return [(tab, panel) for tab, panel in pairs if uses[panel] == 1 or tab.matches(_CHOSEN)]


def _switches(tab: Element, panel: Element) -> bool:
    """A link may only lead to a section, and a button may open a menu."""
    return tab.matches("[role=tab], [data-tab]") or panel.matches(f"{_PANEL}, {_NAMED_TAB}")


def _by_order(tabs: list[Element], strip: Element) -> list[tuple[Element, Element]]:
    if len(tabs) < 2:
        return []
    following = [element_after(tab) for tab in tabs]
    if all(each and each.tag in ("div", "section") and each not in tabs for each in following):
        return list(zip(tabs, filter(None, following), strict=True))
    panels = _panels_after(strip, tabs)
    if len(panels) == len(tabs):
        return list(zip(tabs, panels, strict=True))
    chosen = [tab for tab in tabs if tab.matches(_CHOSEN)]
    return [(chosen[0], panels[0])] if len(panels) == len(chosen) == 1 else []


def _panels_after(strip: Element, tabs: list[Element]) -> list[Element]:
    """The blocks that follow the tabs, or the children of the one that does."""
    level = _blocks(tabs[-1], Axis.NEXT_SIBLINGS)
    for holder in islice((strip, *strip.ancestors), _MAX_WRAPPERS):
        if not level and isinstance(holder, Element):
            level = _blocks(holder, Axis.NEXT_SIBLINGS)
    for _ in range(_MAX_WRAPPERS):
        if declared := [each for each in level if each.matches(_PANEL)]:
            return declared[: len(tabs)]
        if len(level) == len(tabs) and _are_alike(level):
            return level
        level = _blocks(level[0], Axis.CHILDREN) if level else []
    return []


def _blocks(element: Element, axis: Axis) -> list[Element]:
    near = element.find_all(axis=axis, limit=2 * _MAX_TABS)
    return [each for each in near if each.tag in ("div", "section", "pre")]


def _are_alike(panels: list[Element]) -> bool:
    """Panels share a class. Any other blocks may be as many as the tabs by chance."""
    first, *others = (set((panel.attr("class") or "").split()) for panel in panels)
    shared = " ".join(first.intersection(*others)).lower()
    return any(word in shared for word in ("tab", "pane", "content", "code"))


def _has_content(panel: Element) -> bool:
    return any(panel.stripped_strings) or panel.find("img") is not None


def _is_unloaded(panel: Element) -> bool:
    return panel.matches(_PANEL) and panel.find() is None and not panel.text.strip()


def _put_label(label: str, panel: Element) -> None:
    """As a <summary>, the label also keeps a panel from being taken for a copy of another."""
    panel.attrs.update({"role": "tabpanel", "data-labelled": ""})
    opening = panel.select_one(f"{HEADING}, p, pre")
    if opening is None or opening.tag == "pre" or opening_text(opening) != label:
        title = Element("summary", None, [Element("strong", None, [Text(label)])])
        if panel.tag in ("div", "section"):
            panel.insert(0, title)
        else:
            panel.insert_before(title)
