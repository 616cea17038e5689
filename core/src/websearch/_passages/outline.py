"""A page's outline: its headings with their links and sizes, cut to a room and written out."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from urllib.parse import unquote

from attrs import evolve

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._passages.blocks import Block
from websearch._passages.json_text import json_outline
from websearch._passages.layout import Layout
from websearch._passages.markup import as_text, link_target, visible
from websearch._passages.matching import judge
from websearch._passages.onward import onward_links
from websearch._passages.units import Page
from websearch._text import one_line, shortened
from websearch._values import FetchResult, OutlineEntry

# So that every offset of a reply can be remembered.
MAX_ENTRIES = 500
_SHORT_CHARS = 1300
_LABEL_CHARS = 80
# Fewer entries than this are no overview, so the next level is given too.
_FEWEST_USEFUL = 3
_PAGES = "Pages of this site that it leads to:"
_MORE_PAGES = "({count} more. A focus puts the best first.)"


def outlined(
    layout: Layout, fragment: str, focus: str, skipped: int, max_chars: int
) -> FetchResult:
    """The outline of the page, or of the section that `fragment` names, as the content.

    `skipped` and the result's `next_offset` count entries.
    """
    page = layout.result
    entries, span = _entries(layout, fragment)
    links = onward_links(layout, span, focus)
    listed = [f"- [{_label(link.text)}]({link_target(link.url)})" for link in links]
    frame = len(f"\n\n{_PAGES}\n{_MORE_PAGES}")
    for_links = frame + sum(len(line) + 1 for line in listed) if links else 0
    room = max_chars - min(for_links, max_chars // 3)
    upper = _upper_levels(entries, page.url, room)
    if skipped >= len(upper) and skipped:
        cause = f"offset {skipped} is past the end: the outline has {len(upper)} entries."
        raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy="Leave it out.")
    lines = outline_lines(upper, page.url)[skipped : skipped + MAX_ENTRIES]
    lines = _fitting(lines, max_chars if skipped else room) or lines[:1]
    shown, content = upper[skipped : skipped + len(lines)], "\n".join(lines)
    left = max_chars - (room if len(entries) >= _FEWEST_USEFUL else len(content))
    listed = [] if skipped else _fitting(listed, min(left, max_chars - len(content)) - frame)
    if listed:
        more = [_MORE_PAGES.format(count=len(links) - len(listed))] if links[len(listed) :] else []
        content = "\n".join([f"{content}\n", _PAGES, *listed, *more]).lstrip("\n")
    if focus:
        assert isinstance(layout, Page), "a focus needs the units"
        verdict = judge(layout, focus)
        page = evolve(page, match=verdict.match, missing_words=verdict.missing_words)
    goes_on = skipped + len(shown) < len(upper)
    return evolve(
        page,
        content=shortened(content, max_chars),
        outline=shown,
        warnings=(*page.warnings, *([] if page.outline else unknown_section(layout, fragment))),
        links=page.links or links[: len(listed)],
        offset=skipped,
        next_offset=skipped + len(shown) if goes_on else None,
        truncated=page.truncated or len(shown) < len(entries),
    )


def short_outline(layout: Layout, fragment: str = "") -> list[OutlineEntry]:
    """What goes with a reply that is not the whole page. One entry alone shows no way on."""
    entries = _entries(layout, fragment)[0]
    return within(entries, layout.result.url, _SHORT_CHARS) if entries[1:] else []


def unknown_section(layout: Layout, section: str) -> list[str]:
    """A warning, if the whole page must stand in for the section."""
    if not section or section.startswith(":~:") or layout.section(section):
        return []
    said = "No section #{name} was found, so this is from the top of the page."
    return [Message("page.no-section", said, name=shortened(section, 80))]


def within(entries: Sequence[OutlineEntry], url: str, room: int) -> list[OutlineEntry]:
    """The upper levels, or the first entries of those."""
    upper = _upper_levels(entries, url, room)
    return upper[: len(_fitting(outline_lines(upper, url), room))]


def outline_lines(entries: Sequence[OutlineEntry], url: str) -> list[str]:
    """A nested list. A link to the page at `url` itself is only its `#section`."""
    lines, own = [], url.partition("#")[0]
    levels: list[int] = []
    for entry in entries:
        levels = [*(level for level in levels if level < entry.level), entry.level]
        address, mark, fragment = entry.url.partition("#")
        target = mark + fragment if address == own and fragment else entry.url
        line = f"{'  ' * len(levels[1:])}- [{_label(entry.text)}]({link_target(target)})"
        if entry.start is not None and entry.end is not None:
            line += f" {entry.end - entry.start}"
            # A route has no name for a section.
            if fragment.startswith(("/", "!")) and entry.url == url:
                line += f", offset {entry.start}"
        lines.append(line)
    return lines


def _entries(layout: Layout, fragment: str) -> tuple[list[OutlineEntry], tuple[int, int]]:
    """Those of the section, or of the page if there is no such section, and where that is."""
    whole = 0, len(layout.text)
    if layout.result.verbatim == "json":
        return _keys(layout), whole
    if bookmarks := layout.result.outline:
        if layout.result.truncated or fragment.startswith("page="):
            # These go on in pages that were not read, so their size is not known.
            bookmarks = tuple(evolve(e, end=None) if e.end == whole[1] else e for e in bookmarks)
        return _under(bookmarks, fragment), whole
    if not fragment or not (span := layout.section(fragment)):
        return [_entry(layout, each, each.level) for each in layout.headings], whole
    entries, level = [], 0
    for owner in layout.ends:
        level = owner.level or level
        if span[0] <= owner.start < span[1]:
            # In a reference, the entries of a section are terms.
            depth = 0 if owner.level else 1 + sum(lead.kind == "term" for lead in owner.leads)
            entries.append(_entry(layout, owner, level + depth))
    return entries, span


def _keys(layout: Layout) -> list[OutlineEntry]:
    return [
        OutlineEntry(
            text=shortened(one_line(label), _LABEL_CHARS),
            level=len(path),
            url=layout.link_to_keys(path),
            start=layout.result.offset + member.value,
            end=layout.result.offset + member.end,
        )
        for label, path, member in json_outline(layout.text)
    ]


def _entry(layout: Layout, owner: Block, level: int) -> OutlineEntry:
    if layout.is_prose:
        fragment = layout.pdf_page(owner.start) or layout.anchor(owner, owner.end)
        url = layout.link(fragment or layout.slugs[owner])
    else:
        url = layout.link_to_lines(owner.start, layout.ends[owner])
    return OutlineEntry(
        text=one_line(visible(layout.title(owner))),
        level=level,
        url=url,
        start=layout.result.offset + owner.start,
        end=layout.result.offset + layout.ends[owner],
    )


def _under(entries: Sequence[OutlineEntry], fragment: str) -> list[OutlineEntry]:
    names = [unquote(entry.url.partition("#")[2]) for entry in entries]
    if not fragment or unquote(fragment) not in names:
        return list(entries)
    first, *rest = entries[names.index(unquote(fragment)) :]
    return [first, *takewhile(lambda each: each.level > first.level, rest)]


def _upper_levels(entries: Sequence[OutlineEntry], url: str, room: int) -> list[OutlineEntry]:
    upper: list[OutlineEntry] = []
    for level in sorted({entry.level for entry in entries}):
        deeper = [entry for entry in entries if entry.level <= level]
        if len(upper) >= _FEWEST_USEFUL and _size(deeper, url) > room:
            break
        upper = deeper
    return upper


def _size(entries: Sequence[OutlineEntry], url: str) -> int:
    return sum(len(line) + 1 for line in outline_lines(entries, url))


def _fitting(lines: Sequence[str], room: int) -> list[str]:
    sizes = accumulate(len(line) + 1 for line in lines)
    return [line for line, size in zip(lines, sizes, strict=True) if size <= room]


def _label(text: str) -> str:
    return as_text(shortened(text, _LABEL_CHARS))
