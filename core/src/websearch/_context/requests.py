"""Putting a request into a vendor's form. Pure functions."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from websearch._values import SearchRequest

Fields = Mapping[str, Any]


def given(fields: Fields) -> dict[str, Any]:
    """Without None, empty texts and empty collections, at any depth. 0 and False are values."""
    inner = ((name, given(v) if isinstance(v, dict) else v) for name, v in fields.items())
    return {name: value for name, value in inner if value or value == 0}


def period(request: SearchRequest, ranges: Mapping[str, str], between: str) -> str | None:
    """The entry of `ranges` for `time_range`, or the two dates in a format such as `{}..{}`.

    An open end is 1900-01-01 or 2099-12-31.
    """
    first, last = request.published_after, request.published_before
    if request.time_range or not (first or last):
        return ranges.get(request.time_range or "")
    return between.format(first or date(1900, 1, 1), last or date(2099, 12, 31))
