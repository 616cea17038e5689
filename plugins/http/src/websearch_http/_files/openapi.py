"""An OpenAPI description as Markdown: a section for each operation, then one for each component."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from websearch import FetchResult, Message
from websearch_http._files.data import LimitError, to_json
from websearch_http._files.openapi_items import MISSING, Item, Items, keys_of
from websearch_http._files.writing import MAX_CHARS, Document, under_heading

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_WEBHOOKS = ("webhooks", "x-webhooks")
_SWAGGER_COMPONENTS = ("definitions", "parameters", "responses", "securityDefinitions")
# References multiply, so what they add is bounded: by the file's size, and for each operation.
_GROWTH, _MAX_ADDED_CHARS = 20, 4_000_000
_REQUEST_CHARS, _RESPONSE_CHARS = 30_000, 10_000
_MAX_NAMED = 3
_NO_PART = Message("file.no-part", "The description has no such part, so this is all of it.")
_TOO_LONG = Message(
    "file.cut",
    "Only the first {count} characters were written out.",
    "For a later part, add its JSON pointer to the address, such as #/components/schemas/Pet.",
    count=f"{MAX_CHARS:,}",
)

_Node = dict[str, Any]


class _Operation(NamedTuple):
    """`keys` lead to it in the file. `node` also has what it inherits."""

    keys: tuple[str, ...]
    tag: str
    title: str
    name: str
    node: Any


def is_description(data: Any) -> bool:
    if not isinstance(data, dict) or not any(_dict(data.get(key)) for key in ("info", "paths")):
        return False
    return bool(re.match(r"[23]\b", str(data.get("openapi") or data.get("swagger"))))


def description_page(root: _Node, url: str, fragment: str, size: int) -> FetchResult:
    """`size` is the file's. A `fragment` such as `/pet/addPet` or `/info` gives only that part."""
    writer, warnings = _Writer(root, size), []
    is_part = bool(fragment.strip("/")) and fragment.startswith("/")
    truncated = False
    try:
        if not (is_part and writer.write_part(f"#{fragment}")):
            warnings += [_NO_PART] if is_part else []
            is_part = False
            writer.write_all()
    except LimitError:
        warnings.append(_TOO_LONG)
        truncated = True
    if unresolved := list(writer.items.unresolved):
        named = ", ".join(each[:100] for each in unresolved[:_MAX_NAMED])
        if more := len(unresolved[_MAX_NAMED:]):
            named = Message("http.and-more", "{shown} and {count} more", shown=named, count=more)
        cause = "References to other files, or to nothing, were not followed: {names}."
        warnings.append(Message("file.unresolved", cause, names=named))
    return FetchResult(
        url=f"{url}#{fragment}" if is_part else url,
        truncated=truncated,
        content=writer.document.text(),
        title=writer.title,
        anchors=writer.document.anchors,
        warnings=warnings,
        cacheable=True,
    )


