"""Turning a value as a person typed it into the value that a setting declares."""

import functools
import math
import tomllib
from collections.abc import Mapping
from typing import Any

import cattrs
import httpx
from attrs import evolve

from websearch._messages import Message
from websearch._settings.fields import Field, Setting

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_EXPECTED = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "list": 'a list, such as ["a", "b"]',
    "table": "a table, such as {{ name = 1 }}",
}
_BOUNDS = {
    (False, False): ("value.type", ""),
    (True, False): ("value.low", ", at least {low}"),
    (False, True): ("value.high", ", at most {high}"),
    (True, True): ("value.range", " from {low} to {high}"),
}


def _text(value: object, _: type) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError
    return str(value).strip().encode().decode()


def _number(value: Any, kind: type) -> float:
    number = float(value)
    if isinstance(value, bool) or not math.isfinite(number) or (kind is int and number % 1):
        raise ValueError
    return number if number % 1 else int(number)


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False, forbid_extra_keys=True)
    converter.register_structure_hook(str, _text)
    converter.register_structure_hook(int, _number)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(bool, lambda value, _: _TRUTH[str(value).strip().lower()])
    return converter


def convert(field: Field, value: Any) -> Any:
    """The typed value, or a ValueError that says what it must be and never repeats it."""
    described = field.setting
    try:
        value = _from_text(described, value)
        if field.converter is None:
            value = _converter().structure(_shaped(described, value), field.annotation)
    except Exception:
        raise ValueError(_expectation(described, value)) from None
    if field.converter is not None:
        try:
            value = field.converter(value)
        except (TypeError, AttributeError):
            raise ValueError(_expectation(described, value)) from None
    numbers = value.values() if isinstance(value, Mapping) else [value]
    if not all(_in_range(described, n) for n in numbers if isinstance(n, int | float)):
        raise ValueError(_expectation(described, value))
    return _service_root(value) if described.name == "base_url" and value else value


def _from_text(described: Setting, value: Any) -> Any:
    """Lists and tables come as text from variables and the command line."""
    if not isinstance(value, str) or described.type not in ("list", "table"):
        return value
    if value.lstrip().startswith(("[", "{")):
        try:
            return tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            value = value.strip().removeprefix("[").removesuffix("]")  # the shell ate the quotes
    return [item.strip() for item in value.split(",") if item.strip()]


def _shaped(described: Setting, value: Any) -> Any:
    if described.choices:
        return {str(choice).lower(): choice for choice in described.choices}[
            str(value).strip().lower()
        ]
    if (described.type == "table") != isinstance(value, Mapping):
        raise TypeError
    return value


def _in_range(described: Setting, number: float) -> bool:
    too_low = described.minimum is not None and number < described.minimum
    return not too_low and (described.maximum is None or number <= described.maximum)


def _expectation(described: Setting, value: object = None) -> Message:
    if described.value_type and isinstance(value, Mapping):
        rule = _expectation(evolve(described, type=described.value_type))
        return Message("value.entry", "has a wrong entry: each value {rule}", rule=rule)
    if described.choices:
        choices = ", ".join(map(str, described.choices))
        return Message("value.choice", "must be one of {choices}.", choices=choices)
    is_table = described.type == "table"  # its bounds are those of its values
    low, high = (None, None) if is_table else (described.minimum, described.maximum)
    id_, bounds = _BOUNDS[low is not None, high is not None]
    kind = Message(f"type.{described.type}", _EXPECTED[described.type])
    return Message(id_, f"must be {{kind}}{bounds}.", kind=kind, low=low, high=high)


def _service_root(text: str) -> str:
    try:
        url = httpx.URL(text)
        valid = url.scheme in ("http", "https") and url.host and " " not in text
    except (httpx.InvalidURL, ValueError):
        valid = False
    if not valid or (url.port or 0) > 65535:
        problem = "must be an address that starts with https:// or http://."
        raise ValueError(Message("value.url", problem))
    if url.userinfo or url.query or url.fragment:
        problem = "must have no user name, password, query or fragment."
        raise ValueError(Message("value.bare-url", problem))
    return text.rstrip("/?#")
