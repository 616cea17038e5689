"""The part of a page that a fetch asks for, unless that takes ranking.

Most fetches need no more than `part_of`, so the modules that parse are imported on use.
"""

import json
from bisect import bisect_right
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._text import shortened
from websearch._urls import for_download
from websearch._values import FetchRequest, FetchResult

if TYPE_CHECKING:
    from websearch._passages.parses import Parses

# A page as short as this costs little, and comes whole whatever section is named.
_SHORT_PAGE_CHARS = 4000
_OPENING_CHARS = 500


@frozen(kw_only=True)
class Wanted:
    request: FetchRequest
    max_chars: int
    part_bytes: int | None
    offset: int | None
    find: str
    outline: bool

    @property
    def section(self) -> str:
        """The fragment, if it names a section or pages, and is no route or other choice of text."""
        url = self.request.url
        fragment = url.partition("#")[2]
        return fragment if fragment.startswith("page=") or for_download(url) != url else ""

    def part(self, page: FetchResult) -> FetchResult:
        return part_of(page, self.offset or 0, self.max_chars, self.part_bytes)

    def needs_parsing(self, page: FetchResult) -> bool:
        if self.find or self.outline or self.offset:
            return bool(self.find or self.outline)
        has_section = self.section and self.offset is None and len(page.content) > _SHORT_PAGE_CHARS
        return bool(has_section or self.part(page).next_offset)


def looked_up(page: FetchResult, wanted: Wanted, parses: "Parses") -> FetchResult:
    """The outline, the places of a text, or the first part."""
    from websearch._passages.finding import found
    from websearch._passages.outline import outlined, short_outline, unknown_section

    offset, room = wanted.offset or 0, wanted.max_chars
    if wanted.outline:
        focus = wanted.request.focus
        layout = parses.pages([page], room)[0] if focus else parses.layout(page)
        return parses.restored(outlined(layout, wanted.section, focus, offset, room), page)
    if wanted.find:
        (parsed,) = parses.pages([page], room, wanted.part(page).offset)
        return parses.restored(found(parsed, wanted.find, offset, room), page)
    layout, whole = parses.layout(page), (0, len(page.content))
    section = wanted.section if wanted.offset is None else ""
    start, end = span = (section and layout.section(section)) or whole
    part = part_of(page, start, min(end - start, room), wanted.part_bytes)
    notes = unknown_section(layout, section) if span == whole else [_only_section(section, start)]
    outline = short_outline(layout, section) if start + len(part.content) < end else ()
    return evolve(part, warnings=(*part.warnings, *notes), outline=outline)


def _only_section(name: str, start: int) -> Message:
    said = (
        "This is the section #{name}, from character {at}.",
        "Give offset 0 to read from the top.",
    )
    return Message("page.section", *said, name=shortened(name, 80), at=start)


def passages_or_opening(page: FetchResult, cut: FetchResult, wanted: Wanted) -> FetchResult:
    """`cut` is the page's best passages. If it has none, its first lines say what it is about."""
    offset = wanted.offset or 0
    if cut.passages:
        return evolve(cut, offset=offset, truncated=True)
    part = part_of(page, offset, min(wanted.max_chars, _OPENING_CHARS), wanted.part_bytes)
    return evolve(part, match=cut.match, missing_words=cut.missing_words, outline=cut.outline)


def part_of(page: FetchResult, offset: int, max_chars: int, part_bytes: int | None) -> FetchResult:
    text = page.content
    if offset > len(text):
        message = f"offset {offset} is past the end: the page has {len(text)} characters."
        raise WebError(ErrorCode.INVALID_REQUEST, message, provider=page.provider)
    content = text[offset : offset + max_chars]
    if part_bytes and _bytes(content) > part_bytes:
        sizes = range(2, len(content))
        content = content[: 1 + bisect_right(sizes, part_bytes, key=lambda n: _bytes(content[:n]))]
    end = offset + len(content)
    more = end < len(text)
    return evolve(
        page,
        content=content,
        offset=offset,
        truncated=page.truncated or more,
        next_offset=end if more else None,
        total_chars=len(text),
        outline=() if offset else page.outline,
    )


def _bytes(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode()) - len('""')
