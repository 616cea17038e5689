"""Parsing JSON and YAML within limits, with no key lost and every value as it is written."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from websearch import Message

MAX_DEPTH = 100
# A format must show this early, after any comments and declarations.
HEAD_CHARS = 10_000
# With its aliases written out, YAML may be this many times as large, or else this size.
_MAX_GROWTH, _FREE_CHARS = 10, 500_000
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")
# YAML 1.2's words. In 1.1, which PyYAML follows, the country code NO would be false.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class LimitError(ValueError):
    """The message ends the sentence "The file is given as plain text, since ..."."""


class Number(str):
    """As it is written, so that version 1.10 does not become 1.1."""


def too_deep() -> LimitError:
    return LimitError(
        Message("file.deep", "it is nested more than {count} levels deep", count=MAX_DEPTH)
    )


def check_json(text: str) -> None:
    """Raises ValueError unless it is JSON. Nothing is built."""
    _check_depth(text)
    json.loads(text, object_pairs_hook=len, parse_int=len, parse_float=len)


def from_json(text: str) -> Any:
    _check_depth(text)
    return json.loads(text, object_pairs_hook=_mapping, parse_int=Number, parse_float=Number)


def _check_depth(text: str) -> None:
    steps = _JSON_STRING.sub(b"", text.encode(errors="replace")).translate(_STEPS, _NOT_BRACKETS)
    if max(accumulate(array("b", steps)), default=0) > MAX_DEPTH:
        raise too_deep()


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) == len(pairs):
        return mapping
    mapping, seen = {}, Counter[str]()
    for key, value in pairs:
        seen[key] += 1
        mapping[key if seen[key] == 1 else f"{key} (duplicate key {seen[key]})"] = value
    return mapping


def from_yaml(text: str) -> Any:
    import yaml

    try:
        events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        documents = _Yaml(events, max(_MAX_GROWTH * len(text), _FREE_CHARS)).documents()
    except yaml.YAMLError as error:
        raise ValueError(
            " ".join(str(error).replace('in "<unicode string>",', "at").split())
        ) from None
    if len(documents) != 1:
        raise ValueError("it holds several YAML documents")
    return documents[0]


class _Yaml:
    """Builds from the parser's events, since PyYAML's loaders limit neither depth nor aliases."""

    def __init__(self, events: Iterable[Any], max_size: int) -> None:
        self._events, self._max_size = iter(events), max_size
        # Each anchor's value, its size and its depth.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = self._deepest = 0

    def documents(self) -> list[Any]:
        starts = (each for each in self._events if type(each).__name__ == "DocumentStartEvent")
        return [value for _ in starts for value in self._values(0) if value is not None]

    def _values(self, depth: int) -> Iterator[Any]:
        """Up to the end of the collection or the document."""
        for event in self._events:
            kind = type(event).__name__
            if kind.endswith("EndEvent"):
                return
            if kind == "AliasEvent":
                if event.anchor not in self._anchors:
                    raise ValueError(f"its alias *{event.anchor} is unknown or holds itself")
                value, size, levels = self._anchors[event.anchor]
                self._count(size, depth + levels)
                yield value
                continue
            size, outer, self._deepest = self._size, self._deepest, depth
            value = self._value(event, kind, depth)
            if event.anchor:
                self._anchors[event.anchor] = value, self._size - size, self._deepest - depth
            self._deepest = max(outer, self._deepest)
            yield value

    def _value(self, event: Any, kind: str, depth: int) -> Any:
        if kind == "ScalarEvent":
            self._count(len(event.value) + 1, depth)
            if event.tag and event.tag.startswith("!"):  # such as `!include pets.yaml`
                return f"{event.tag} {event.value}"
            if not event.implicit[0]:
                return event.value
            plain = Number(event.value) if _NUMBER.fullmatch(event.value) else event.value
            return _WORDS.get(plain.lower(), plain) if len(plain) <= len("false") else plain
        self._count(1, depth + 1)
        values = list(self._values(depth + 1))
        if kind == "SequenceStartEvent":
            return values
        merged: dict[str, Any] = {}
        pairs = []
        for key, value in zip(values[::2], values[1::2], strict=True):
            sources = value if key == "<<" and isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(each, dict) for each in sources):
                merged |= {name: v for each in reversed(sources) for name, v in each.items()}
            else:
                pairs.append((key if isinstance(key, str) else to_json(key), value))
        return merged | _mapping(pairs)

    def _count(self, size: int, depth: int) -> None:
        self._size, self._deepest = self._size + size, max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise too_deep()
        if self._size > self._max_size:
            why = "its aliases make it more than {count} times as large"
            raise LimitError(Message("file.aliases", why, count=_MAX_GROWTH))


def to_json(value: Any) -> str:
    """On one line."""
    if isinstance(value, dict):
        pairs = [f"{to_json(str(key))}: {to_json(each)}" for key, each in value.items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(to_json, value))}]"
    return value if isinstance(value, Number) else _encode(value)


_encode = json.JSONEncoder(ensure_ascii=False).encode
