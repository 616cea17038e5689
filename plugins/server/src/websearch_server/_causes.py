"""The cause of a failure as the log may show it: without what the caller asked for."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from websearch import Message

_LEFT_OUT = "[...]"
_SEVERAL_LEFT_OUT = re.compile(r"\[\.\.\.\](?: \[\.\.\.\])+")
# Names of a message's values.
_OURS = {"id", "status", "count", "day"}
_ADDRESSES = {"host", "address", "target", "url"}
_QUOTATION_OR_WORD = re.compile(r"""(["']).*\1\S*|\S+""")
# No address has this shape, and neither has percent-encoded or escaped text.
_PLAIN_WORD = re.compile(r"\(?([A-Za-z][A-Za-z_']*|\d{1,3})[).,:;]*")
_WORD = re.compile(r"[a-z]+|\d+")


class Redactor:
    """A message's own wording is fixed, but a value in it may repeat any part of what was `sent`.

    So of a value, such as a provider's words, only plain words that were not sent are kept.
    """

    def __init__(self, sent: Iterable[str]) -> None:
        self._words = set(_WORD.findall(unquote(" ".join(sent)).lower())) - {"http", "https"}
        self._text = " ".join(self._words)

    def cause(self, message: Message) -> str:
        cause = message.cause
        for name, value in sorted(_values(message), key=lambda pair: -len(pair[1])):
            if value and name not in _OURS:
                safe = _QUOTATION_OR_WORD.sub(self._shown, value)
                cause = cause.replace(value, _LEFT_OUT if name in _ADDRESSES else safe)
        return _SEVERAL_LEFT_OUT.sub(_LEFT_OUT, cause)

    def _shown(self, found: re.Match[str]) -> str:
        text = found[0]
        if _PLAIN_WORD.fullmatch(text) and not any(
            map(self._was_sent, _WORD.findall(text.lower()))
        ):
            return text
        return _LEFT_OUT

    def _was_sent(self, word: str) -> bool:
        """Also as a part of a longer word, since an echo may be cut short."""
        return word in self._words or (len(word) > 3 and word in self._text)


def _values(message: Message) -> Iterator[tuple[str, str]]:
    """Without the quotation marks that stand around all of a provider's words."""
    for name, value in message.values.items():
        yield from (
            _values(value) if isinstance(value, Message) else [(name, value.strip().strip('"'))]
        )
