"""Writing the chosen content as Markdown."""

import re

from turbohtml import Element, Markdown, Text

from ._links import tidy_links
from ._tables import simplify_tables

_OPTIONS = Markdown(tables=Markdown.Tables(cell_blocks="text"))
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff]")
_LABEL = ":is(span, a, time, button, label, small, del, s, ins)"


def render(root: Element, base: str) -> str:
    if root.tag in ("td", "th"):
        root.tag = "div"
    _separate_labels(root)
    tidy_links(root, base)
    simplify_tables(root)
    for raised in root.select("sup"):  # or 10⁶ would read as 106
        if len(raised) == 1 and type(raised[0]) is Text and raised.text.lstrip("-−").isdecimal():
            raised.text = "^" + raised.text
    for element in reversed(root.select("li, h1, h2, h3, h4, h5, h6, blockquote")):
        if not any(element.stripped_strings) and element.find("img") is None:
            element.extract()
    return _UNPRINTABLE.sub("", root.to_markdown(_OPTIONS))


def _separate_labels(root: Element) -> None:
    """Only a style sheet sets apart neighbours such as <span>Price</span><span>$5</span>."""
    for element in root.select(f"{_LABEL} + {_LABEL}"):
        before = element.previous_sibling
        if type(before) is not Element or element.closest("p, code, dt"):
            continue
        if element.tag != "span" or before.attr("class") != element.attr("class"):
            element.insert_before(Text(" "))
