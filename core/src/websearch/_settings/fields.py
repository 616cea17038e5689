"""One attrs declaration of settings, read for validation, variables, the CLI and forms."""

import enum
import functools
import types
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs
from attrs import frozen

SettingType = Literal["string", "integer", "number", "boolean", "choice", "list", "table"]
_KEY = "websearch"
_SCALARS: dict[object, SettingType] = {bool: "boolean", int: "integer", float: "number"}


def setting(
    default: Any = attrs.NOTHING,
    *,
    description: str = "",
    env: str | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
    secret: bool = False,
    converter: Any = None,
    empty: Any = None,
) -> Any:
    """Declare a field of a settings class.

    Without a default, the provider is unavailable until the setting is given. A `secret` is never
    shown. A `converter` replaces the conversion by type, raises `ValueError("must be ...")` for a
    bad value, and must accept its own result. An empty string counts as unset, unless `empty` is
    the value that it stands for.
    """
    if isinstance(default, dict | list):
        default = attrs.Factory(default.copy)
    details = {"description": description, "env": env, "minimum": minimum, "maximum": maximum}
    metadata = {_KEY: {**details, "secret": secret, "empty": empty}, "json": not secret}
    return attrs.field(default=default, repr=not secret, converter=converter, metadata=metadata)


@frozen(kw_only=True)
class Setting:
    """A setting, described for a form or a table. A secret's `value` is always None."""

    name: str
    type: SettingType
    value_type: SettingType | None = None  # the type of a table's values
    description: str = ""
    default: Any = None
    required: bool = False
    choices: tuple[Any, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    env: str | None = None
    secret: bool = False
    value: Any = None
    source: Literal["config", "environment", "default"] = "default"


@frozen(eq=False, repr=False)
class Field:
    """A `Setting` with what it takes to read a value for it."""

    setting: Setting
    annotation: Any
    alias: str
    converter: Any
    empty: Any = None


@functools.cache
def fields_of(cls: type) -> dict[str, Field]:
    hints = get_type_hints(cls)
    return {
        attribute.name: _field(attribute, hints.get(attribute.name, attribute.type or str))
        for attribute in attrs.fields(cls)
        if attribute.init
    }


def _field(attribute: "attrs.Attribute[Any]", annotation: Any) -> Field:
    default = attribute.default
    if isinstance(default, attrs.Factory):  # type: ignore[arg-type]
        default = None if default.takes_self else default.factory()  # type: ignore[union-attr]
    details = dict(attribute.metadata.get(_KEY, {}))
    details["secret"] = details.get("secret") or attribute.name == "api_key"
    empty = details.pop("empty", None)
    annotation = _without_none(annotation)
    described = Setting(
        name=attribute.name,
        type=_setting_type(annotation),
        value_type=_value_type(annotation),
        default=None if default is attrs.NOTHING or details["secret"] else default,
        required=default is attrs.NOTHING,
        choices=_choices(annotation),
        **details,
    )
    alias = attribute.alias or attribute.name
    return Field(described, annotation, alias, attribute.converter, empty)


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, types.UnionType):
        members = [member for member in get_args(annotation) if member is not type(None)]
        if len(members) == 1:
            return members[0]
    return annotation


def _choices(annotation: Any) -> tuple[Any, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    if isinstance(annotation, enum.EnumType):
        return tuple(member.value for member in annotation)  # type: ignore[var-annotated]
    return ()


def _value_type(annotation: Any) -> SettingType | None:
    is_table = get_origin(annotation) in (dict, Mapping)
    of_numbers = is_table and get_args(annotation) in ((str, int), (str, float))
    return _SCALARS[get_args(annotation)[1]] if of_numbers else None


def _setting_type(annotation: Any) -> SettingType:
    origin = get_origin(annotation) or annotation
    if _choices(annotation):
        return "choice"
    if origin in (list, tuple, set, frozenset, Sequence):
        return "list"
    if origin in (dict, Mapping) or attrs.has(origin):
        return "table"
    return _SCALARS.get(origin, "string")
