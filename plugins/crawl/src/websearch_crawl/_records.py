"""All that is saved of a page beside its text, as JSON."""

import hashlib
import json
from datetime import datetime
from pathlib import Path

from attrs import frozen

from websearch import FetchResult, Freshness, Link, to_json
from websearch_crawl._store import SavedPage
from websearch_crawl._values import Page, Source

_FORMAT = 2
_OPENING = f'{{"version": {_FORMAT}, "url": '
_PLAIN = """url title status_code format truncated provider warnings anchors published_at
    noindex nofollow canonical_url needs_javascript verbatim""".split()
_DAMAGED = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


@frozen(kw_only=True)
class Origin:
    """How a page was last reached. `crawl` stands for a start page with its options."""

    crawl: str | None = None
    source: Source = "link"
    depth: int = 1


@frozen(kw_only=True)
class Saved:
    """`is_intact` is false if the text is no longer the one that was saved."""

    url: str
    result: FetchResult
    origin: Origin
    path: Path | None
    is_intact: bool


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def encode(page: Page, origin: Origin) -> str:
    result = page.result
    assert result is not None
    fields = {name: getattr(result, name) for name in _PLAIN}
    fields["links"] = [(link.url, link.text) for link in result.links]
    record = {
        "version": _FORMAT,
        "url": page.url,
        "digest": page.digest,
        "fetched_at": to_json(result.fetched_at),
        "validators": [result.freshness.etag, result.freshness.last_modified],
        "origin": to_json(origin),
        "page": fields,
    }
    return json.dumps(record)


def decode(stored: SavedPage) -> Saved | None:
    """None if the record is damaged, or of a later format."""
    try:
        record = json.loads(stored.record)
        if record["version"] != _FORMAT:
            return None
        fields, (etag, last_modified) = record["page"], record["validators"]
        fields["links"] = [Link(url=url, text=text) for url, text in fields["links"]]
        fields["anchors"] = map(tuple, fields["anchors"])
        result = FetchResult(
            **fields,
            content=stored.text,
            total_chars=len(stored.text),
            cached=True,
            fetched_at=datetime.fromisoformat(record["fetched_at"]),
            freshness=Freshness(etag=etag, last_modified=last_modified),
        )
        return Saved(
            url=record["url"],
            result=result,
            origin=Origin(**record["origin"]),
            path=stored.path,
            is_intact=record["digest"] in (None, digest_of(stored.text)),
        )
    except _DAMAGED:
        return None


def upgraded(text: str, written: datetime) -> str:
    """A record of format 1 in today's format. Any other is returned as it is."""
    if not text.startswith('{"version": 1,'):
        return text
    try:
        page = json.loads(text)["page"]
        page["links"] = [(link["url"], link["text"]) for link in page["links"]]
        known = {"version": _FORMAT, "url": page["url"], "fetched_at": to_json(written)}
    except _DAMAGED:
        return text
    return json.dumps(
        known | {"digest": None, "validators": [None] * 2, "origin": {}, "page": page}
    )


def url_in(text: str) -> str | None:
    """It stands first, so the links need not be parsed for it."""
    try:
        url, _ = json.JSONDecoder().raw_decode(text, len(_OPENING))
    except _DAMAGED:
        return None
    return str(url) if text.startswith(_OPENING) else None
