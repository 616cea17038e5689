"""Days and months, which are those of UTC wherever a process runs."""

import functools
import time
from datetime import UTC, datetime, timedelta

_DAY_SECONDS = 86_400


def today() -> str:
    return _date(time.time() // _DAY_SECONDS)


@functools.lru_cache(maxsize=1)
def _date(day_number: float) -> str:
    return datetime.fromtimestamp(day_number * _DAY_SECONDS, UTC).date().isoformat()


def reset_after(day: str, period: str) -> datetime:
    """When the `daily` or `monthly` count that includes `day` starts again."""
    midnight = datetime.fromisoformat(day).replace(tzinfo=UTC)
    if period == "daily":
        return midnight + timedelta(days=1)
    return (midnight.replace(day=1) + timedelta(days=31)).replace(day=1)
