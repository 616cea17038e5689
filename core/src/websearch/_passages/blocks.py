"""Reading Markdown or plain text as blocks, each with the headings and the lines that lead to it.

Not a Markdown parser: it must keep offsets, and read manual pages and PDF text as well.
"""

import re
from collections.abc import Iterator
from typing import Literal

from attrs import define

Kind = Literal["heading", "text", "item", "term", "label", "header", "row", "code"]

# Past this many, all that is between two headings is one block, and past twice as many the rest of
# the page is, so that the work stays bounded.
MAX_BLOCKS = 40_000
_MAX_LEADS = 6
_MAX_LABEL_CHARS = 70
_MAX_QUESTION_CHARS = 200

_MARKER = r"(?:[-*+•:]|\d{1,3}[.)])[ \t]"
_ROW = r"\|[^\n|]*+\|"
_OPENING = rf"```|~~~|\#{{1,6}}[ \t]|{_ROW}|{_MARKER}"
_BLOCK = re.compile(
    rf"""^(?P<indent>[ \t]*+(?P<quoted>>)?+[ \t>]*+)(?:
        (?P<code>(?:{_MARKER})?(?P<fence>`{{3,}}+(?=[^`\n]*+$)|~{{3,}}+)[^\n]*+\n
            # Code that is left open in a quotation ends with the quotation.
            (?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t\r]*$|\Z|(?(quoted)^(?![ \t]*+>)|(?!))))
      | (?P<heading>(?P<bullet>{_MARKER}(?=\#\#))?(?P<hashes>\#{{1,6}})[ \t][^\n]{{1,2000}}+$)
      | (?P<page_mark>\[Page[ ](?P<page>\d{{1,9}}+)\]\r?$)
      | (?P<header>\|?+[^\n|]*+\|[^\n]*+\n[ \t>]*+(?=[^\n]*\|)[ :|]*+-[ :|-]*+\r?$)
      | (?P<row>{_ROW}[^\n]*+)
      | (?P<underlined>\w[^\n]{{0,200}}+\n(?P<rule>={{3,}}+|-{{3,}}+)\r?$)
      | (?P<term>[-*+][ ]\*\*(?:[^\n*\\]++|\\.|\*(?!\*[ ]))++(?<=\*\*)\r?$)
      | (?P<item>{_MARKER}[^\n]*+(?:\n[ \t>]*+(?!{_OPENING})\S[^\n]*+)*+)
      | (?P<text>[^\S\n]*+\S[^\n]*+
            # A short line above indented ones is their label, as in a manual page.
            (?:\n(?P=indent)(?![ \t>]|{_OPENING})\S[^\n]*+
                (?:\n[ \t>]*+(?!{_OPENING})\S[^\n]*+)*+)?+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_BOLD = re.compile(r"\*\*(?:[^*]|\*(?!\*))++\*\*:?")
_ASIDE = re.compile(r"#{3,6} \W*+(?:(?P<tip>Tip|Hint)|Note|Caution|Warning|Important)\W*+")
_NEXT_INDENT = re.compile(r"(?:[ \t\r]*+\n)++([ \t]*+)")
_NUMBERED = re.compile(r"#++ \d")
_TARGET = re.compile(r"\]\([^()\s]*+\)")


@define(eq=False)
class Block:
    """`leads` are the terms, list items, lead-ins or table header above it, outermost first.

    A heading has an `indent` only inside a list item or a quotation, with which its section ends.
    It has a `name` if it is no line of the text, but a definition in code or a key in JSON.
    """

    kind: Kind
    start: int
    end: int
    indent: str = ""
    level: int = 0
    fence: str = ""
    name: str | None = None
    follows_gap: bool = False
    headings: tuple["Block", ...] = ()
    leads: tuple["Block", ...] = ()

    @property
    def identifier(self) -> str:
        """`wait`, of a definition named `def wait`, `wait()` or `Popen::wait()`."""
        return re.split(r"[ .:]", self.name or "")[-1].removesuffix("()").strip("#~?!")


def split_blocks(text: str) -> list[Block]:
    """All but the headings that have text under them, which are in that text's `headings`."""
    blocks: list[Block] = []
    headings: tuple[Block, ...] = ()
    leads: tuple[Block, ...] = ()
    previous = None
    for block in _scan(text):
        # The pages that are missing may have begun any number of other sections.
        headings = () if block.follows_gap else _still_open(headings, block)
        if block.kind == "heading" and headings and _is_aside(text, block, headings[-1]):
            block.kind = "label"
        if previous and previous.kind == "heading":
            is_ended = block.kind == "heading" and _level(block, headings) <= previous.level
            if is_ended or previous not in headings:
                blocks.append(previous)
        if block.kind == "heading":
            block.level = _level(block, headings)
            above = tuple(each for each in headings if each.level < block.level)
            block.headings, headings, leads = above, (*above, block), ()
        elif previous and _is_synonym(text, previous, block):
            previous.end = block.end
            continue
        else:
            if block.follows_gap:
                leads = ()
            elif previous and previous.kind != "heading":
                leads = _leads(text, previous, block)
            block.headings, block.leads = headings, leads
            blocks.append(block)
        previous = block
    return [*blocks, previous] if previous and previous.kind == "heading" else blocks


def _still_open(headings: tuple[Block, ...], block: Block) -> tuple[Block, ...]:
    """Without the headings of list items and quotations that have ended."""
    while headings and len(headings[-1].indent) > len(block.indent):
        headings = headings[:-1]
    return headings


def _level(heading: Block, above: tuple[Block, ...]) -> int:
    """A heading inside a list item does not end the section that holds the list."""
    outer = (each.level + 1 for each in above if len(each.indent) < len(heading.indent))
    return min(max([heading.level, *outer]), 6)


def _is_aside(text: str, heading: Block, before: Block) -> bool:
    """The title of a box such as "Tip", after which the section goes on.

    A "Note" among unnumbered headings of its own level is a section like them.
    """
    if not (found := _ASIDE.fullmatch(text, heading.start, heading.end)):
        return False
    is_numbered = _NUMBERED.match(text, before.start)
    return bool(found["tip"] or is_numbered or before.level != heading.level)


def _scan(text: str) -> Iterator[Block]:
    count, rest, page, has_gap = 0, None, 0, False
    for found in _BLOCK.finditer(text):
        if count >= 2 * MAX_BLOCKS:
            yield Block("text", found.start(), len(text.rstrip()))
            return
        if found.lastgroup == "page_mark":
            has_gap, page = has_gap or int(found["page"]) > page + 1, int(found["page"])
            continue
        if count >= MAX_BLOCKS and found.lastgroup not in ("heading", "underlined"):
            rest = rest or Block("text", found.start(), 0)
            rest.end = found.end()
            continue
        if rest:
            yield rest
        block = _block(found)
        count, rest, block.follows_gap, has_gap = count + 1, None, has_gap, False
        yield block
    if rest:
        yield rest


def _block(found: re.Match[str]) -> Block:
    start, indent = found.start(), found["indent"]
    end = start + len(found[0].rstrip())
    match found.lastgroup:
        case "code":
            return Block("code", start, end, indent, fence=found["fence"])
        case "heading" if found["bullet"] or len(indent) < 4:
            bullet = found["bullet"] or ""
            is_inside = bullet or ">" in indent or _goes_on_indented(found)
            inside = indent + " " * len(bullet) if is_inside else ""
            return Block("heading", start, end, inside, level=len(found["hashes"]))
        case "underlined":
            return Block("heading", start, end, level=1 if found["rule"][0] == "=" else 2)
        case "header" | "row" | "term" | "item" as kind:
            return Block(kind, start, end, indent)
        case _:
            return Block("label" if _is_label(found[0]) else "text", start, end, indent)


def _goes_on_indented(heading: re.Match[str]) -> bool:
    following = _NEXT_INDENT.match(heading.string, heading.end())
    return following is not None and len(following[1]) >= len(heading["indent"])


def _is_label(line: str) -> bool:
    """A question, or a line that serves as a heading or a term without being marked as one."""
    line = (_TARGET.sub("", line) if "](" in line else line).strip(" \t\r>")
    if len(line) > _MAX_QUESTION_CHARS or "\n" in line or not any(map(str.isalnum, line)):
        return False
    if line.endswith(("?", "？", "؟")) or _BOLD.fullmatch(line):
        return True
    return len(line) <= _MAX_LABEL_CHARS and line.rstrip('*_"”)]')[-1:] not in ".!:;,。！：…"


def _is_synonym(text: str, previous: Block, block: Block) -> bool:
    return (
        previous.kind == block.kind == "term"
        and previous.indent == block.indent
        and block.end - previous.start < 600
        and text.count("\n", previous.end, block.start) <= 1
    )


def _leads(text: str, previous: Block, block: Block) -> tuple[Block, ...]:
    depth = len(block.indent)
    kept = tuple(lead for lead in previous.leads if _still_leads(text, lead, previous, block))
    if previous.kind == "header":
        opens = _still_leads(text, previous, previous, block)
    elif previous.kind in ("code", "row"):
        opens = False
    elif depth != len(previous.indent):
        opens = depth > len(previous.indent)
    elif previous.kind == "label":
        opens = block.kind != "label"
    else:
        opens = previous.kind == "text" and block.kind not in ("text", "label")
        colon = text[previous.end - 3 : previous.end].rstrip("*_").endswith((":", "："))
        opens = opens and (colon or text.startswith(": ", block.start))
    return (*kept, previous)[-_MAX_LEADS:] if opens else kept


def _still_leads(text: str, lead: Block, previous: Block, block: Block) -> bool:
    """Whether what led to the previous block leads to this one too."""
    if lead.kind == "header":
        adjacent = text.count("\n", previous.end, block.start) == 1
        return adjacent and block.kind != "header" and "|" in text[block.start : block.end]
    if len(block.indent) != len(lead.indent):
        return len(block.indent) > len(lead.indent)
    if lead.kind in ("term", "item") or block.kind == "label":
        return False
    if lead.kind == "label" and text[lead.end - 1] in "*?？؟":
        return block.start - lead.end < 1500
    return block.kind in ("item", "row") and previous.kind not in ("text", "code")
