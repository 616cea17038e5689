"""Public values as JSON data, with camelCase names."""

from collections.abc import Mapping
from datetime import date
from enum import Enum
from typing import Any

import attrs

from websearch._errors import WebError


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def to_json(value: object) -> Any:
    """Turn any public value or error into JSON data with camelCase names."""
    if isinstance(value, str):
        return str.__str__(value)  # a `Message` or an `ErrorCode` as plain text
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, WebError):
        return to_json({"code": value.code, "message": value.message, "provider": value.provider})
    if attrs.has(type(value)):
        fields = attrs.fields(type(value))  # type: ignore[arg-type]
        shown = (f for f in fields if f.metadata.get("json", True))
        return {camel_case(f.alias): to_json(getattr(value, f.name)) for f in shown}
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [to_json(item) for item in value]
    if isinstance(value, Enum):
        return to_json(value.value)
    return value.isoformat() if isinstance(value, date) else str(value)
