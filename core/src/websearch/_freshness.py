"""What a site says about keeping its page (RFC 9111)."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Self

from attrs import evolve, frozen

_DIRECTIVE = re.compile(r'([\w-]+)\s*(?:=\s*("[^"]*"|[^,;\s]*))?')


@frozen(kw_only=True)
class Freshness:
    """What a site says about caching. `seconds` is how long a copy may be reused, if it said."""

    storable: bool = True
    seconds: float | None = None
    etag: str | None = None
    last_modified: str | None = None

    @classmethod
    def from_headers(cls, headers: Mapping[str, str]) -> Self:
        """A class method that reads a reply's headers as a shared cache would."""
        said = {name.lower(): value for name, value in headers.items()}
        directives = _DIRECTIVE.findall(said.get("cache-control", said.get("pragma", "")).lower())
        names = {name for name, _ in directives}
        sent = http_time(said.get("date", "")) or time.time()
        limits = [_count(value) for name, value in directives if name in ("max-age", "s-maxage")]
        if "expires" in said and "max-age" not in names:
            limits.append((http_time(said["expires"]) or 0) - sent)
        if "no-cache" in names or "*" in said.get("vary", ""):
            limits.append(0)
        age = max(_count(said.get("age", "")), time.time() - sent)
        # A page that changed within the last second could change again under the same date.
        settled = (http_time(said.get("last-modified", "")) or sent) <= sent - 1
        return cls(
            storable=not names & {"no-store", "private"},
            seconds=max(min(limits) - age, 0) if limits else None,
            etag=_sendable(said.get("etag", "")),
            last_modified=_sendable(said["last-modified"]) if settled else None,
        )

    def within(self, other: "Freshness") -> Self:
        """The stricter of both limits, for a page that took several replies."""
        limits = [each for each in (self.seconds, other.seconds) if each is not None]
        storable = self.storable and other.storable
        return evolve(self, storable=storable, seconds=min(limits, default=None))


def http_time(text: str) -> float | None:
    """The Unix time of a date in a header."""
    try:
        return parsedate_to_datetime(text).timestamp()
    except (ValueError, OverflowError):
        return None


def _count(text: str) -> float:
    digits = text.strip('" ')
    return float(digits[:12]) if digits.isdecimal() else 0


def _sendable(text: str) -> str | None:
    return text if 0 < len(text) < 1000 and text.isascii() and text.isprintable() else None
