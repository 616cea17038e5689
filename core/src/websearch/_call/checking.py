"""Checking what the caller asked for, before anyone is asked."""

import contextlib
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any, TypeVar, get_args
from urllib.parse import quote

import httpx

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._network.guard import literal_address
from websearch._text import one_line, shortened
from websearch._urls import MAX_URL_CHARS

N = TypeVar("N", int, float)
MAX_QUERY_CHARS = 4000
_MAX_DOMAINS = 100
_DOMAIN = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def invalid(cause: str, remedy: str | None = None) -> WebError:
    return WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy)


def _shown(value: object) -> str:
    return shortened(one_line(repr(value)[:200]), 60)


def check_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise invalid(f"{name} must be text, not {_shown(value)}.")
    if len(value) > MAX_QUERY_CHARS:
        raise invalid(f"{name} is longer than {MAX_QUERY_CHARS} characters.", "Shorten it.")
    return one_line(value)


def check_queries(queries: object, limit: int, warnings: list[str]) -> list[str]:
    given = [queries] if isinstance(queries, str) else queries
    if not isinstance(given, list | tuple):
        raise invalid("The query must be text, or a list of texts.")
    distinct = list(dict.fromkeys(check_text("A query", query) for query in given))
    if not distinct or not all(distinct):
        raise invalid("A query is empty.", "Give some words to search for.")
    if len(distinct) > limit:
        warnings.append(
            f"Only the first {limit} of {len(distinct)} queries were run (limits.max_queries)."
        )
    return distinct[:limit]


def check_count(name: str, value: object, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < minimum:
        raise invalid(f"{name} must be a whole number, at least {minimum}, not {_shown(value)}.")
    return value


def check_seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise invalid(f"timeout must be a number of seconds above 0, not {_shown(value)}.")
    return value


def check_age(value: object) -> float | None:
    if value is None or (isinstance(value, int | float) and value >= 0):
        return value
    raise invalid(f"max_age must be a number of seconds, 0 or more, not {_shown(value)}.")


def check_domains(name: str, domains: str | Iterable[str] | None) -> tuple[str, ...]:
    if not domains:
        return ()
    given = domains.split(",") if isinstance(domains, str) else domains
    if not isinstance(given, Iterable) or len(given := list(given)) > _MAX_DOMAINS:
        raise invalid(f"{name} must be a list of at most {_MAX_DOMAINS} domains.")
    return tuple(dict.fromkeys(_domain(name, check_text(name, each)) for each in given))


def _domain(name: str, text: str) -> str:
    """A host name, or `host/folder/`."""
    bare, _, path = re.sub(r"(?i)^(site:)?(https?://)?[*.]*", "", text).partition("/")
    bare, folder = re.sub(r":\d+$", "", bare.lower()).rstrip("."), path.rstrip("*").strip("/")
    try:
        host = (
            bare.encode("idna").decode() if bare.isascii() else httpx.URL(host=bare).netloc.decode()
        )
    except (httpx.InvalidURL, ValueError):
        host = ""
    if not _DOMAIN.fullmatch(host) or re.search(r"[?#*\s]", folder):
        wanted = "domains such as example.org, or folders such as example.org/docs/"
        raise invalid(f"{name} takes {wanted}, not {_shown(text)}.")
    return f"{host}/{quote(folder, safe='/%~@+')}/" if folder else host


def check_choice(name: str, value: object, literal: object) -> Any:
    choices = get_args(literal)
    if value is None:
        return None
    if (choice := str(value).strip().lower()) not in choices:
        raise invalid(f"{name} must be one of {', '.join(choices)}, not {_shown(value)}.")
    return choice


def check_dates(after: object, before: object, time_range: object) -> tuple[date | None, ...]:
    first, last = _day("published_after", after), _day("published_before", before)
    if time_range and (first or last):
        raise invalid("Give either time_range, or published_after and published_before.")
    if first and last and first > last:
        raise invalid(f"published_after ({first}) is later than published_before ({last}).")
    return first, last


def _day(name: str, value: object) -> date | None:
    try:
        return None if value is None else datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        raise invalid(f"{name} must be a date such as 2026-03-01, not {_shown(value)}.") from None


def check_code(name: str, value: object, spelled: Callable[[str], str | None]) -> str | None:
    try:
        return None if value is None else spelled(check_text(name, value))
    except ValueError as problem:
        raise invalid(f"{name} {problem}, not {_shown(value)}.") from None


def check_file_or_web_url(value: object) -> str:
    """For bytes that the caller holds, whose address is never opened."""
    if isinstance(value, str) and value.startswith("file:/"):
        with contextlib.suppress(httpx.InvalidURL):
            return str(httpx.URL(value))
    return check_url(value)


def check_url(value: object) -> str:
    """The URL as given, trimmed. No message repeats it, as it may hold a password."""
    text = value.strip() if isinstance(value, str) else ""
    if len(text) > MAX_URL_CHARS:
        raise WebError(ErrorCode.INVALID_URL, f"The URL is longer than {MAX_URL_CHARS} characters.")
    try:
        url = httpx.URL(text)
        valid = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, ValueError):
        # httpx refuses dotted octal. It is an address all the same, and the guard should say so.
        dotted = re.match(r"(?i)(https?://)([\d.]+)(?=[:/?#]|$)", text)
        if dotted and (address := literal_address(dotted[2])) and str(address) != dotted[2]:
            return check_url(f"{dotted[1]}{address}{text[dotted.end() :]}")
        valid = False
    if not valid or "%" in url.host or "\\" in url.host:
        said = "That is not a web address.", "Give a whole one, such as https://example.org/page."
        raise WebError(ErrorCode.INVALID_URL, Message("url.invalid", *said))
    if url.userinfo:
        said = "The URL holds a user name or password.", "Remove them."
        raise WebError(ErrorCode.BLOCKED_URL, Message("url.credentials", *said))
    return text
