"""What a document says by the look of its text, put into the text itself.

anydoc reads no fonts and no raised text. So symbols are replaced, and raised text is put between
marks, before anydoc gets the file. The marks are noncharacters, which Unicode keeps for such use.
"""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..output import send

RAISED, LOWERED, HIDDEN = "\ufde0\ufde1", "\ufde2\ufde3", "\ufde4\ufde5"
# A paragraph that starts with this holds the number of the slide that follows.
SLIDE = "\ufde6"
BY_ALIGNMENT = {"superscript": RAISED, "subscript": LOWERED}
# The instructions of fields whose answer is not stored as text.
FORM_FIELD = re.compile("FORM(CHECKBOX|DROPDOWN)")
# In half-points. Less only lines text up with its neighbours.
MIN_SHIFT = 4

_HTML = str.maketrans(
    dict(
        zip(
            RAISED + LOWERED + HIDDEN,
            ["<sup>", "</sup>", "<sub>", "</sub>", " (hidden text: ", ") "],
            strict=True,
        )
    )
)
_JOINT = re.compile("|".join(pair[::-1] for pair in (RAISED, LOWERED, HIDDEN)))
_BEFORE_DIGIT = re.compile(rf"(?<={RAISED[1]})(?=\d)")  # or 2³4 would read as 2^34
_PRIVATE = re.compile("[\ue000-\uf8ff]")
_SYMBOL_FONTS = {
    name.lower(): name for name in ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
} | {"symbolmt": "Symbol", "symbol mt": "Symbol"}
# The exact equivalents of Wingdings' ticks and boxes are characters that few readers know.
_USUAL_SIGNS = str.maketrans("🗸🗶🗴🗹🗷🗵⮽◻□🞎❑❒", "✓✗✗☑☒☒☒☐☐☐☐☐")
_TICKS = frozenset("✓✔✗✘☑☒☐")
_SYMBOL_FIELD = re.compile(r'\bSYMBOL (\d{1,3}) \\f "([^"]+)"')
_ONLY_PAGE_NUMBER = re.compile(r"\W*(page\W*)?\d{0,3}\W*(of\W*)?\d{0,3}\W*", re.IGNORECASE)


class Look(NamedTuple):
    """How a run of text is shown. A `symbol` is drawn in place of each of its characters."""

    font: str = ""
    shift: str = ""
    is_hidden: bool = False
    is_deleted: bool = False
    symbol: str = ""

    def spell(self, text: str) -> str:
        text = marked(as_drawn(self.symbol * len(text) or text, self.font), self.shift)
        return "" if self.is_deleted else marked(text, HIDDEN * self.is_hidden)


def shift(half_points: int) -> str:
    return "" if abs(half_points) < MIN_SHIFT else RAISED if half_points > 0 else LOWERED


def symbol(code: int) -> str:
    """In a font that is not known, it stays a private character and is reported."""
    return chr(code | 0xF000 if code < 0x100 else code)


def field_symbol(instruction: str) -> str:
    found = _SYMBOL_FIELD.search(instruction)
    return as_drawn(symbol(int(found[1])), found[2]) if found else ""


def marked(text: str, marks: str) -> str:
    return f"{marks[0]}{text}{marks[1]}" if marks and text.strip() else text


def is_symbol_font(font: str) -> bool:
    return font.lower() in _SYMBOL_FONTS


def as_drawn(text: str, font: str) -> str:
    """In the Symbol font "m" is a mu. Office may store it as U+F06D."""
    if not is_symbol_font(font):
        return text
    from mammoth.docx.dingbats import dingbats  # type: ignore[import-untyped]

    name = _SYMBOL_FONTS[font.lower()]
    codes = (dingbats.get((name, ord(c) - 0xF000 * (c >= "\uf000")), ord(c)) for c in text)
    return "".join(map(chr, codes)).translate(_USUAL_SIGNS)


def private_as_drawn(text: str, font: str) -> str:
    """For a font that draws only the private characters of a text."""
    return _PRIVATE.sub(lambda found: as_drawn(found[0], font), text)


def tick(bullet: str, font: str) -> str:
    """What to put before a list item, if its bullet is a tick or a box."""
    sign = as_drawn(bullet, font).translate(_USUAL_SIGNS)
    return f"{sign} " if sign in _TICKS else ""


def comment(text: str, author: str = "", subject: str = "") -> str:
    by = f" by {author}" if author else ""
    on = f' on "{subject}"' if subject else ""
    return f" (Comment{by}{on}: {' '.join(text.split())})"


def margins(label: str, texts: Iterable[str]) -> list[str]:
    """A paragraph for each page header or footer that says more than the page's number."""
    distinct = dict.fromkeys(" ".join(text.split()) for text in texts)
    said = (text for text in distinct if len(text) > 20 or not _ONLY_PAGE_NUMBER.fullmatch(text))
    return [f"<p>{label}: {to_html(text)}</p>" for text in said]


def to_html(text: str) -> str:
    text = html.escape(text, quote=False)
    if text.isascii():
        return text
    text = _BEFORE_DIGIT.sub(" ", _JOINT.sub("", text))
    return known_characters(text.translate(_HTML))


def known_characters(text: str) -> str:
    """The writer of Markdown would drop private characters, as those of icon fonts."""
    text, count = _PRIVATE.subn("\ufffd", text)
    if count:
        send(note="symbols")
    return text
