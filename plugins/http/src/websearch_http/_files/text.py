"""Choosing how to read a text file. One that only looks like a format comes back as it is."""

import re
from urllib.parse import urlsplit

from attrs import evolve

from websearch import FetchRequest, FetchResult, Message, WebError
from websearch_http._fetch import kinds
from websearch_http._files.data import HEAD_CHARS, LimitError, check_json, from_json, from_yaml

_JSON_START = re.compile(r"\s*+[\[{]")
_JSON_VERSION = re.compile(r'"(?:openapi|swagger)"\s*+:\s*+"?[23]')
_YAML_VERSION = re.compile(r"""^["']?(?:openapi|swagger)["']?[ ]*+:[ ]*+["']?[23]""", re.MULTILINE)
_FEED = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\])?>)*+<(?:\w+:)?(?:rss|feed|RDF)[\s>]",
    re.DOTALL,
)


def read_file(plain: FetchResult, request: FetchRequest) -> FetchResult:
    """`plain` is the file's text. A description or a feed is written out, and others labelled."""
    text, fragment = plain.content, request.url.partition("#")[2]
    is_json, warnings = bool(_JSON_START.match(text)), plain.warnings
    wants_file = request.raw or re.match(r"L\d", fragment) or (plain.status_code or 200) >= 300
    try:
        if not wants_file and (page := _written_out(plain, fragment, is_json=is_json)):
            return evolve(page, status_code=plain.status_code, warnings=(*warnings, *page.warnings))
    except LimitError as error:
        warnings += (_as_text(error),)
    except (ValueError, WebError) as error:
        why, detail = "it cannot be read in its format: {detail}", str(error).rstrip(".")
        warnings += (_as_text(Message("file.misformed", why, detail=detail)),)
    try:
        if is_json:
            check_json(text)
    except ValueError as error:
        is_json = False
        warnings += (_as_text(error),) if isinstance(error, LimitError) else ()
    is_code = text.startswith("#!") or kinds.is_source_file(urlsplit(plain.url).path)
    return evolve(
        plain,
        verbatim="json" if is_json else "code" if is_code else "text",
        warnings=dict.fromkeys(warnings),
    )


def _as_text(why: object) -> Message:
    return Message("file.as-text", "The file is given as plain text, since {why}.", why=why)


def _written_out(plain: FetchResult, fragment: str, *, is_json: bool) -> FetchResult | None:
    text, url = plain.content, plain.url.partition("#")[0]
    if _FEED.match(head := text[:HEAD_CHARS]):
        from websearch_http._files.feeds import feed_page  # feedparser is slow to import

        return feed_page(text, url)
    if is_json and _JSON_VERSION.search(text):
        data = from_json(text)
    elif kinds.begins_as_api(head.encode(errors="replace")) and _YAML_VERSION.search(text):
        data = from_yaml(text)
    else:
        return None
    from websearch_http._files.openapi import description_page, is_description

    return description_page(data, url, fragment, len(text)) if is_description(data) else None
