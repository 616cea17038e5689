"""Making other people's text safe and short."""

import html
import re

# Control characters drive terminals, direction overrides disguise text, and a lone surrogate
# cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_INLINE = (
    "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|time|u|wbr"
)
_BLOCK = (
    "article|blockquote|body|br|button|center|d[dlt]|div|embed|figure|footer|form|h[1-6r]|head|"
    "header|html|iframe|img|input|li|link|meta|nav|object|[ou]l|p|pre|script|section|style|svg|"
    "t[dhr]|table|tbody|thead|title|video"
)
# Only real tag names, so that `vector<int>` and `a < b` survive.
_TAG = re.compile(rf"</?(?:({_INLINE})|{_BLOCK})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_NOT_TEXT = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def encodable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else printable(line)


def without_markup(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(lambda tag: "" if tag[1] else " ", _NOT_TEXT.sub(" ", text))
    try:
        return html.unescape(text)
    except ValueError:  # a character reference with thousands of digits
        return text


def shortened(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else text[: max_chars - 1].rstrip() + "…"
