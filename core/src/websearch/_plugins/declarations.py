"""Reading and checking all that a plugin's object declares, once, when the plugin loads."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs
from attrs import frozen

from websearch._protocols import (
    SAFETY_ATTRIBUTES,
    Metadata,
    MiddlewareAttributes,
    ProviderAttributes,
)
from websearch._settings.schema import CORE_TABLES
from websearch._settings.tables import loose_name
from websearch._text import one_line, shortened

Role = Literal["search", "fetch", "rankers", "converters", "middleware"]
# All of these have their settings in [providers.ID].
PROVIDER_ROLES: tuple[Role, ...] = ("search", "fetch", "rankers", "converters")
_METHODS = {"rankers": "score", "converters": "convert", "middleware": "wrap"}
_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_HTTPS = r"https://[^\s/\\@?#]+(?:[/?#]\S*)?"
_LINKS = {
    "configuration_url": (rf"{_HTTPS}|/(?![/\\])\S*|#\S+", "HTTPS, a /path or a #hash"),
    "pricing_url": (_HTTPS, "HTTPS"),
}
_CHECKS: dict[object, tuple[Callable[[Any], bool], str]] = {
    str: (lambda value: isinstance(value, str), "text"),
    bool: (lambda value: value in (True, False), "True or False"),
    int: (lambda value: type(value) is int and value >= 0, "a whole number"),
    type: (lambda value: isinstance(value, type) and attrs.has(value), "an attrs class"),
    Callable: (callable, "a method"),
}


@frozen(kw_only=True, eq=False, slots=False, repr=False)
class Component(ProviderAttributes, MiddlewareAttributes):
    """A plugin's object in one role, with what it declares. `mistakes` are by attribute."""

    id: str
    role: Role
    plugin: str
    instance: Any
    metadata: Metadata
    priority: int
    formats: tuple[str, ...]
    mistakes: dict[str, str]

    @property
    def table(self) -> str:
        return self.id if self.role == "middleware" else f"providers.{self.id}"

    @property
    def may_bill(self) -> bool:
        return self.metadata.billing not in ("free", "self-hosted")

    @property
    def can_render(self) -> bool:
        return self.role == "fetch" and self.renders and not self.local

    @property
    def safety_mistakes(self) -> list[str]:
        return [said for name, said in self.mistakes.items() if name in SAFETY_ATTRIBUTES]


def declare(instance: Any, role: Role, plugin: str) -> Component:
    """Raises TypeError or AttributeError if the object lacks what its protocol requires."""
    id_, method = getattr(instance, "id", None), _METHODS.get(role, role)
    if isinstance(instance, type):
        raise TypeError(f"a hook returned the class {instance.__name__}; return an instance of it")
    if not isinstance(id_, str) or not _ID.fullmatch(id_):
        name = type(instance).__name__
        raise TypeError(f"{name} needs an id of lower-case letters, digits, - or _")
    if not callable(getattr(instance, method, None)):
        raise TypeError(f"{id_} has no {method}() method")
    if role == "middleware" and id_ in (*CORE_TABLES, "providers"):
        raise TypeError(f"{id_} is the name of one of the core's tables")
    mistakes: dict[str, str] = {}
    about: dict[str, Any]
    if role == "middleware":
        about, declared = {}, _read(instance, MiddlewareAttributes, mistakes)
    else:
        about = _read(instance, Metadata, mistakes)
        declared = _read(instance, ProviderAttributes, mistakes)
    for name in ("default", "claims"):
        if about.get("billing") != "free" and declared.pop(name, False):
            mistakes[name] = f'The {name} of {id_} was dropped: it needs billing = "free".'
    about = {"label": id_} | {name: shortened(one_line(text), 500) for name, text in about.items()}
    return Component(
        **declared,
        id=id_,
        role=role,
        plugin=plugin,
        instance=instance,
        metadata=Metadata(**about),
        priority=int(instance.priority) if role == "middleware" else 0,
        formats=_checked(instance.formats, tuple[str, ...]) if role == "converters" else (),
        mistakes=mistakes,
    )


def _read(instance: Any, attributes: type, mistakes: dict[str, str]) -> dict[str, Any]:
    """The values that the object gives for the fields of that class."""
    fields, values = attrs.fields_dict(attributes), {}
    for name, field in fields.items():
        if (value := getattr(instance, name, None)) in (None, ""):
            continue
        try:
            checked = _checked(value, field.type)
            if name in _LINKS and not (
                re.fullmatch(_LINKS[name][0], value) and value.isprintable()
            ):
                raise TypeError(f"must be {_LINKS[name][1]}")
            values[name] = checked
        except TypeError as problem:
            mistakes[name] = f"The {name} of {instance.id} was dropped: it {problem}."
    for written, meant in _near_misses(instance, fields):
        mistakes[meant] = f"{instance.id} has {written}, which is not read. Did you mean {meant}?"
    return values


def _checked(value: Any, annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        annotation = get_args(annotation)[0]
    kind, members = get_origin(annotation) or annotation, get_args(annotation)
    if kind is tuple:
        items = value if isinstance(value, Collection) and not isinstance(value, str) else [value]
        return tuple(_checked(item, members[0]) for item in items)
    fits, expected = _CHECKS.get(kind) or (members.__contains__, f"one of {', '.join(members)}")
    if not fits(value):
        raise TypeError(f"must be {expected}")
    return value


def _near_misses(instance: object, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """The object's own names that are a letter or two away from one that it lacks."""
    absent = {loose_name(name): name for name in names if not getattr(instance, name, None)}
    known = {*attrs.fields_dict(Component), *attrs.fields_dict(Metadata)}
    for written in dir(instance):
        if not written.startswith("_") and written not in known:
            loose = loose_name(written)
            swapped = [each for each in absent if sorted(each) == sorted(loose)]
            for close in swapped or difflib.get_close_matches(loose, absent, n=1, cutoff=0.85):
                yield written, absent[close]
