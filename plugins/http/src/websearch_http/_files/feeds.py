"""An RSS or Atom feed as Markdown: a section for each entry."""

import contextlib
import html
import io
import re
import time
from typing import Any
from xml.parsers import expat

import feedparser  # type: ignore[import-untyped]

from websearch import FetchResult, Link, Message
from websearch_http._files.data import HEAD_CHARS, MAX_DEPTH, LimitError, too_deep
from websearch_http._files.writing import Document, escaped, link, under_heading
from websearch_http._html.fragments import fragment_markdown, fragment_text

_MAX_ENTRIES = 10_000
_DECLARATION = re.compile(r"\s*+(?:<\?xml[ ][^>]*+>)?")
_ENTRY = re.compile(r"<(?:\w+:)?(?:item|entry)[\s/>]")
# Fields that have a place of their own, or that only a feed reader needs.
_PLACED = {"author", "id", "link", "published", "subtitle", "summary", "title", "updated"}
_DAMAGED = Message(
    "file.damaged-feed",
    "The feed is damaged, so entries may be missing.",
    "Ask for it raw to see the file.",
)


def feed_page(text: str, url: str) -> FetchResult | None:
    """None if it has no entries."""
    text = _DECLARATION.sub("", text, count=1)  # its charset has been applied
    _check_limits(text)
    try:
        return _entries(text, url)
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError) as error:
        # feedparser fails so on odd elements, or gives one of them in place of a field of its own.
        raise ValueError("it has an element that the feed parser fails on") from error


def _entries(text: str, url: str) -> FetchResult | None:
    # Never bytes or text, which feedparser would open if they named a file or a URL.
    feed = feedparser.parse(
        io.BytesIO(text.encode(errors="replace")),
        response_headers={
            "content-type": "application/xml; charset=utf-8",
            "content-location": url,
        },
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.version or not feed.entries:
        return None
    document, title = Document(), _title(feed.feed)
    document.heading(1, title or "Feed")
    _write(document, feed.feed, 1, url)
    for entry in feed.entries:
        document.heading(2, _title(entry) or "Untitled entry")
        _write(document, entry, 2, url)
    links = (
        Link(url=target, text=_title(each)) for each in feed.entries if (target := _link(each))
    )
    return FetchResult(
        url=url,
        content=document.text(),
        title=title,
        links=dict.fromkeys(links),
        warnings=[_DAMAGED] if feed.bozo else [],
        cacheable=True,
        is_feed=True,
    )


def _check_limits(text: str) -> None:
    if "<!ENTITY" in text[:HEAD_CHARS]:
        raise LimitError(Message("file.entities", "it declares entities, which can multiply"))
    if len(_ENTRY.findall(text)) > _MAX_ENTRIES:
        raise LimitError(
            Message("file.entries", "it has over {count} entries", count=f"{_MAX_ENTRIES:,}")
        )
    parser, depth = expat.ParserCreate(), 0

    def step(by: int) -> None:
        nonlocal depth
        if (depth := depth + by) > MAX_DEPTH:
            raise too_deep()

    parser.StartElementHandler, parser.EndElementHandler = lambda *_: step(1), lambda _: step(-1)
    with contextlib.suppress(expat.ExpatError):  # feedparser reads on past a mistake
        parser.Parse(text.encode(errors="replace"), True)


def _write(document: Document, entry: Any, level: int, url: str) -> None:
    fields = dict(entry)  # feedparser's own mapping answers with one date for another
    facts = {name: _date(fields, name) for name in ("published", "updated")}
    facts["author"] = ", ".join(each.get("name", "") for each in fields.get("authors", ()))
    facts["author"] = facts["author"].strip(", ") or fields.get("author", "")
    facts["categories"] = ", ".join(each["term"] or "" for each in fields.get("tags", ()))
    facts |= {k: v for k, v in fields.items() if isinstance(v, str) and k not in _PLACED}
    targets = [("link", _link(entry))]
    targets += [("enclosure", each.get("href", "")) for each in entry.get("enclosures", ())]
    lines = [f"- {name}: {link(to, to)}" for name, to in targets if re.match("https?://", to)]
    lines += [f"- {escaped(name)}: {escaped(value)}" for name, value in facts.items() if value]
    document.add("\n".join(lines))
    details = [
        fields.get("subtitle_detail"),
        fields.get("summary_detail"),
        *fields.get("content", ()),
    ]
    base = _link(entry) or url
    texts = [fragment_markdown(_html(each), base)[0] for each in details if each]
    for index, text in enumerate(texts):
        # A summary is often only the opening of the content.
        if not any(text.rstrip(".…\\[] ") in later for later in texts[index + 1 : index + 2]):
            document.add(under_heading(text, level + (level == 1)))


def _link(entry: Any) -> str:
    return str(entry.get("link", ""))


def _title(entry: Any) -> str:
    return fragment_text(_html(detail)) if (detail := entry.get("title_detail")) else ""


def _html(detail: Any) -> str:
    text: str = detail["value"]
    return text if "html" in detail["type"] else html.escape(text).replace("\n", "<br>")


def _date(fields: dict[str, Any], name: str) -> str:
    parsed = fields.get(f"{name}_parsed")
    return time.strftime("%Y-%m-%d %H:%M UTC", parsed) if parsed else fields.get(name, "")