class _Writer:
    def __init__(self, root: _Node, size: int) -> None:
        self._root, self._names = root, Counter[str]()
        # Each key is taken from here as it is given a place. What is left goes at the top.
        self._rest = dict(root)
        self._components = dict(self._take_components())
        self._anchors = {
            (*path, name): self._unique(f"{path[-1]}/{name}")
            for path, group in self._components.items()
            for name in group
        }
        self.document, self.items = Document(), Items(root, self._anchors)
        self._operations = list(self._take_operations(_GROWTH * size))
        self._share = min(_GROWTH * size, _MAX_ADDED_CHARS) // (len(self._operations) or 1)
        self._info = dict(self._take("info"))
        self.title = _take_text(self._info, "title") or "API description"

    def write_all(self) -> None:
        by_tag: dict[str, list[_Operation]] = {}
        tags = self._take_tags()
        for operation in self._operations:
            by_tag.setdefault(operation.tag, []).append(operation)
        self.document.heading(1, self.title)
        top = self.items.item("", self._info) if self._info else Item()
        rest = self.items.item("", self._rest)
        self._write(
            Item("", top.facts + rest.facts, top.texts + rest.texts, top.children + rest.children),
            1,
        )
        for tag in dict.fromkeys([*tags, *by_tag]):
            self.document.heading(2, tag, self._unique(f"tag/{tag}"))
            if tags.get(tag):
                self.items.begin(0)
                self._write(self.items.item("", tags[tag]), 2)
            for operation in by_tag.get(tag, ()):
                self._write_operation(operation)
        self.items.begin(0)
        for path, group in self._components.items():
            self.document.heading(2, f"Shared {path[-1]}", self._unique(path[-1]))
            for name, node in group.items():
                self.document.heading(3, name, self._anchors[*path, name])
                self._write(self.items.item("", node), 3)

    def write_part(self, pointer: str) -> bool:
        """By a JSON pointer, or by Swagger UI's `#/tag` or `#/tag/operationId`."""
        keys, node = keys_of(pointer.rstrip("/")), self.items.at(pointer.rstrip("/"))
        route = "/".join(keys).removeprefix("operations/")
        chosen = [
            each
            for each in self._operations
            if each.keys[: len(keys)] == keys
            or (node is MISSING and route in (each.tag, f"{each.tag}/{each.name}"))
        ]
        self._share = _MAX_ADDED_CHARS // (len(chosen) or 1)
        for operation in chosen:
            self._write_operation(operation)
        if not chosen and node is not MISSING:
            self.document.heading(3, keys[-1])
            self.items.begin(_REQUEST_CHARS)
            self._write(self.items.item("", node), 3)
        return bool(chosen) or node is not MISSING

    def _write_operation(self, operation: _Operation) -> None:
        as_redoc = f"operation/{operation.name}"
        tag = operation.tag.replace(" ", "-")
        self.document.heading(3, operation.title, operation.name, as_redoc, f"tag/{tag}/{as_redoc}")
        node, responses = operation.node, {}
        if isinstance(node, dict) and "responses" in node:
            responses = {"responses": (node := dict(node)).pop("responses")}
        self.items.begin(min(self._share, _REQUEST_CHARS))
        self._write(self.items.item("", node) if node != {} else Item(), 3)
        self.items.begin(min(self._share, _RESPONSE_CHARS))
        self._write(self.items.item("", responses) if responses else Item(), 3)

    def _write(self, item: Item, level: int) -> None:
        for text in item.texts:
            self.document.add(under_heading(text, level))
        if head := "; ".join(filter(None, [item.label, *item.facts])):
            self.document.add(f"({head})")
        lines = (line for child in item.children for line in child.lines())
        self.document.add(next(lines, ""))
        for line in lines:
            self.document.add(f"\n{line}", gap="")

    def _take(self, key: str) -> _Node:
        return self._rest.pop(key) if _dict(self._rest.get(key)) else {}

    def _take_components(self) -> Iterator[tuple[tuple[str, ...], _Node]]:
        for kind in _SWAGGER_COMPONENTS:
            if group := self._take(kind):
                yield (kind,), group
        for kind, group in self._take("components").items():
            if _dict(group):
                yield ("components", kind), group
            else:
                self._rest[f"components.{kind}"] = group

    def _take_tags(self) -> dict[str, _Node]:
        listed = self._rest.get("tags")
        tags = [dict(_dict(each)) for each in listed] if isinstance(listed, list) else []
        by_name = {_take_text(tag, "name"): tag for tag in tags}
        if not tags or "" in by_name or len(by_name) < len(tags):
            return {}
        del self._rest["tags"]
        return by_name

    def _take_operations(self, room: int) -> Iterator[_Operation]:
        for group in ("paths", *_WEBHOOKS):
            for path, given in self._take(group).items():
                shared = dict(_dict(given))
                if target := _dict(self.items.at(shared.get("$ref"))):
                    if (room := room - len(to_json(target))) < 0:
                        why = "its references make it over {count} times as large"
                        raise LimitError(Message("file.references", why, count=_GROWTH))
                    del shared["$ref"]
                    shared = target | shared
                own = {key: shared.pop(key) for key in list(shared) if key in _METHODS}
                tag = "Operations" if group == "paths" else "Webhooks"
                if not own:
                    yield _Operation((group, path), tag, path, self._unique(path), given)
                for method, node in own.items():
                    yield self._operation((group, path, method), tag, node, shared)

    def _operation(self, keys: tuple[str, ...], tag: str, given: Any, shared: _Node) -> _Operation:
        node = dict(given) if isinstance(given, dict) else {"value": given}
        tags, shared = node.get("tags"), dict(shared)
        if isinstance(tags, list) and tags and isinstance(tags[0], str):
            tag = tags[0]
            node = node if tags[1:] else {key: node[key] for key in node if key != "tags"}
        own, inherited = node.get("parameters", []), shared.get("parameters")
        if isinstance(own, list) and isinstance(inherited, list):
            replaced = set(map(self._identity, own))
            kept = [p for p in shared.pop("parameters") if self._identity(p) not in replaced]
            node["parameters"] = [*kept, *own]
        if "security" in self._root and keys[0] == "paths":
            node.setdefault("security", self._root["security"])
        node |= {"Of the path": shared} if shared else {}
        if "parameters" in node:  # first, as they are the first to be given room
            node = {"parameters": node["parameters"]} | node
        title = f"{keys[2].upper()} {keys[1]}"
        name = node.get("operationId")
        name = self._unique(
            name if isinstance(name, str) else keys[2] + re.sub(r"\W", "_", keys[1])
        )
        summary = _take_text(node, "summary")
        return _Operation(keys, tag, f"{title}: {summary}" if summary else title, name, node)

    def _identity(self, parameter: Any) -> str:
        node = _dict(self.items.at(_dict(parameter).get("$ref"))) or _dict(parameter)
        name, place = node.get("name"), node.get("in")
        return (
            f"{place} {name}"
            if isinstance(name, str) and isinstance(place, str)
            else str(id(parameter))
        )

    def _unique(self, wanted: str) -> str:
        name = re.sub(r"[^\w./-]+", "-", wanted[:200]).strip("/-") or "section"
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}-{self._names[name]}"


def _dict(node: Any) -> _Node:
    return node if isinstance(node, dict) else {}


def _take_text(node: _Node, key: str) -> str:
    """One that is short enough for a heading."""
    text = node.get(key)
    return node.pop(key) if isinstance(text, str) and len(text) <= 200 else ""
