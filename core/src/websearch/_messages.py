"""Text for people that a program can also recognise, and translate."""

import functools
from collections.abc import Iterable
from typing import Any, Self


class Message(str):
    """A string with an `id` and `values`, so that programs can recognise and translate it.

    `Message("acme.full", "{name} is full.", "Wait a day.", name="The queue")` is the text `The
    queue is full. Wait a day.` A value may itself be a message. If that value ends the cause, its
    remedy is kept.
    """

    id: str
    values: dict[str, str]
    cause: str
    remedy: str
    _templates: tuple[str, str]

    def __new__(cls, id: str, cause: str, remedy: str = "", /, **values: object) -> Self:
        # A value that the text does not show has not been checked for keys, so it is dropped.
        shown = {
            name: value if isinstance(value, Message) else str(value)
            for name, value in values.items()
            if f"{{{name}}}" in cause + remedy
        }
        said, advice = cause.format_map(shown), remedy.format_map(shown).strip()
        ends = (v.remedy for v in shown.values() if isinstance(v, Message) and said.endswith(v))
        inherited = next(ends, "")
        self = super().__new__(cls, f"{said} {advice}" if advice else said)
        self.id, self.values, self._templates = id, shown, (cause, remedy)
        self.cause = said.removesuffix(inherited).rstrip()
        self.remedy = f"{inherited} {advice}".strip()
        return self

    def __str__(self) -> str:
        return self  # so that `str(ValueError(message))` keeps the id

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return (self.id, *self._templates), self.values

    def includes(self, id: str) -> bool:
        """Whether this message, or one within it, has that id."""
        inner = (value for value in self.values.values() if isinstance(value, Message))
        return self.id == id or any(each.includes(id) for each in inner)


def with_remedy(text: str, remedy: str) -> Message:
    return Message("advised", "{text}", "{remedy}", text=text, remedy=remedy)


def joined(texts: Iterable[str]) -> str:
    """Each distinct text once."""
    return functools.reduce(
        lambda first, second: Message("joined", "{first} {second}", first=first, second=second),
        dict.fromkeys(texts) or [""],
    )


def if_changed(text: str, cleaned: str) -> str:
    """A message keeps its id and values only if cleaning found nothing to hide or cut."""
    return text if cleaned == text else cleaned
