"""DOC, PPT and RTF, which cannot be amended before anydoc reads them.

office-oxide finds the slides of a PPT, and the raised text, page headers and comments of a DOC.
It numbers a DOC's lists and nests its tables less well than anydoc.
"""

import codecs
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

import office_oxide

from ..output import RefusalError, send
from . import marks
from .tables import Grid, tables
from .tree import Writer, read_tree, speaker_notes

_Node = dict[str, Any]

_RTF_STYLE_SHEET = re.compile(rb"\{\\stylesheet.*?\}\s*\}", re.DOTALL)
_RTF_LOSSES = {
    "raised": rb"\\(?:super|sub|up[1-9]\d*|dn[1-9]\d*)(?![a-z])(?![^{}]*\\chftn)",
    "symbol font": rb"\\fcharset2(?!\d)",
    "comments": rb"\\annotation(?![a-z])",
    "margins": rb"\{\\(?:header|footer)[lrf]?(?![a-z])",
    "unmarked": rb"\\v(?![a-z0])",
}
# An escaped backslash is matched first, so that the path C:\deleted is not taken for the keyword.
_RTF_DELETED = re.compile(rb"(\\\\)|\\deleted(?![a-z])")


def read_rtf(data: bytes) -> Iterator[str]:
    data = data.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\0")
    if not data.endswith(b"}"):
        send(note="damaged end")
    body = _RTF_STYLE_SHEET.sub(b"", data, count=1)
    for loss, pattern in _RTF_LOSSES.items():
        if re.search(pattern, body):
            send(note=loss)
    # anydoc takes a tracked deletion for ordinary text. Both keywords have the same scope.
    data = _RTF_DELETED.sub(lambda found: found[1] or rb"\strike", data)
    yield from Writer(read_tree(data, "rtf")).write()


def read_doc(data: bytes) -> Iterator[str]:
    document = read_tree(data, "doc")
    send(note="symbol font")  # neither library tells the font of a DOC's text
    send(note="unmarked")
    try:
        sections = _sections(data, "doc")
    except RefusalError:
        sections = []
        for loss in ("raised", "comments", "margins"):
            send(note=loss)
    raised = _RaisedText(sections)
    yield from marks.margins("Page header", _margin_texts(sections, "header"))
    yield from Writer(document, amend=raised.restore).write()
    for node in _descendants(sections):
        if node.get("marker") == "comment":
            yield f"<p>{marks.to_html(marks.comment(_words(node), node.get('author') or ''))}</p>"
    yield from marks.margins("Page footer", _margin_texts(sections, "footer"))
    if raised.is_incomplete():
        send(note="raised")


def read_ppt(data: bytes) -> Iterator[str]:
    send(note="ppt")
    for number, slide in enumerate(_sections(data, "ppt"), 1):
        yield f"{marks.SLIDE}{number}"
        yield from _blocks(slide["elements"])
        if slide.get("hidden"):
            yield "<p>(Hidden slide)</p>"
        if notes := slide.get("speaker_notes"):
            yield speaker_notes("".join(_blocks(notes)))


def _sections(data: bytes, kind: Any) -> list[_Node]:
    try:
        document = office_oxide.Document.from_bytes(data, kind)
        return list(json.loads(document.to_ir_json())["sections"])
    except office_oxide.OfficeOxideError as error:
        is_encrypted = re.search("encrypt|password", str(error), re.IGNORECASE)
        raise RefusalError("encrypted" if is_encrypted else "damaged") from None


def _descendants(tree: object) -> Iterator[_Node]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for child in tree if isinstance(tree, list) else ():
        if isinstance(child, dict | list):
            yield from _descendants(child)


def _paragraphs(tree: object) -> Iterator[list[_Node]]:
    """The runs of each."""
    for node in _descendants(tree):
        if node.get("type") in ("paragraph", "heading"):
            yield node["content"]


def _shift(run: _Node) -> str:
    return marks.BY_ALIGNMENT.get(run.get("vertical_align") or "", "")


def _spelled(run: _Node) -> str:
    return marks.marked(
        marks.as_drawn(run.get("text", " "), run.get("font_name") or ""), _shift(run)
    )


def _words(tree: object) -> str:
    return " ".join("".join(map(_spelled, runs)) for runs in _paragraphs(tree))


def _margin_texts(sections: list[_Node], kind: str) -> Iterator[str]:
    return (_words(part) for each in sections for key, part in each.items() if key.endswith(kind))


def _is_seen(character: str) -> bool:
    return character.isprintable() and character != " "


class _RaisedText:
    """Carries raised text over to anydoc's paragraphs, which are recognised by their letters."""

    def __init__(self, sections: list[_Node]) -> None:
        self._shifts: defaultdict[str, deque[list[str]]] = defaultdict(deque)
        body = [n for each in sections for n in each["elements"] if n.get("marker") != "comment"]
        for runs in _paragraphs(body):
            letters = [(c, _shift(run)) for run in runs for c in run.get("text", "") if _is_seen(c)]
            self._shifts["".join(c for c, _ in letters)].append([shift for _, shift in letters])

    def restore(self, texts: list[str]) -> list[str]:
        waiting = self._shifts.get("".join(filter(_is_seen, "".join(texts))))
        if not waiting or not any(shifts := waiting.popleft()):
            return texts
        each = iter(shifts)
        return [
            "".join(marks.marked(c, next(each)) if _is_seen(c) else c for c in t) for t in texts
        ]

    def is_incomplete(self) -> bool:
        return any(any(shifts) for waiting in self._shifts.values() for shifts in waiting)


def _blocks(nodes: list[_Node]) -> Iterator[str]:
    for node in nodes:
        if node["type"] == "table":
            grid = Grid()
            for y, row in enumerate(node["rows"]):
                for x, cell in enumerate(row["cells"]):
                    grid.add(y, x, " ".join(map(_inlines, _paragraphs(cell))))
            yield from tables(grid)
        elif node["type"] == "list":
            yield f"<ul>{''.join(f'<li>{_inlines(runs)}' for runs in _paragraphs(node))}</ul>"
        else:
            tag = "h2" if node["type"] == "heading" else "p"
            yield from (f"<{tag}>{_inlines(runs)}</{tag}>" for runs in _paragraphs(node))


def _inlines(runs: list[_Node]) -> str:
    html = ""
    for (address, is_struck), group in groupby(
        runs, lambda run: (run.get("hyperlink"), run.get("strikethrough"))
    ):
        span = marks.to_html("".join(map(_spelled, group)))
        span = f"<s>{span}</s>" if is_struck else span
        html += f'<a href="{escape(address)}">{span}</a>' if address else span
    return html
