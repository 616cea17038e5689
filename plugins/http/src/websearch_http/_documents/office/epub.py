"""An EPUB, whose chapters are HTML already."""

import re
from collections.abc import Iterator

from lxml import etree

from ..output import RefusalError
from . import marks
from .package import PARSER, Element, Package, attribute, note_damage, resolve

# Books raise and strike text by classes, in style sheets that the writer of Markdown never sees.
_TAGS = {
    "sup": re.compile(r"vertical-align\s*:\s*(super|(text-)?top[^}]*font-size|[\d.]*[1-9])"),
    "sub": re.compile(r"vertical-align\s*:\s*(sub|-[\d.]*[1-9])"),
    "s": re.compile("line-through"),
    "div": re.compile(r"display\s*:\s*block"),
}
_CLASS_SELECTOR = re.compile(r"(?:span)?\.([\w-]+)")
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")


def read_epub(package: Package) -> Iterator[str]:
    root_files = package.xml("META-INF/container.xml").iter("{*}rootfile")
    main = next((each.get("full-path", "") for each in root_files), "")
    contents = package.xml(main)
    items = {
        each.get("id"): resolve(main, each.get("href", "")) for each in contents.iter("{*}item")
    }
    chapters = [items.get(each.get("idref"), "") for each in contents.iter("{*}itemref")]
    if not chapters:
        raise RefusalError("damaged")
    locked = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    if any(resolve("", each.get("URI", "")) in chapters for each in locked):
        raise RefusalError("encrypted")
    sheets = (package.read(name) for name in items.values() if name.endswith(".css"))
    tags = _tags_by_class(b"".join(sheets).decode(errors="replace"))
    for name in dict.fromkeys(chapters):
        if (root := _parse(package.read(name))) is None:
            note_damage(name)
            continue
        own = "".join(style.text or "" for style in root.iter("{*}style"))
        _simplify(root, tags | _tags_by_class(own))
        body = next(root.iter("body"), root)
        body.tag = "div"
        yield marks.known_characters(etree.tostring(body, method="html", encoding="unicode"))


def _parse(chapter: bytes) -> Element | None:
    """Many a chapter is loose HTML, though it should be XML."""
    try:
        return etree.fromstring(chapter, PARSER)
    except etree.XMLSyntaxError:
        text = _SELF_CLOSED.sub("", chapter.decode(errors="replace"))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(text.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():  # it would have stopped there without a word
        raise RefusalError("nesting")
    return root


def _tags_by_class(css: str) -> dict[str, str]:
    tags = {}
    for rule in css.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        for tag in (tag for tag, pattern in _TAGS.items() if pattern.search(declarations)):
            for selector in selectors.rpartition("*/")[2].rpartition("{")[2].split(","):
                if found := _CLASS_SELECTOR.fullmatch(selector.strip()):
                    tags[found[1]] = tag
    return tags


def _simplify(root: Element, tags: dict[str, str]) -> None:
    """Leaves plain HTML, with no reference to another part of the book."""
    for element in list(root.iter("{*}*")):
        element.tag = etree.QName(element).localname if "}" in str(element.tag) else element.tag
        text = "".join(element.itertext()).strip() if element.tag in ("a", "span") else ""
        if text and "pagebreak" in attribute(element, "type") + element.get("role", ""):
            element[:], element.text = [], f" (page {text}) "
        elif element.tag == "span":
            names = element.get("class", "").split()
            styled = (
                tag for tag, pattern in _TAGS.items() if pattern.search(element.get("style", ""))
            )
            element.tag = next(styled, "") or next((tags[n] for n in names if n in tags), "span")
        elif element.tag == "a" and ":" not in element.get("href", ":"):
            del element.attrib["href"]
            if len(text) <= 3 and text.isdecimal():  # a note's mark, which may follow a number
                element[:], element.text = [], f"[{text}]"
        elif element.tag == "img" and "://" not in element.get("src", ""):
            alt = element.get("alt", "").strip()
            element.tag, element.text = "span", f" (Picture: {alt}) " if len(alt) > 2 else alt
        elif element.tag == "input" and element.get("type") == "checkbox":
            element.tag, element.text = "span", "☐ " if element.get("checked") is None else "☒ "
    etree.cleanup_namespaces(root)
