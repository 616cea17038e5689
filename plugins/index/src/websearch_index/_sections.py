"""A page as the rows that are searched: each section's words, and its kind. Pure functions."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal
from urllib.parse import unquote, urlsplit

from attrs import frozen

from websearch import FetchResult
from websearch.text import Section, sections, words
from websearch_index._words import indexed_words, title_word

Kind = Literal["prose", "code", "links", "listing", "notes"]
_SECTION_CHARS = 1500
# How sites name the pages that mention everything and explain little: in the path, or as the title.
_NAMED: dict[Kind, str] = {
    "links": r"(?:gen|book|py-mod|mod|keyword|permuted)[-_]?index(?:-\w+)?|index-all|sitemap",
    "listing": r"_sources|_modules|src-html|.+[_-]source|source\ code\ for\ .+",
    "notes": r"""(?:change|release)[-_ ]?(?:logs?|notes?|history)|changes|relnotes|releases
        |(?:old)?news|what.?s[-_ ]?new(?:\ in\ .+)?|new[-_ ]features.*|(?:doc|document)[-_ ]history
        |release[-_ ]v?\d.*|.+\ release\ notes""",
}
_NAMES = {kind: re.compile(names, re.IGNORECASE | re.VERBOSE) for kind, names in _NAMED.items()}
_MOST_OF_A_PAGE = 0.8


@frozen
class Row:
    """`words` are those of the title, the outer headings, the nearest heading, and the text."""

    section: Section
    kind: Kind
    words: tuple[str, str, str, str]

    @property
    def checksum(self) -> int:
        """Equal for a section that several pages include."""
        return zlib.crc32(" ".join(self.words[2:]).encode())


def rows_of(page: FetchResult) -> Iterator[Row]:
    found = list(sections(page, _SECTION_CHARS))
    # A page's <title> mostly ends in the site's name, which would then be a word of every row.
    top = _top_heading(found)
    title = top or page.title or ""
    steps = [re.sub(r"\.\w+$", "", step) for step in unquote(urlsplit(page.url).path).split("/")]
    steps = [step for step in steps if step not in ("", "index")]
    about = indexed_words(" ".join([title, *steps[-1:]]))
    kind = _kind_of_page(found, [title, *steps])
    is_named = words(title) and kind not in ("links", "listing")
    for section in found:
        *outer, nearest = section.headings or ("",)
        texts = " ".join(outer[1:] if top else outer), nearest, section.text
        above, heading, body = map(indexed_words, texts)
        # A search for the page's title should lead to its opening.
        name = f"{about} {title_word(title)}" if section is found[0] and is_named else about
        yield Row(section, kind or section.kind, (name, above, heading, body))


def _top_heading(found: Sequence[Section]) -> str | None:
    tops = {section.headings[0] for section in found if section.headings}
    return tops.pop() if len(tops) == 1 else None


def _kind_of_page(found: Sequence[Section], names: Sequence[str]) -> Kind | None:
    for kind, pattern in _NAMES.items():
        if any(map(pattern.fullmatch, names)):
            return kind
    sizes = Counter[str]()
    for section in found:
        sizes[section.kind] += len(section.text)
    most = _MOST_OF_A_PAGE * sizes.total()
    return "links" if sizes["links"] > most else "listing" if not sizes["prose"] else None
