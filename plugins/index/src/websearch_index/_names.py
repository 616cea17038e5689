"""Checking a site's address and its name, which is also that of its file. Pure functions."""

import re

import httpx

from websearch import ErrorCode, WebError

_MAX_CHARS = 100
_NAME = re.compile(rf"\w[\w.-]{{0,{_MAX_CHARS - 1}}}", re.ASCII)


def invalid(cause: str, remedy: str | None = None) -> WebError:
    return WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy)


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name := name.strip().lower()):
        raise invalid(f"A name has up to {_MAX_CHARS} letters, digits, dots, hyphens and _.")
    return name


def name_for(url: httpx.URL) -> str:
    """`https://docs.example.org/3.2/index.html` gives `docs.example.org-3.2`."""
    path = re.sub(r"/[^/]*\.html?$", "", url.path)
    text = re.sub(r"[^a-z0-9.]+", "-", f"{url.netloc.decode().removeprefix('www.')}{path}".lower())
    return text.strip("-.")[:_MAX_CHARS].rstrip("-.")


def checked_address(text: str) -> httpx.URL:
    """No message repeats it, as it may hold a password."""
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and not url.userinfo:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    remedy = "Give a whole one, such as https://example.org/docs/, with no user name or password."
    raise WebError(ErrorCode.INVALID_URL, "That is not a web address.", remedy=remedy)
