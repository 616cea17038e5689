"""Word's older DOC, which cannot be amended before anydoc reads it.

So the looks are carried over to anydoc's paragraphs, which are recognised by their text.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from ..output import send
from . import marks
from .doc_records import DocFile, Paragraph
from .tree import Writer, read_tree

_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
# What anydoc does to control characters.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], "") | {9: " ", 30: "-"}

_Runs = list[tuple[str, marks.Look]]


def read_doc(data: bytes) -> Iterator[str]:
    document = read_tree(data, "doc")
    try:
        file = DocFile(data)
    except Exception:  # anydoc is more lenient
        send(note="looks")
        send(note="body only")
        yield from Writer(document).write()
        return
    looks = _Looks([*file.part("body"), *file.part("footnotes"), *file.part("endnotes")])
    yield from marks.margins("Page header", map(_words, file.margins("header")))
    yield from Writer(document, amend=looks.restore).write()
    boxes = (_words([paragraph]) for paragraph in file.part("boxes"))
    comments = (marks.comment(_words(text), author) for text, author in file.comments())
    yield from (f"<p>{marks.to_html(text)}</p>" for text in (*boxes, *comments))
    yield from marks.margins("Page footer", map(_words, file.margins("footer")))
    if looks.are_incomplete():
        send(note="looks")


def _shown(paragraph: Paragraph) -> _Runs:
    """Without the instructions of fields."""
    runs, in_result = [], list[bool]()
    for text, look in paragraph.runs:
        for piece in re.split("([\x13-\x15])", text):
            if piece == _FIELD_START:
                in_result.append(False)
            elif piece in (_FIELD_RESULT, _FIELD_END):
                in_result[-1:] = [True] if piece == _FIELD_RESULT else []
            elif all(in_result):
                runs.append((piece, look))
            elif marks.FORM_FIELD.search(piece) or marks.field_symbol(piece):
                send(note="fields")
    return runs


def _words(paragraphs: list[Paragraph]) -> str:
    return " ".join(
        each.tick
        + "".join(
            look.spell(text.replace("\v", " ").translate(_CONTROLS)) for text, look in _shown(each)
        )
        for each in paragraphs
    )


class _Looks:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self._waiting: defaultdict[str, deque[tuple[str, _Runs]]] = defaultdict(deque)
        for paragraph in paragraphs:
            runs = [(text.translate(_CONTROLS), look) for text, look in _shown(paragraph)]
            if (text := "".join(text for text, _ in runs)).strip():
                self._waiting[text].append((paragraph.tick, runs))

    def restore(self, texts: list[str]) -> list[str]:
        # anydoc puts the number of a heading before its text.
        start = 0 if self._waiting.get("".join(texts)) else 1
        if not (waiting := self._waiting.get("".join(texts[start:]))):
            return texts
        tick, runs = waiting.popleft()
        if not _matters(tick, runs):
            return texts
        looks = (look for text, look in runs for _ in text)
        spelled = [_spelled(text, looks) for text in texts[start:]]
        return [*texts[:start], tick * any(spelled) + spelled[0], *spelled[1:]]

    def are_incomplete(self) -> bool:
        return any(_matters(*each) for waiting in self._waiting.values() for each in waiting)


def _matters(tick: str, runs: _Runs) -> bool:
    return bool(tick) or any(text and any(look) for text, look in runs)


def _spelled(text: str, looks: Iterator[marks.Look]) -> str:
    groups = groupby(text, lambda _: next(looks))
    return "".join(look.spell("".join(characters)) for look, characters in groups)
