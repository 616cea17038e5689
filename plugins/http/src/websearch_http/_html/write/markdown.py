"""Writing the chosen content as Markdown."""

import re
from collections.abc import Callable, Iterator
from typing import cast

from turbohtml import Element, Markdown, NodeFilter, NodeIterator, Text

from websearch_http._html.dom import HEADING
from websearch_http._html.prepare.formulas import protect_tex
from websearch_http._html.write.anchors import Anchors, mark_anchors, take_anchors
from websearch_http._html.write.frames import link_frames
from websearch_http._html.write.headings import demote_admonition_titles, unlist_sections
from websearch_http._html.write.inline import mark_signatures, write_sub_and_superscripts
from websearch_http._html.write.links import tidy_links
from websearch_http._html.write.lists import LIST_CONVERTERS, limit_nesting, simplify_terms
from websearch_http._html.write.tables import build_declared_tables, simplify_tables

_LINE_BREAKING = f"br, hr, p, div, pre, table, li, dl, blockquote, {HEADING}"
_LABEL = ":is(span, a, time, button, label, small, del, s, ins)"
_EMPHASES = {"**": ("b", "strong"), "*": ("i", "em"), "~~": ("del", "s", "strike")}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# The private-use characters are the glyphs of icon fonts.
_INVISIBLE = re.compile(r"[\xad\u200b\ufeff\ue000-\uf8ff\ufdd0-\ufdef]")
_FIXED_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f]")
# In C:\Users the backslash escapes nothing, so a placeholder keeps the writer from doubling it.
_HARMLESS_BACKSLASH, _BACKSLASH = re.compile(r"\\(?=[^\W_])"), "\ufddb"
_CODE_BLOCK = re.compile(r"^[ >*\d.-]*(`{3,})[^`\n]*\n(?s:.*?)^[ >]*\1$", re.MULTILINE)
# (text that must be present, pattern, replacement). Looking for the text first is much faster.
_TIDYING = [
    # Two <br> in a row are a paragraph break.
    ("\\", re.compile(r"  \n([ >]*)\\$", re.MULTILINE), r"\n\1\\"),
    ("\\", re.compile(r"\n([ >]*)\\(?:\n[ >]*\\)*$", re.MULTILINE), r"\n\1"),
    (">", re.compile(r"> $", re.MULTILINE), ">"),
    ("\n\n>\n", re.compile(r"\n\n(?:>\n)+"), "\n\n"),  # a quotation that begins with blank lines
    ("\\\n", re.compile(r"\n( *(?:[-*]|\d+\.) )\\\n *"), r"\n\1"),
    ("\n", re.compile(r"\n(?: +\n|\n(?= *\n))(?: *\n)*"), "\n\n"),
    (" \n", re.compile(r"(\n *(?:[-*]|\d+\.) )\n+ +(?![-*] |\d+\. | )"), r"\1"),  # a bare marker
    ("\\.", re.compile(r"(\n[ >*-]*\d+)\\(\.\d)"), r"\1\2"),  # 4.9 starts no list
    ("---", re.compile(r"\n---(?:\n\n---)+"), "\n---"),
]


def _emphasis_writer(mark: str) -> Callable[[Element, str], str]:
    """Always writes the mark. turbohtml would write HTML where a strict parser might miss it."""
    return lambda _, text: f"{mark}{text}{mark}" if any(map(str.isalnum, text)) else text


_OPTIONS = Markdown(
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(underscores=False),  # so that snake_case can be searched and copied
    converters={tag: _emphasis_writer(mark) for mark, tags in _EMPHASES.items() for tag in tags}
    | LIST_CONVERTERS,
)


def render(root: Element, base: str) -> tuple[str, Anchors]:
    if root.tag in ("td", "th", "dd"):
        root.tag = "div"
    link_frames(root)
    build_declared_tables(root)
    _clean_text_nodes(root)
    write_sub_and_superscripts(root)
    _separate_labels(root)
    tidy_links(root, base)
    names = mark_anchors(root)
    unlist_sections(root)
    simplify_tables(root)
    demote_admonition_titles(root)
    mark_signatures(root)
    simplify_terms(root)
    _simplify_emphasis(root)
    _join_neighbours(root, ":is(code, kbd, samp)")
    for element in reversed(root.select(f"li, blockquote, {HEADING}")):
        if not any(element.stripped_strings) and element.find("img") is None:
            element.extract()
    limit_nesting(root)
    markdown = _UNPRINTABLE.sub("", root.to_markdown(_OPTIONS)).replace(_BACKSLASH, "\\")
    return take_anchors(_tidy(markdown), names)


def _clean_text_nodes(root: Element) -> None:
    with_tex = []
    for node in cast("Iterator[Text]", NodeIterator(root, NodeFilter.SHOW_TEXT)):
        if not (text := node.data).isascii() and not text.isprintable():
            node.data = _FIXED_SPACE.sub(" ", _INVISIBLE.sub("", text))
        if "\\" in text or ("$" in text and text.count("$") > 1):
            with_tex.append(node)
    for node in with_tex:
        if isinstance(parent := node.parent, Element) and not parent.closest("code, kbd, samp"):
            for rest in protect_tex(node):
                rest.data = _HARMLESS_BACKSLASH.sub(_BACKSLASH, rest.data)


def _separate_labels(root: Element) -> None:
    """Only a style sheet sets apart neighbours such as <span>Price</span><span>$5</span>."""
    for element in root.select(f"{_LABEL} + {_LABEL}"):
        before = element.previous_sibling
        if type(before) is not Element or element.closest("p, code, dt"):
            continue
        if element.tag != "span" or before.attr("class") != element.attr("class"):
            element.insert_before(Text(" "))


def _simplify_emphasis(root: Element) -> None:
    """Leaves one mark where editors nest or repeat them, and none around lines or in headings."""
    root.strip_tags(f":is({HEADING}) :is(b, strong)")
    for tags in _EMPHASES.values():
        same = f":is({', '.join(tags)})"
        if root.find(list(tags)) is None:
            continue
        root.strip_tags(f"{same} {same}")
        root.strip_tags(f"{same}:has({_LINE_BREAKING})")
        _join_neighbours(root, same)


def _join_neighbours(root: Element, selector: str) -> None:
    """Markdown cannot write two such spans with nothing between them."""
    for element in root.select(f"{selector} + {selector}"):
        if type(before := element.previous_sibling) is Element:
            before.extend(list(element))
            element.extract()


def _tidy(markdown: str) -> str:
    """Evens out blank lines and rules, except in code."""
    parts, start = [], 0
    markdown = f"\n{markdown}"
    for block in _CODE_BLOCK.finditer(markdown) if "```" in markdown else ():
        parts += [_tidy_prose(markdown[start : block.start()]), block[0]]
        start = block.end()
    parts.append(_tidy_prose(markdown[start:]))
    return "".join(parts).strip().removeprefix("---\n\n").removesuffix("\n\n---")


def _tidy_prose(text: str) -> str:
    for needed, pattern, replacement in _TIDYING:
        if needed in text:
            text = pattern.sub(replacement, text)
    return text
