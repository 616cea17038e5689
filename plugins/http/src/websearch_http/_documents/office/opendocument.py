"""ODT and ODP. What anydoc would drop is first written into the text."""

import re
from collections.abc import Iterator
from typing import Literal

from lxml import etree

from ..output import send
from . import marks
from .package import Element, Package, attribute
from .reading_order import Box, rearrange
from .tree import Writer, read_tree

TEXT, OFFICE, TABLE, _DRAW, _PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "office", "table", "drawing", "presentation")
)
PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
# What these show depends on where and when the file is printed.
_PRINT_FIELDS = ("page-number", "page-count", "sheet-name", "file-name", "title", "date", "time")
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72, "pc": 2.54 / 6}
_MAX_STYLE_DEPTH = 20


def read_opendocument(package: Package, kind: Literal["odt", "odp"]) -> Iterator[str]:
    content, styles = package.xml("content.xml"), package.xml("styles.xml")
    Looks(styles, content).spell_out(content)
    _mark_ticks(content, styles)
    if content.find(f".//{TEXT}changed-region") is not None:
        send(note="changes")
    _insert_comments(content)
    if kind == "odp":
        _amend_slides(content)
    yield from margins(styles, "header")
    yield from Writer(read_tree(package.close(), kind)).write()
    yield from margins(styles, "footer")


def properties(kind: str, *roots: Element) -> dict[str, dict[str, str]]:
    """Each style's properties of one kind, with those that it inherits."""
    every = (each for root in roots for each in root.iterfind("*/{*}style"))
    styles = {attribute(each, "name"): each for each in every}
    resolved: dict[str, dict[str, str]] = {}
    for name in styles:
        found: dict[str, str] = {}
        ancestor = name
        for _ in range(_MAX_STYLE_DEPTH):
            if (style := styles.get(ancestor)) is None:
                break
            for own in style.iterfind(f"{{*}}{kind}-properties"):
                found = {etree.QName(key).localname: value for key, value in own.items()} | found
            ancestor = attribute(style, "parent-style-name")
        resolved[name] = found
    return resolved


class Looks:
    """The styles of text that change what it says."""

    def __init__(self, *roots: Element) -> None:
        self._looks = properties("text", *roots)
        faces = (face for root in roots for face in root.iterfind("*/{*}font-face"))
        self._fonts = {attribute(face, "name"): attribute(face, "font-family") for face in faces}
        self._special = {
            name
            for name, look in self._looks.items()
            if _shift(look)
            or look.get("display") == "none"
            or marks.is_symbol_font(self._font(look))
        }

    def spell_out(self, root: Element) -> None:
        styled = (
            root.iter(f"{TEXT}span", *PARAGRAPHS, f"{TABLE}table-cell") if self._special else ()
        )
        holders = (each for each in styled if attribute(each, "style-name") in self._special)
        for holder in {inner for each in holders for inner in each.iter(f"{TEXT}*")}:
            holder.text = self._spelled(holder.text, holder)
            for child in holder:
                child.tail = self._spelled(child.tail, holder)

    def _font(self, look: dict[str, str]) -> str:
        name = look.get("font-name") or look.get("font-family", "")
        return self._fonts.get(name, name).strip("'")

    def _spelled(self, text: str | None, holder: Element) -> str | None:
        look: dict[str, str] = {}
        for each in (holder, *holder.iterancestors()):
            if each.tag in (f"{TEXT}note", f"{OFFICE}annotation"):  # these inherit nothing
                break
            look = self._looks.get(attribute(each, "style-name"), {}) | look
        drawn = marks.marked(marks.as_drawn(text or "", self._font(look)), _shift(look))
        return marks.marked(drawn, marks.HIDDEN * (look.get("display") == "none")) or None


def _shift(look: dict[str, str]) -> str:
    """The position is "super", "sub" or a percentage, and then a size."""
    position = look.get("text-position", "").partition(" ")[0].strip("0.%")
    return marks.LOWERED if position.startswith(("sub", "-")) else marks.RAISED * bool(position)


