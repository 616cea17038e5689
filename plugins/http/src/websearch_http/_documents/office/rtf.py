"""RTF. What anydoc would drop or misread is first written into the text."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..output import send
from . import marks
from .tree import Writer, read_tree

_SIGNS = {"emdash": "—", "endash": "–", "bullet": "•", "tab": " ", "~": " ", "_": "-", "-": ""}
_SIGNS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_SIGN = "|".join(rf"{name}(?![a-z]) ?" if name.isalpha() else name for name in _SIGNS)
_ESCAPE = rf"\\'(?P<byte>[0-9a-fA-F]{{2}})|\\(?P<sign>{_SIGN})|\\[\\{{}}]"
_CHARACTER = re.compile(rf"\\u(?P<unit>-?\d+) ?|\\uc(?P<count>\d+) ?|{_ESCAPE}|[^\r\n]")
_TOKEN = re.compile(
    rf"[{{}}]|[\r\n]+|(?P<text>(?:[^\\{{}}]+|\\uc?-?\d{{1,5}}(?!\d) ?|{_ESCAPE})+)|\\[\r\n]"
    r"|(?P<optional>\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
)
_PARAGRAPH_ENDS = ("\\par", "\\", "\\sect", "\\cell", "\\nestcell")
# By the number of a font's character set.
_CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_SHIFTS = {"super": marks.RAISED, "sub": marks.LOWERED, "up": marks.RAISED, "dn": marks.LOWERED}
_WINGDINGS_TICKS = frozenset("\uf0fb\uf0fc\uf0fd\uf0fe")
_ASIDE = re.compile("(header|footer|annotation|atnauthor)[lrf]?")
# The words that say what a group holds. An unknown one after "\*" holds nothing that is shown.
_PLACES = dict.fromkeys(("stylesheet", "info", "pict", "fldinst"), "unseen")
_PLACES |= {"fonttbl": "fonts", "listtext": "bullet", "pntext": "bullet"}
_PLACES |= {"footnote": "note", "shptxt": "note"}


class _Group(NamedTuple):
    """What holds until the closing brace. `aside` gathers text that is not part of the body."""

    place: str = "body"
    aside: list[str] | None = None
    font: int | None = None
    look: marks.Look = marks.Look()
    fallbacks: int = 1  # how many characters follow each Unicode one, for older programs


def read_rtf(data: bytes) -> Iterator[str]:
    source = data.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\0").decode("latin-1")
    if not source.endswith("}"):
        send(note="damaged end")
    rewriter = _Rewriter()
    document = read_tree("".join(rewriter.rewrite(source)).encode("latin-1"), "rtf")
    yield from marks.margins("Page header", map("".join, rewriter.asides["header"]))
    yield from Writer(document).write()
    yield from marks.margins("Page footer", map("".join, rewriter.asides["footer"]))


class _Rewriter:
    def __init__(self) -> None:
        self.asides: defaultdict[str, list[list[str]]] = defaultdict(list)
        self._group, self._default_font = _Group(), 0
        self._fonts: defaultdict[int | None, str] = defaultdict(str)
        self._code_page, self._code_pages = 1252, dict[int | None, int | None]()
        self._tick = ""  # for the next text

    def rewrite(self, source: str) -> Iterator[str]:
        outer: list[_Group] = []
        end = field = 0
        while token := _TOKEN.search(source, end):
            yield source[end : token.start()]
            piece, word, end = token[0], token["word"], token.end()
            if token["text"]:
                piece = self._text(piece)
            elif piece == "{":
                outer.append(self._group)
            elif piece == "}" and outer:
                self._group = outer.pop()
            elif word == "bin":  # raw bytes, which may look like anything
                end += max(int(token["number"] or 0), 0)
                piece = source[token.start() : end]
            elif word == "field":
                field = end
            elif word == "fldrslt" and field:
                piece, field = piece + self._field_result(source[field:end]), 0
            elif piece.rstrip() in _PARAGRAPH_ENDS:
                piece = self._end_paragraph(piece)
            elif word:
                self._enter(word, is_optional=bool(token["optional"]))
                self._set(word, int(token["number"] or marks.MIN_SHIFT))
            yield piece
        yield source[end:] + self._comments()

    def _enter(self, word: str, *, is_optional: bool) -> None:
        group = self._group
        if (found := _ASIDE.fullmatch(word)) and group.place != "unseen":
            self._group = group._replace(
                place="note", aside=(aside := list[str]()), look=marks.Look()
            )
            self.asides[found[1]].append(aside)
        elif place := _PLACES.get(word, "unseen" * is_optional):
            self._group = group._replace(place=place, look=group.look._replace(shift=""))

    def _set(self, word: str, number: int) -> None:
        group, look = self._group, self._group.look
        match word:
            case "ansicpg":
                self._code_page = number
            case "deff":
                self._default_font = number
            case "fcharset":
                self._code_pages[group.font] = _CODE_PAGES.get(number)
            case "f":
                self._group = group._replace(font=number)
            case "plain":
                self._group = group._replace(font=None, look=marks.Look())
            case "super" | "sub" | "up" | "dn" | "nosupersub":
                shift = _SHIFTS.get(word, "") * (number >= marks.MIN_SHIFT)
                self._group = group._replace(look=look._replace(shift=shift))
            case "v":
                self._group = group._replace(look=look._replace(is_hidden=number != 0))
            case "deleted" | "revised" if group.place != "unseen":
                send(note="changes")
                is_deleted = number != 0 if word == "deleted" else look.is_deleted
                self._group = group._replace(look=look._replace(is_deleted=is_deleted))

    def _text(self, source: str) -> str:
        group = self._group
        if group.place == "unseen":
            return source
        number = self._default_font if group.font is None else group.font
        font = self._fonts[number] if group.place != "fonts" else ""
        look = group.look._replace(font=font) if marks.is_symbol_font(font) else group.look
        is_plain = group.place in ("body", "note") and group.aside is None and not any(look)
        if is_plain and not self._tick and "\\uc" not in source:
            return source
        page = self._code_pages.get(number) or self._code_page
        text = self._decoded(source, "latin-1" if look.font else f"cp{page}")
        if group.place == "fonts":
            self._fonts[number] = text.strip("; ") or self._fonts[number]
        elif group.place == "bullet":
            sign = text.strip()  # LibreOffice does not name a bullet's font
            if tick := marks.tick(sign, look.font or "Wingdings" * (sign in _WINGDINGS_TICKS)):
                self._tick, source = tick, ""
        else:
            return self._said(look.spell(text), source if is_plain else "")
        return source

    def _said(self, text: str, source: str = "") -> str:
        """The RTF for a text. `source` says the same, if it is given."""
        tick, self._tick = (self._tick, "") if text else ("", self._tick)
        if self._group.aside is not None:
            self._group.aside.append(tick + text)
            tick = text = source = ""
        return _encoded(tick) + (source or f"{_encoded(text)}\\uc{self._group.fallbacks} ")

    def _decoded(self, source: str, encoding: str) -> str:
        units, waiting, skip = bytearray(), bytearray(), 0
        for found in _CHARACTER.finditer(source):
            if found["count"]:
                self._group = self._group._replace(fallbacks=int(found["count"]))
            elif skip and not found["unit"]:
                skip -= 1
            elif found["unit"] or found["sign"]:
                text = (
                    _SIGNS[found["sign"].strip()]
                    if found["sign"]
                    else chr(int(found["unit"]) % 65536)
                )
                units += (_from_bytes(waiting, encoding) + text).encode(
                    "utf-16-le", "surrogatepass"
                )
                waiting, skip = bytearray(), self._group.fallbacks if found["unit"] else 0
            else:
                waiting.append(int(found["byte"], 16) if found["byte"] else ord(found[0][-1]))
        return units.decode("utf-16-le", "replace") + _from_bytes(waiting, encoding)

    def _field_result(self, source: str) -> str:
        """Word stores an inserted symbol as a field with no result."""
        instruction = re.sub(r"[\r\n]", "", source).replace("\\\\", "\\")
        if marks.FORM_FIELD.search(instruction):
            send(note="fields")
        if self._group.place == "unseen" or not (symbol := marks.field_symbol(instruction)):
            return ""
        said = self._said(self._group.look.spell(symbol))
        self._group = self._group._replace(look=marks.Look(is_deleted=True))
        return said

    def _end_paragraph(self, source: str) -> str:
        self._tick = ""
        if self._group.aside is not None:
            self._group.aside.append(" ")
        elif self._group.look.is_deleted and "par" in source:
            return "{}"
        return self._comments() + source if self._group.place == "body" else source

    def _comments(self) -> str:
        """Those of the paragraph that ends, so that its sentences stay whole."""
        texts, authors = self.asides.pop("annotation", []), self.asides.pop("atnauthor", [])
        authors = authors if len(authors) == len(texts) else [[]] * len(texts)
        said = "".join(map(marks.comment, map("".join, texts), map("".join, authors)))
        return said and f"{{\\plain{_encoded(said)}}}"


def _from_bytes(data: bytearray, encoding: str) -> str:
    try:
        return data.decode(encoding, "replace")
    except LookupError:
        return data.decode("cp1252", "replace")


def _encoded(text: str) -> str:
    units = memoryview(text.encode("utf-16")).cast("h")[1:]
    return "{\\uc0" + "".join([f"\\u{unit}" for unit in units]) + "}" if text else ""
