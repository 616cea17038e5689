"""anydoc's tree of a document, as blocks of HTML."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby

import anydoc
from anydoc import Block, Document, Inline

from ..output import RefusalError
from .marks import LOWERED, RAISED, SLIDE, to_html
from .tables import Grid, tables

_SLIDE_START = re.compile(SLIDE + "[0-9]{1,6}")
_STYLES = {"code": "code", "strike": "s", "italic": "i", "bold": "b"}
_ROMAN = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def read_tree(data: bytes, kind: anydoc.Format | None) -> Document:
    """`to_document` has no hosted mode: it never uploads a file."""
    try:
        # A package with a password is wrapped in an OLE file, which anydoc knows only when told.
        return anydoc.to_document(data, kind or "docx")
    except anydoc.EncryptedError:
        raise RefusalError("encrypted") from None
    except anydoc.ResourceLimitError as error:
        raise RefusalError("limit", error.limit) from None
    except anydoc.ConvertError:
        raise RefusalError("damaged" if kind else "unknown") from None


class Writer:
    """`amend` may change the pieces of text that make up each paragraph."""

    def __init__(
        self,
        document: Document,
        *,
        is_workbook: bool = False,
        amend: Callable[[list[str]], list[str]] = list,
    ) -> None:
        self._document, self._is_workbook, self._amend = document, is_workbook, amend
        self._note_numbers = {note.id: number for number, note in enumerate(document.notes, 1)}
        self._headings: Counter[str] = Counter()
        self._in_slides = False

    def write(self) -> Iterator[str]:
        yield from self._blocks(self._document.blocks)
        for number, note in enumerate(self._document.notes, 1):
            yield f"<div>[{number}] {self._line(note.blocks)}</div>"

    def _blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            if table := block.table:
                yield from self._table(table)
            elif block.kind in ("heading", "paragraph"):
                yield self._paragraph(block)
            else:
                yield self._other_block(block)

    def _paragraph(self, block: Block) -> str:
        html = self._inlines(block)
        if found := _SLIDE_START.search(html):
            self._in_slides = True
            return found[0]
        if block.kind == "paragraph":
            return f"<p>{html}</p>"
        level = min(block.level or 1, 6)
        return f'<h{level} id="{self._heading_id(block)}">{html}</h{level}>'

    def _other_block(self, block: Block) -> str:
        if items := block.list:
            return self._list(items)
        match block.kind:
            case "block_quote":
                html = "".join(self._blocks(block.blocks or ()))
                return (
                    speaker_notes(html) if self._in_slides else f"<blockquote>{html}</blockquote>"
                )
            case "code_block":
                return f"<pre>{to_html(block.text or '')}</pre>"
            case "math":
                return f"<p>{_formula(block.text)}</p>"
        return "<hr>"

    def _heading_id(self, heading: Block) -> str:
        """As GitHub would name it."""
        text = _text(heading.content)
        name = re.sub(r"[^\w -]", "", text).strip().lower().replace(" ", "-")
        self._headings[name] += 1
        return f"{name}-{self._headings[name] - 1}" if self._headings[name] > 1 else name

    def _list(self, items: anydoc.List) -> str:
        """Markdown counts only in plain numbers, so any other label becomes part of the text."""
        labels = list(_labels(items))
        contents = ["".join(self._blocks(item.blocks)) for item in items.items]
        is_plain = (
            items.marker == "decimal"
            and all(label[:-1] == str(n) for n, label in enumerate(labels, items.start))
            and all(each.startswith("<p>") and "<p></p>" not in each for each in contents)
        )
        html = ""
        for label, content in zip(labels, contents, strict=True):
            if not label and content.startswith("<ul>"):  # a level that was skipped
                html += content.removeprefix("<ul>").removesuffix("</ul>")
            else:
                text = content[3:].replace("</p>", "", 1) if content.startswith("<p>") else content
                html += f"<li>{'' if is_plain else label} {text}"
        return f'<ol start="{items.start}">{html}</ol>' if is_plain else f"<ul>{html}</ul>"

    def _table(self, table: anydoc.Table) -> Iterator[str]:
        rows = table.grid
        if not self._is_workbook and (table.kind == "layout" or all(len(row) < 2 for row in rows)):
            for cell in (slot.cell for row in rows for slot in row):
                yield from self._blocks(cell.blocks if cell else ())
            return
        grid = Grid()
        for y, row in enumerate(rows):
            for x, slot in enumerate(row):
                if (cell := slot.cell) and (html := self._line(cell.blocks)):
                    grid.add(y, x, html)
                    if cell.row_span * cell.col_span > 1:
                        grid.merged.append((y, x, y + cell.row_span - 1, x + cell.col_span - 1))
        yield from tables(grid, is_sheet=self._is_workbook)

    def _line(self, blocks: Iterable[Block]) -> str:
        """For a cell or a note, which holds one line."""
        pieces = []
        for block in blocks:
            if block.kind in ("paragraph", "heading"):
                pieces.append(self._inlines(block))
            elif items := block.list:
                for label, item in zip(_labels(items), items.items, strict=True):
                    pieces.append(f"{label or '•'} {self._line(item.blocks)}")
            elif table := block.table:
                for row in table.grid:
                    cells = (self._line(slot.cell.blocks) for slot in row if slot.cell)
                    pieces.append(" / ".join(cells) + ";")
            elif block.kind == "math":
                pieces.append(_formula(block.text))
            else:
                pieces.append(to_html(block.text or "") or self._line(block.blocks or ()))
        return " ".join(pieces).strip()

    def _inlines(self, block: Block) -> str:
        content = block.content or []
        texts = self._amend([each.text or "" for each in _leaves(content) if each.kind == "text"])
        return self._spans(content, iter(texts))

    def _spans(self, inlines: list[Inline], texts: Iterator[str]) -> str:
        """Texts of one style are joined first, since an exponent may be stored in pieces."""
        html = ""
        for tags, group in groupby(inlines, _tags):
            if tags is None:
                html += "".join(self._object(inline, texts) for inline in group)
                continue
            span = to_html("".join([next(texts) for _ in group]))
            for tag in tags:
                span = f"<{tag}>{span}</{tag}>"
            html += span
        return html

    def _object(self, inline: Inline, texts: Iterator[str]) -> str:
        match inline.kind:
            case "link":
                html, target = self._spans(inline.content or [], texts), inline.target
                is_deleted = not html and _text(inline.content)
                if target is None or target.kind == "anchor" or is_deleted:
                    return html
                return f'<a href="{escape(target.value)}">{html or escape(target.value)}</a>'
            case "image" if alt := inline.alt:
                if inline.source and inline.source.url:
                    return f'<img src="{escape(inline.source.url)}" alt="{escape(alt)}">'
                return f" (Picture: {to_html(alt)}) "
            case "note_ref" if inline.note_id in self._note_numbers:
                return f"[{self._note_numbers[inline.note_id]}]"
            case "line_break":
                return "<br>"
            case "math":
                return _formula(inline.text)
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
        return ""


def speaker_notes(html: str) -> str:
    return f"<blockquote><p>Speaker notes:</p>{html}</blockquote>"


def _leaves(inlines: list[Inline] | None) -> Iterator[Inline]:
    for inline in inlines or ():
        yield from _leaves(inline.content) if inline.kind == "link" else [inline]


def _text(inlines: list[Inline] | None) -> str:
    return "".join(inline.text or "" for inline in _leaves(inlines))


def _tags(inline: Inline) -> list[str] | None:
    if inline.kind != "text":
        return None
    style, text = inline.style, inline.text or ""
    if text[:1] + text[-1:] in (RAISED, LOWERED) and text.count(text[0]) == 1:
        return []  # emphasis would part an exponent from its base
    return [tag for name, tag in _STYLES.items() if getattr(style, name, False)]


def _formula(tex: str | None) -> str:
    return f"<code>${to_html(tex)}$</code>" if tex else ""


def _labels(items: anydoc.List) -> Iterator[str]:
    for number, item in enumerate(items.items, items.start):
        yield to_html(item.marker_label or _label(items.marker, number))


def _label(marker: str, number: int) -> str:
    if marker == "bullet":
        return ""
    label = str(number)
    if marker.endswith("alpha") and 0 < number < 1000:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif marker.endswith("roman") and 0 < number < 400:
        label = ""
        for value, letters in _ROMAN.items():
            count, number = divmod(number, value)
            label += letters * count
    return f"{label.upper() if marker.startswith('upper') else label}."
