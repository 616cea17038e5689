"""The identifiers and symbols of a question, which count only as written: `work_mem`, `->>`."""

import re
from collections.abc import Iterator

from attrs import field, frozen

from websearch._passages.markup import visible

_MAX_NAMES = 12
_SYMBOL = r"[-+*/<>=~!@#%^&|?:$\\]"
_TOKEN = re.compile(
    rf"""(?<![\w.-])(?P<word>(?:--?|[%$@.](?!\d))?\w++(?:(?:[.-]|::)\w++)*+(?:\+\+|\#)?)(?P<call>\(\))?
      | (?<![^\s`"'(\x80-\U0010ffff])(?P<symbol>{_SYMBOL}++)(?![^\s`"'),.\x80-\U0010ffff])""",
    re.VERBOSE | re.ASCII,
)
_IS_IDENTIFIER = re.compile(r"^[-%$@.]\D|_|::|\w\w\.\w|\w\.\w\w|\d\.\d|[a-z][A-Z]|[+#]$")
# Alone, these are punctuation unless the question says otherwise.
_PUNCTUATION = re.compile(r"[-/&|:+]|[?!]+")
_SAYS_SYMBOL = re.compile(r"(?i)[`\"']| (?:operator|symbol|sign|character|wildcard)")


@frozen
class Name:
    text: str
    _pattern: re.Pattern[str] = field(eq=False)

    @property
    def is_symbol(self) -> bool:
        return not any(map(str.isalnum, self.text))

    @property
    def member(self) -> str:
        """The last part of a dotted name. A number stays whole."""
        last = re.split(r"\.|::", self.text)[-1]
        return last if last[:1].isalpha() and self.text[0].isalpha() else self.text

    def removed_from(self, question: str) -> str:
        return self._pattern.sub(" ", question)

    def count(self, markdown: str) -> int:
        if not self.is_symbol:
            return len(self._pattern.findall(markdown.replace("\\_", "_")))
        if self.text[0] not in markdown:
            return 0
        seen = visible(markdown)
        if markdown.lstrip().startswith("|"):  # a table's row, in which a real bar is escaped
            seen = re.sub(r"(?<!\\)\|", " ", markdown)
            seen = visible(seen.replace("\\|", "|"))
        return len(self._pattern.findall(seen))


def names_in(question: str) -> list[Name]:
    return [_name(text) for text in list(dict.fromkeys(identifiers(question)))[:_MAX_NAMES]]


def identifiers(text: str) -> Iterator[str]:
    """The identifiers, flags, versions and symbols in a text, as they are written."""
    for found in _TOKEN.finditer(text):
        if word := found["word"]:
            if found["call"] or _IS_IDENTIFIER.search(word):
                yield re.sub(r"^v(?=\d)", "", word)
            continue
        symbol = found["symbol"]
        if found.end() == len(text) and found.start():
            symbol = symbol.removesuffix("?")
        is_meant = _SAYS_SYMBOL.match(text, found.end()) or symbol == text
        if symbol and (is_meant or not _PUNCTUATION.fullmatch(symbol)):
            yield symbol


def _name(text: str) -> Name:
    if not re.search(r"\w", text):
        return Name(text, _alone(text, _SYMBOL, _SYMBOL))
    if text[0].isdigit():  # `3.35` is in `v3.35.2`, and not in `1.3.35`
        return Name(text, _alone(text, r"[\d.]", r"\d"))
    edge = r"[\w-]" if text[0] == "-" else r"\w"
    is_one_letter = len(text) == 2  # `-x` is not `-X`
    return Name(text, _alone(text, edge, edge, re.NOFLAG if is_one_letter else re.IGNORECASE))


def _alone(text: str, before: str, after: str, flags: re.RegexFlag = re.NOFLAG) -> re.Pattern[str]:
    return re.compile(f"(?<!{before}){re.escape(text)}(?!{after})", flags | re.ASCII)
