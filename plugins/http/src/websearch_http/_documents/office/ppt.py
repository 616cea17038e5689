"""PowerPoint's older PPT, whose slides office-oxide finds."""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

import office_oxide

from ..output import RefusalError, send
from . import marks
from .tables import Grid, tables
from .tree import speaker_notes

_Node = dict[str, Any]


def read_ppt(data: bytes) -> Iterator[str]:
    send(note="ppt")
    for number, slide in enumerate(_slides(data), 1):
        yield f"{marks.SLIDE}{number}"
        yield from _blocks(slide["elements"])
        if slide.get("hidden"):
            yield "<p>(Hidden slide)</p>"
        if notes := slide.get("speaker_notes"):
            yield speaker_notes("".join(_blocks(notes)))


def _slides(data: bytes) -> list[_Node]:
    try:
        document = office_oxide.Document.from_bytes(data, "ppt")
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


def _spelled(run: _Node) -> str:
    shift = marks.BY_ALIGNMENT.get(run.get("vertical_align") or "", "")
    return marks.Look(run.get("font_name") or "", shift).spell(run.get("text", " "))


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
