"""Markdown as a tree that the page can draw. HTML in it stays text, and an image is its words."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from websearch import FetchResult, SearchResult

# Definitions of links would vanish from the text.
_PARSER = MarkdownIt("js-default").disable("reference")


def formatted(result: object) -> list[tuple[str, list[object]]]:
    """Each Markdown text in a result, with its tree."""
    texts: list[str | None] = []
    if isinstance(result, SearchResult):
        texts += [result.content, *(source.content for source in result.sources)]
        texts += [passage.text for source in result.sources for passage in source.passages]
    elif isinstance(result, FetchResult) and result.format == "markdown":
        texts += [result.content, *(passage.text for passage in result.passages)]
    return [(text, list(_children(SyntaxTreeNode(_PARSER.parse(text))))) for text in texts if text]


def _children(parent: SyntaxTreeNode) -> Iterator[object]:
    """Texts, and elements as `{"tag", "href", "start", "children"}`."""
    for node in parent.children:
        if node.type in ("inline", "image") or node.hidden:
            yield from _children(node)
        elif node.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif node.type in ("fence", "code_block", "code_inline"):
            yield {"tag": "pre" if node.block else "code", "children": [node.content]}
        elif node.tag:
            details = {name: node.attrs.get(name) for name in ("href", "start")}
            yield {"tag": node.tag, **details, "children": list(_children(node))}
        else:
            yield node.content
