"""Judging and comparing URLs by their text alone. Pure functions."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit

import httpx

MAX_URL_CHARS = 8192
# `L10`, `L10-L20` or `L10-`. Code hosts add columns when a part of a line is selected.
LINES = re.compile(r"L(?P<first>\d{1,9})(?:C\d+)?(?:(?P<dash>-)(?:L?(?P<last>\d{1,9})(?:C\d+)?)?)?")
# No `@` or `\` in the authority, so no credentials and no doubt about the host.
_WEB_URL = re.compile(
    r"(?i:https?)://(?P<host>[\w.\u0300-\u1dff\u200c\u200d-]+|\[[0-9a-fA-F:.]+\])(?::\d{0,5})?"
    r"([/?#].*)?"
)
_UNSAFE = re.compile('[ <>"]')
_CONTROL = "[\x00-\x1f\x7f\ud800-\udfff]"
_INDEX_FILES = ("index.html", "index.htm", "index.php")
# Only names that never choose a page. `session` or `sid` may well name a talk or a story.
_TRACKING = (
    r"(?i)(?:utm_\w+|gclid|fbclid|msclkid|srsltid|phpsessid|jsessionid|oscsid|cfid|cftoken)="
)


def usable_url(url: object) -> str | None:
    """An absolute http(s) URL without credentials, or None."""
    if not isinstance(url, str) or len(url := url.strip()) > MAX_URL_CHARS:
        return None
    if not (parts := _WEB_URL.fullmatch(url)):
        return None
    if url.isprintable() and not _UNSAFE.search(url):
        return url
    if re.search(_CONTROL, url):
        return None
    host = parts.end("host")
    rest = (
        quote(each) if each in ' <>"' or not each.isprintable() else each for each in url[host:]
    )
    return url[:host] + "".join(rest)


def safer_url(first: str, second: str) -> str:
    """Of two URLs of one page, the first, unless only the second is https."""
    return second if first.lower().startswith("http:") and second[4] in "sS" else first


def without_section(url: str) -> str:
    """Remove the fragment, unless it is a route such as `#/guide`."""
    page, _, fragment = url.partition("#")
    # Such a site has no second fragment for a section, and names it in `?id=`.
    route = re.sub(r"\?id=[^&]*$", "", fragment) if fragment.startswith(("/", "!")) else ""
    return f"{page}#{route}" if route.strip("/!") else page


def for_download(url: str) -> str:
    """Without a fragment that only names a section. `#/guide`, `#page=3` and `#L10` choose text."""
    page, _, fragment = url.partition("#")
    return url if re.match(r"[/!]|\w+=", fragment) or LINES.fullmatch(fragment) else page


def without_tracking(url: str) -> str:
    """Remove tracking parameters, such as `utm_source` or `PHPSESSID`."""
    page, mark, fragment = url.partition("#")
    path, _, query = page.partition("?")
    path = re.sub(r"(?i);jsessionid=[^/;]*", "", path) if ";" in path else path
    query = "&".join(pair for pair in query.split("&") if pair and not re.match(_TRACKING, pair))
    return path + (f"?{query}" if query else "") + mark + fragment


def page_identity(url: str, *, ignore_slash: bool = False) -> str:
    """A key that is equal for URLs of the same page. `ignore_slash` equates `/a` and `/a/`."""
    url = without_section(url) if "#" in url else url
    page, _, route = (without_tracking(url) if "=" in url else url).partition("#")
    address, _, query = page.partition("://")[2].partition("?")
    host, _, path = address.partition("/")
    host = host.lower().removesuffix(":443").removesuffix(":80").rstrip(":.").removeprefix("www.")
    folder, _, file = f"/{unquote(path, errors='backslashreplace')}".rpartition("/")
    path = f"{folder}/{'' if file in _INDEX_FILES else file}"
    query = "&".join(sorted(query.split("&")))
    return f"{host}{path.rstrip('/') if ignore_slash else path}?{query}#{route}"


def is_within(url: str, sites: Iterable[str]) -> bool:
    """Whether a URL is on one of the sites: a domain with its subdomains, or `host/folder/`."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".")
        host = host if host.isascii() else httpx.URL(host=host).netloc.decode()
    except (httpx.InvalidURL, ValueError):
        return False
    place = unquote(f"{host.removeprefix('www.')}{parts.path}/")
    return any(
        place.startswith(unquote(site).removeprefix("www."))
        if "/" in site
        else f".{host}".endswith(f".{site}")
        for site in sites
    )
