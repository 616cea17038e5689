"""Putting a file's own words into Markdown, without letting them change its structure."""

import re
from urllib.parse import quote

from websearch import Message
from websearch_http._files.data import LimitError

# The core keeps ten million.
MAX_CHARS = 9_500_000
_MARKUP = re.compile(r"[\\\[\]<`*]")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})(?=[ \t])")
_UNDERLINE = re.compile(r"(={3,}|-{3,})")


class Document:
    """Markdown so far, and the places in it that have a name."""

    def __init__(self) -> None:
        self.anchors: list[tuple[int, str]] = []
        self._pieces: list[str] = []
        self._length = 0

    def add(self, text: str, gap: str = "\n\n") -> None:
        if text:
            piece = gap + text if self._pieces else text
            if self._length + len(piece) > MAX_CHARS:
                why = "it would be written out in over {count} characters"
                raise LimitError(Message("file.long", why, count=f"{MAX_CHARS:,}"))
            self._pieces.append(piece)
            self._length += len(piece)

    def heading(self, level: int, title: str, *names: str) -> None:
        start = self._length + len("\n\n") if self._pieces else 0
        self.anchors += [(start, name) for name in names]
        self.add(f"{'#' * level} {escaped(title)}")

    def text(self) -> str:
        return "".join(self._pieces)


def escaped(text: str) -> str:
    """On one line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def code(line: str) -> str:
    if "`" not in line:
        return f"`{line}`"
    ticks = "`" * (1 + max(map(len, re.findall("`+", line))))
    return f"{ticks} {line} {ticks}"


def link(label: str, url: str) -> str:
    return f"[{escaped(label)}]({quote(url, safe='!#$&*+,/:;=?@%')})"


def under_heading(markdown: str, level: int) -> str:
    """With its headings below that level, and any fence that it leaves open closed."""
    lines: list[str] = []
    fence = ""
    for line in markdown.strip().splitlines():
        line, marks = line.rstrip(), _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) and marks[0] == line else fence
        elif marks:
            fence = marks[1]
        elif heading := _HEADING.match(line):
            line = "#" * min(level + len(heading[1]), 6) + line[heading.end() :]
        elif _UNDERLINE.fullmatch(line) and lines and lines[-1][:1].isalnum():
            line = f"{'#' * min(level + 1 + (line[0] == '-'), 6)} {lines.pop()}"
        lines.append(line)
    return "\n".join([*lines, fence] if fence else lines)
