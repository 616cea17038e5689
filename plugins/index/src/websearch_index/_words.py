"""Turning text into the words that are indexed, and a query into the terms that are looked up.

Only words that were made here reach FTS5, and always in quotes, so a query is never its syntax.
Pure functions.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise

from attrs import frozen

from websearch.text import distinctive_words, identifiers, words

_MAX_WORDS = 32
_PAIR = 0.4
_TITLE = 4
# "How many" and "how large" are asked in words that a manual does not use.
_ASKS_FOR_LIMIT = re.compile(
    r"(?i)\b(?:(?:how|too) (?:many|much|large|big|long)|max|maximum|largest|limits?)\b"
)
_WORDS_FOR_LIMIT, _GUESS = ("maximum", "limit", "max"), 0.5
_CAMEL_CASE = re.compile(r"\b(?=\w{0,60}?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z0-9]{4,60}\b")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_HIRAGANA = re.compile("[\u3040-\u309f]")


@frozen(kw_only=True)
class Term:
    """Words in a row. One that is `shown` is part of what is asked, and the others help to rank.

    `is_exact` marks an identifier, for which a page can have no other word. `is_piece` marks a few
    characters of a script without spaces, which may as well be the ends of two words.
    `is_guess` marks a word that is not in the query, but that the answer may use.
    """

    phrase: str
    weight: float = 1
    shown: str | None = None
    is_exact: bool = False
    is_piece: bool = False
    is_guess: bool = False

    @property
    def match(self) -> str:
        return '"{}"'.format(self.phrase.replace('"', '""'))


def indexed_words(text: str) -> str:
    """With the parts of names such as `KeepAliveTimeout`, and a word for each such as `->>`."""
    parts = (part for name in _CAMEL_CASE.findall(text) for part in _PART.findall(name))
    spelt = filter(None, map(_spelt_out, identifiers(text)))
    return " ".join([words(" ".join([text, *parts])), *spelt])


def title_word(title: str) -> str:
    """One word for all of a page's title, so that only a query for just that title matches it."""
    return f"x{zlib.crc32(words(title).encode()):x}1"


def terms_of(query: str) -> list[Term]:
    terms: dict[str, Term] = {}
    for term in _terms(query):
        terms.setdefault(term.phrase, term)
    return [term for term in terms.values() if term.phrase]


def _terms(query: str) -> Iterator[Term]:
    names = list(dict.fromkeys(identifiers(query)))[:_MAX_WORDS]
    for name in names:
        # A manual has `wait()` under `Popen`, and may never write `Popen.wait`.
        member = re.split(r"\.|::", name)[-1] if re.fullmatch(r"\D\S*(\.|::)\D+", name) else name
        yield Term(phrase=_spelt_out(member) or words(member), shown=name, is_exact=True)
        yield Term(phrase=_spelt_out(name) or words(name))
    yield Term(phrase=title_word(query), weight=_TITLE)
    of_names, in_order = set(words(" ".join(names)).split()), words(query).split()
    asked = distinctive_words(query) or ([] if names else in_order)
    for word in asked[:_MAX_WORDS]:
        is_piece = words(word) != word
        # Hiragana are mostly endings and particles.
        is_asked = word not in of_names and not (_HIRAGANA.search(word) and word != query)
        yield Term(phrase=words(word), shown=word if is_asked else None, is_piece=is_piece)
    for first, second in pairwise(in_order[: 2 * _MAX_WORDS]):
        if first in asked and second in asked:
            yield Term(phrase=f"{first} {second}", weight=_PAIR)
    if _ASKS_FOR_LIMIT.search(query):
        yield from (Term(phrase=word, weight=_GUESS, is_guess=True) for word in _WORDS_FOR_LIMIT)


def _spelt_out(name: str) -> str | None:
    """A word for an identifier that its own words do not tell from others: `-x`, `C++`, `->>`."""
    if name.isalnum() or " " in words(name):
        return None
    is_one_letter = len(name) == 2  # `-x` is not `-X`
    return f"x{(name if is_one_letter else name.lower()).encode().hex()}0"
