"""Markdown as a tree that the page can draw. HTML in it stays text, and an image is its words."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from websearch import FetchResult, SearchResult, Source

# Definitions of links would vanish from the text.
_PARSER = MarkdownIt("js-default").disable("reference")
_MAX_DEPTH = 30


def formatted(result: object) -> list[tuple[str, list[object]]]:
    """Each Markdown text in a result, with its tree."""
    texts: list[str | None] = []
    if isinstance(result, SearchResult):
        texts.append(result.content)
    for page in result.sources if isinstance(result, SearchResult) else [result]:
        if isinstance(page, Source | FetchResult) and page.format == "markdown":
            texts += [page.content, *(passage.text for passage in page.passages)]
    return [(text, tree) for text in texts if text and (tree := _tree(text))]


def _tree(text: str) -> list[object]:
    """Empty for a text that is nested too deeply to draw, which then shows as it is."""
    blocks = _PARSER.parse(text)
    return list(_children(SyntaxTreeNode(blocks))) if _depth(blocks) <= _MAX_DEPTH else []


def _depth(tokens: list[Token]) -> int:
    return max((1 + token.level + _depth(token.children or []) for token in tokens), default=0)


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
