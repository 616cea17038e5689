"""The part of a file that `#L10-L20` or `#/json/pointer` names.

It becomes a text of its own, whose offsets count from its start, as with `#page=` in a PDF.
"""

import re
from itertools import islice

from attrs import evolve

from websearch._errors import ErrorCode, WebError
from websearch._passages.json_text import keys_of, members, pointer_to, root_of
from websearch._text import one_line, shortened
from websearch._urls import LINES
from websearch._values import FetchResult

_KEYS_NAMED = 20
_NO_LINES = "Only a text file has lines to ask for, so this is the whole page."
_NO_JSON = "The file could not be read as JSON, so this is all of it."


def file_part(page: FetchResult, fragment: str) -> FetchResult:
    if (page.status_code or 200) >= 300:
        return page
    if (lines := LINES.fullmatch(fragment)) and page.verbatim:
        return _lines(page, lines)
    if page.verbatim == "json":
        return _value(page, fragment)
    if not lines and not page.verbatim:  # the route of a single-page site
        return page
    return evolve(page, warnings=(*page.warnings, _NO_LINES if lines else _NO_JSON))


def _lines(page: FetchResult, asked: re.Match[str]) -> FetchResult:
    text = page.content
    total = text.count("\n") + (not text.endswith("\n"))
    first = int(asked["first"])
    last = int(asked["last"]) if asked["last"] else max(first, total) if asked["dash"] else first
    first, last = max(min(first, last), 1), min(max(first, last), total)
    if first > last:
        read = "the part that was read" if page.truncated else "the file"
        cause = f"There is no such line: {read} has {total:,}."
        raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy=f"Ask within #L1-L{total}.")
    start, end = _after_line(text, first - 1), _after_line(text, last)
    fragment = line_range(first, last)
    return evolve(
        _cut(page, start, end, fragment),
        verbatim="text" if page.verbatim == "json" else page.verbatim,
        truncated=page.truncated and last == total,
        warnings=(*page.warnings, f"This is #{fragment} of a file of {total:,} lines."),
    )


def line_range(first: int, last: int) -> str:
    return f"L{first}" if first == last else f"L{first}-L{last}"


def _after_line(text: str, number: int) -> int:
    ends = (found.end() for found in re.finditer("\n", text))
    return next(islice(ends, number - 1, None), len(text)) if number else 0


def _value(page: FetchResult, pointer: str) -> FetchResult:
    text, keys = page.content, keys_of(pointer)
    part = root_of(text)
    for depth, key in enumerate(keys):
        if member := next((each for each in members(text, part) if each.key == key), None):
            part = member
        elif key or keys[depth + 1 :]:  # a slash at the end is no mistake
            there = [each.key for each in islice(members(text, part), _KEYS_NAMED + 1)]
            if text[part.value] == "[":
                has = f"It has {sum(1 for _ in members(text, part)):,} items, counted from 0."
            elif there:
                has = f"Its keys are {', '.join(there[:_KEYS_NAMED])}"
                has = shortened(one_line(has), 400) + (" and more." if there[_KEYS_NAMED:] else ".")
            else:
                has = "It has no keys."
            where = f"#{pointer_to(keys[:depth])}" if depth else "The file"
            cause = f'{where} has no "{shortened(key, 80)}". {has}'
            raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy="The outline lists the parts.")
        else:
            pointer = pointer.removesuffix("/")
    return _cut(page, part.value, part.end, pointer)


def _cut(page: FetchResult, start: int, end: int, fragment: str) -> FetchResult:
    return evolve(
        page,
        url=f"{page.url.partition('#')[0]}#{fragment}".removesuffix("#"),
        content=page.content[start:end],
        total_chars=end - start,
        anchors=[(at - start, name) for at, name in page.anchors if start <= at < end],
    )
