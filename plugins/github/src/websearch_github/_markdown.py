"""Writing a page of Markdown in which other people's words cannot pass for ours."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from websearch import FetchResult


class Page:
    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._anchors: list[tuple[int, str]] = []
        self._length = 0

    def add(self, block: str, anchors: Iterable[tuple[int, str]] = ()) -> None:
        """The offsets of `anchors` count from the start of the block."""
        if block:
            self._anchors += [(self._length + at, name) for at, name in anchors if name]
            self._blocks.append(block)
            self._length += len(block) + len("\n\n")

    def result(self, **fields: Any) -> FetchResult:
        content = "\n\n".join(self._blocks)
        return FetchResult(content=content, anchors=self._anchors, status_code=200, **fields)


def escaped(text: str | None) -> str:
    """A title or a name, on one line and without effect as Markdown."""
    return re.sub(r"[\\\[\]<`*]", r"\\\g<0>", " ".join((text or "").split()))


def quoted(markdown: str | None) -> str:
    """In a quotation no line can begin a section of ours, and an open fence ends with it."""
    lines = (markdown or "").lstrip("\r\n").rstrip().splitlines()
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def linked(label: str, url: str) -> str:
    return f"[{escaped(label)}]({quote(url, safe=':/?#%&=@+,;')})"


def facts(*sentences: object) -> str:
    """Those that apply, as a paragraph."""
    return " ".join(f"{each}." for each in sentences if each)


def day(time: str | None) -> str:
    return escaped(time)[:10] or "an unknown day"