def _mark_ticks(content: Element, styles: Element) -> None:
    ticks = {}
    for root in (styles, content):
        for level in root.iterfind(f"*/{TEXT}list-style/{TEXT}list-level-style-bullet"):
            look = level.find("{*}text-properties")
            font = attribute(look, "font-name") or attribute(look, "font-family").strip("'")
            key = attribute(level.getparent(), "name"), attribute(level, "level")
            ticks[key] = marks.tick(attribute(level, "bullet-char"), font)
    for item in content.iter(f"{TEXT}list-item") if any(ticks.values()) else ():
        names = [attribute(each, "style-name") for each in item.iterancestors(f"{TEXT}list")]
        sign = ticks.get((next(filter(None, names), ""), str(len(names))))
        if sign and (paragraph := item.find(f"{TEXT}p")) is not None:
            paragraph.text = sign + (paragraph.text or "")


def words(element: Element) -> str:
    for space in element.iter(f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        space.text = " "
    return " ".join("".join(each.itertext()) for each in element.iter(*PARAGRAPHS))


def take_comment(annotation: Element) -> str:
    text = marks.comment(words(annotation), annotation.findtext("{*}creator") or "")
    annotation.clear(keep_tail=True)
    return text


def _insert_comments(content: Element) -> None:
    """At the end of the paragraph or slide. anydoc would run them into the sentence."""
    for each in list(content.iter("{*}annotation")):
        holder = next(each.iterancestors(*PARAGRAPHS, f"{_DRAW}page"), content)
        if holder.tag in PARAGRAPHS:
            etree.SubElement(holder, f"{TEXT}span").text = take_comment(each)
        else:
            holder.append(_text_box(take_comment(each)))


def _amend_slides(content: Element) -> None:
    looks = properties("drawing-page", content)
    footers = {attribute(each, "name"): each.text for each in content.iter("{*}footer-decl")}
    for frame in content.findall(f".//{_DRAW}frame"):
        if attribute(frame, "class") == "page-number":
            frame.clear()
        elif attribute(frame, "class") == "footer":  # which anydoc leaves out
            del frame.attrib[f"{_PRESENTATION}class"]
    for number, page in enumerate(content.findall(f".//{_DRAW}page"), 1):
        for group in list(page.iter(f"{_DRAW}page", f"{_DRAW}g")):
            shapes = (
                each for each in group.iterfind(f"{_DRAW}*") if attribute(each, "class") != "title"
            )
            rearrange([box for shape in shapes if (box := _box(shape))])
        if looks.get(attribute(page, "style-name"), {}).get("visibility") == "hidden":
            page.append(_text_box("(Hidden slide)"))
        if footer := footers.get(attribute(page, "use-footer-name")):
            page.append(_text_box(f"Footer: {footer}"))
        start = _text_box(f"{marks.SLIDE}{number}")
        start.set(f"{_PRESENTATION}class", "title")  # anydoc puts a slide's titles first
        page.insert(0, start)


def _box(shape: Element) -> Box | None:
    """None for a shape with no text. A group is as large as its shapes together."""
    if not "".join(shape.itertext()).strip():
        return None
    if shape.tag == f"{_DRAW}g" and (boxes := list(filter(None, map(_box, shape)))):
        x, y = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
        return Box(x, y, right - x, bottom - y, shape)
    x, y, width, height = (_length(attribute(shape, key)) for key in ("x", "y", "width", "height"))
    return Box(x, y, width, height, shape)


def _length(text: str) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)([a-z]+)", text)
    return float(found[1]) * _CENTIMETRES.get(found[2], 1) if found else 0


def _text_box(text: str) -> Element:
    frame = etree.Element(f"{_DRAW}frame")
    etree.SubElement(etree.SubElement(frame, f"{_DRAW}text-box"), f"{TEXT}p").text = text
    return frame


def margins(styles: Element, kind: Literal["header", "footer"]) -> list[str]:
    texts = []
    for margin in styles.iterfind("*/{*}master-page/*"):
        is_shown = attribute(margin, "display") != "false"
        if is_shown and etree.QName(margin).localname.startswith(kind):
            etree.strip_elements(margin, *(TEXT + name for name in _PRINT_FIELDS), with_tail=False)
            texts.append(words(margin))
    return marks.margins(f"Page {kind}", texts)
