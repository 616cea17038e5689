"""Any part of an API description as nested list items, with its references followed.

Some keys are known, and are written more briefly. Every other key is written as it is, so that
nothing is lost.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from attrs import define, field

from websearch_http._files.data import to_json
from websearch_http._files.writing import code, link, under_heading

# Under these keys stand the author's own names, which may well be `type` or `description`.
_NAMED = {
    *("$defs", "callbacks", "definitions", "dependentSchemas", "encoding", "examples", "headers"),
    *("links", "mapping", "patternProperties", "responses", "scopes", "variables"),
}
# Under these stands data, in which no key means anything to us.
_DATA = {"const", "default", "enum", "example", "examples", "security", "value", "xml"}
_LABELS = {
    "allOf": "All of",
    "anyOf": "Any of",
    "oneOf": "One of",
    "parameters": "Parameters",
    "requestBody": "Request body",
    "responses": "Responses",
}
_PLAIN = re.compile(r"\w[\w ./:+,@'-]*+(?<! )")
_FACT_CHARS = 100
# A part as small as this is written out again each time that a section uses it.
_SMALL_CHARS = 300
# About four schemas, one inside the other.
_MAX_DEPTH_TO_FOLLOW = 10
MISSING: Any = object()


@define
class Item:
    """Written as `- label (facts): texts`, with its children below."""

    label: str = ""
    facts: list[str] = field(factory=list)
    texts: list[str] = field(factory=list)
    children: list["Item"] = field(factory=list)

    def lines(self, indent: str = "") -> Iterator[str]:
        facts = "; ".join(self.facts)
        facts = f"({facts})" if facts and (self.label or self.texts) else facts
        head = f"{self.label} {facts}".strip()
        text = "\n".join(under_heading(each, 6) for each in self.texts).split("\n")
        if head and text[0].startswith(("#", "```", "~~~", "|", "- ", "* ", ">")):
            text.insert(0, "")
        yield f"{indent}- {head}{': ' if head and any(text) else ''}{text[0]}".rstrip()
        yield from (f"{indent}  {line}".rstrip() for line in text[1:])
        for child in self.children:
            yield from child.lines(indent + "  ")


class Items:
    """`anchors` has the name of the section for each reference that has one."""

    def __init__(self, root: Mapping[str, Any], anchors: Mapping[tuple[str, ...], str]) -> None:
        self.unresolved: dict[str, None] = {}
        self._root, self._anchors = root, anchors
        self._summaries: dict[int, tuple[int, bool, list[str]]] = {}
        self._room = 0
        self._followed: set[int] = set()

    def begin(self, room: int) -> None:
        """From here on, references are followed up to about that many characters."""
        self._room, self._followed = room, set()

    def at(self, reference: object) -> Any:
        """What `#/components/schemas/Pet` names, or MISSING. Other files are never fetched."""
        if not isinstance(reference, str) or not reference.startswith("#/"):
            return MISSING
        node: Any = self._root
        for key in keys_of(reference):
            if isinstance(node, list) and key.isdecimal() and len(key) < 10:
                node = node[int(key)] if int(key) < len(node) else MISSING
            else:
                node = node.get(key, MISSING) if isinstance(node, dict) else MISSING
        return node

    def item(self, label: str, node: Any, depth: int = 0) -> Item:
        item = Item(label)
        if isinstance(node, dict):
            self._describe(item, node, depth)
        elif isinstance(node, list) and node:
            item.children = [self.item("", each, depth + 1) for each in node]
        else:
            item.texts.append(_shown(node))
        if not (item.facts or item.texts or item.children or item.label != label):
            item.facts.append("`{}`")
        return item

    def _describe(self, item: Item, node: Mapping[str, Any], depth: int) -> None:
        rest = dict(node)

        def take(key: str, kind: type) -> Any:
            return rest.pop(key) if isinstance(rest.get(key), kind) else None

        if not item.label and "in" in rest and (name := take("name", str)) is not None:
            item.label = _name(name)
        if (place := take("in", str)) is not None:
            item.facts.append(f"in {_shown(place)}")
        if (is_required := take("required", bool)) is not None:
            item.facts.append("required" if is_required else "optional")
        item.texts += filter(None, [take("summary", str), take("description", str)])
        reference, schema, each = take("$ref", str), take("schema", dict), take("items", dict)
        properties = take("properties", dict) if rest.get("properties") else {}
        content = take("content", dict) if rest.get("content") else {}
        if (kind := take("type", str)) is not None and (kind != "array" or each is None):
            item.facts.append(_shown(kind))
        required = take("required", list) or []
        item.facts += _required_fields(required)
        names = {name for name in required if isinstance(name, str)}
        for name, value in (properties or {}).items():
            item.children.append(child := self.item(_name(name), value, depth + 1))
            child.facts[:0] = ["required"] if name in names else []
        if reference is not None:
            self._follow(item, reference, depth)
        self._add_content(item, content or {}, depth)
        if schema is not None:
            self._describe(item, schema, depth + 1)
        for key, value in rest.items():
            self._add_other(item, key, value, depth)
        if each is not None:
            inner = self.item("", each, depth + 1)
            facts = "; ".join(inner.facts) or "items"
            item.facts.append(f"array of ({facts})" if inner.facts[1:] else f"array of {facts}")
            item.texts += [f"Each item: {text}" for text in inner.texts]
            item.children += inner.children

    def _add_content(self, item: Item, content: Mapping[str, Any], depth: int) -> None:
        """Media types that have the same body are named together."""
        groups: dict[str, list[str]] = {}
        for media_type, body in content.items():
            groups.setdefault(to_json(body) if len(content) > 1 else "", []).append(media_type)
        for types in groups.values():
            label, body = ", ".join(map(_shown, types)), content[types[0]]
            if len(groups) == 1 and isinstance(body, dict):
                item.facts.append(label)
                self._describe(item, body, depth + 1)
            else:
                item.children.append(self.item(label, body, depth + 1))

    def _add_other(self, item: Item, key: str, value: Any, depth: int) -> None:
        label = _LABELS.get(key) or _shown(key)
        is_data = key in _DATA or key.startswith("x-")
        if key in _NAMED and isinstance(value, dict) and value:
            children = [self.item(_name(name), each, depth + 1) for name, each in value.items()]
            item.children.append(Item(f"{label}:", children=children))
        elif not is_data and _holds_mappings(value):
            child = self.item(label, value, depth + 1)
            child.label += "" if child.facts or child.texts else ":"
            item.children.append(child)
        elif len(shown := code(to_json(value)) if is_data else _shown(value)) <= _FACT_CHARS:
            item.facts.append(f"{label}: {shown}")
        else:
            item.children.append(Item(label, texts=[shown]))

    def _follow(self, item: Item, reference: str, depth: int) -> None:
        if (target := self.at(reference)) is MISSING:
            self.unresolved[reference] = None
            item.facts.append(f"see {_name(reference)}, which was not read")
            return
        keys = keys_of(reference)
        anchor = self._anchors.get(keys)
        to_section = link(keys[-1], f"#{anchor}" if anchor else reference)
        if not isinstance(target, dict):
            item.facts.append(to_section)
            return
        if id(target) not in self._summaries:
            self._summaries[id(target)] = _summary(target)
        size, is_simple, in_short = self._summaries[id(target)]
        is_repeat = id(target) in self._followed and not is_simple
        if size > self._room or depth > _MAX_DEPTH_TO_FOLLOW or is_repeat or "examples" in keys[:2]:
            item.facts += [to_section] if is_repeat else [to_section, *in_short]
            return
        self._room -= size
        self._followed.add(id(target))
        # A schema's name says what it is. A shared parameter's or response's does not.
        item.facts += [to_section] if {"schemas", "definitions"} & set(keys[:2]) else []
        self._describe(item, target, depth + 1)


def keys_of(pointer: str) -> tuple[str, ...]:
    keys = unquote(pointer).split("/")[1:]
    return tuple(key.replace("~1", "/").replace("~0", "~") for key in keys)


def _summary(target: Mapping[str, Any]) -> tuple[int, bool, list[str]]:
    """Its size, whether it is cheap to repeat, and what to say of it where there is no room."""
    text, required = to_json(target), target.get("required")
    facts = _required_fields(required) if isinstance(required, list) else []
    is_simple = len(text) <= _SMALL_CHARS and '"$ref"' not in text
    return len(text), is_simple, [each for each in facts if len(each) <= _SMALL_CHARS]


def _holds_mappings(value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(each, dict) and each for each in values)


def _required_fields(names: Any) -> list[str]:
    return [f"required fields: {', '.join(map(_shown, names))}"] if names else []


def _name(name: str) -> str:
    return code(name if name.isprintable() and name else to_json(name))


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) else _name(value)
    return to_json(value) if isinstance(value, bool) else code(to_json(value))
