"""Brave has no usage endpoint, so the meters show what the last reply's headers said."""

import time
from datetime import UTC, datetime
from typing import Any

import httpx

from websearch import Context, Meter


def _pair(response: httpx.Response, name: str) -> tuple[int, int] | None:
    """A header's per-second and per-month values."""
    values = [value.strip() for value in response.headers.get(f"x-ratelimit-{name}", "").split(",")]
    if len(values) != 2 or not all(value.isdecimal() and len(value) < 10 for value in values):
        return None
    return int(values[0]), int(values[1])


def note_quota(response: httpx.Response, context: Context[Any]) -> None:
    limit, left, reset = (_pair(response, name) for name in ("limit", "remaining", "reset"))
    if limit and left:
        resets_at = time.time() + reset[1] if reset else 0
        context.tally.set(per_second=limit[0], monthly=limit[1], left=left[1], resets_at=resets_at)


def seconds_until_reset(response: httpx.Response, *, monthly: bool) -> int | None:
    reset = _pair(response, "reset")
    return reset[1 if monthly else 0] if reset else None


def read_meters(context: Context[Any]) -> list[Meter]:
    seen = context.tally.read()
    if not seen:
        return []
    resets_at = datetime.fromtimestamp(seen["resets_at"], UTC) if seen["resets_at"] else None
    if not seen["monthly"]:
        monthly = Meter(provider="brave", label="Monthly quota", note="Unlimited")
    elif resets_at and resets_at < datetime.now(UTC):
        monthly = Meter(provider="brave", label="Monthly quota", used=0, limit=seen["monthly"])
    else:
        monthly = Meter(
            provider="brave",
            label="Monthly quota",
            used=seen["monthly"] - seen["left"],
            limit=seen["monthly"],
            resets_at=resets_at,
        )
    capacity = Meter(
        provider="brave",
        label="Capacity",
        limit=seen["per_second"] or None,
        unit="calls a second",
        note=None if seen["per_second"] else "Unlimited",
    )
    return [capacity, monthly]
