"""Parsing a page, unless it is too large or too tangled."""

import time

import turbohtml
from turbohtml import Document

from websearch import ErrorCode, Message, WebError

_MAX_ELEMENTS = 250_000
_TOO_MANY = Message(
    "http.many-elements",
    "The page has more than {count} elements, which is too many to read.",
    count=f"{_MAX_ELEMENTS:,}",
)
_TOO_DEEP = Message("http.deep-elements", "The page's elements are nested too deeply to be read.")
# So few tags are parsed quickly however they are arranged, and make no more elements than are
# allowed, though the parser reopens up to 16 unclosed formatting tags at each.
_FEW_TAGS = 14_000
# The densest of ordinary pages takes a quarter of this. It also bounds memory.
_TRIAL_SECONDS, _TRIAL_SECONDS_A_CHARACTER = 0.1, 1e-7
_TRIAL_STEP = 4096


def parse(html: str | bytes, charset: str | None = None) -> Document:
    has_many_tags = (html.count("<") if isinstance(html, str) else html.count(b"<")) > _FEW_TAGS
    if has_many_tags:
        _refuse_if_slow_to_parse(html)
    try:
        document = turbohtml.parse(
            html,
            encoding=charset if isinstance(html, bytes) else None,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,  # which crash turbohtml when deeply nested
        )
    except LookupError:  # browsers ignore a charset that they do not know
        return parse(html)
    if has_many_tags and document.xpath("count(//*) > $most", most=_MAX_ELEMENTS):
        raise _too_large(_TOO_MANY)
    return document


def refuse_if_too_many(elements: int) -> None:
    if elements > _MAX_ELEMENTS:
        raise _too_large(_TOO_MANY)


def _too_large(cause: str) -> WebError:
    remedy = Message("http.fetch-raw", "Fetch it with raw for the HTML itself.")
    return WebError(ErrorCode.FETCH_TOO_LARGE, cause, remedy=remedy)


def _refuse_if_slow_to_parse(html: str | bytes) -> None:
    """Past a depth of 512 turbohtml takes quadratic time, and unclosed tags multiply its memory.

    A parse in steps can be given up. It cannot tell the encoding, so it is only a trial.
    """
    # Only the tags matter here, and those of UTF-16 appear when its zero bytes are gone.
    data = html.encode("ascii", "replace") if isinstance(html, str) else html.replace(b"\0", b"")
    refuse_if_too_many(data.count(b"<") - data.count(b"</"))
    # This parser has no switch for shadow roots.
    text = data.lower().replace(b"shadowrootmode", b"plain").decode("latin-1")
    parser, started = turbohtml.IncrementalParser(positions=False), time.thread_time()
    for start in range(0, len(text), _TRIAL_STEP):
        parser.feed(text[start : start + _TRIAL_STEP])
        if time.thread_time() - started > _TRIAL_SECONDS + start * _TRIAL_SECONDS_A_CHARACTER:
            raise _too_large(_TOO_DEEP)
