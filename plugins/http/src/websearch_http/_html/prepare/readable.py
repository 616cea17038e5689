"""Reducing a part of the page to the text that a visitor would read in it."""

from turbohtml import Element

from websearch_http._html.prepare.code_blocks import simplify_code
from websearch_http._html.prepare.diagrams import mark_diagrams
from websearch_http._html.prepare.embeds import keep_embedded_content
from websearch_http._html.prepare.formulas import simplify_formulas
from websearch_http._html.prepare.hidden import NEVER_READ, hidden_content, hidden_elements
from websearch_http._html.prepare.icons import describe_icons


def make_readable(root: Element, *, reveal_size: int | None = None) -> bool:
    """Hidden containers with `reveal_size` bytes of prose are kept. Returns whether any was."""
    simplify_formulas(root)
    describe_icons(root)
    mark_diagrams(root)
    keep_embedded_content(root)
    root.remove(NEVER_READ)
    revealed = hidden_content(root, reveal_size) if reveal_size else set()
    for element in hidden_elements(root):
        if element not in revealed:
            element.extract()
    simplify_code(root)
    return bool(revealed)
