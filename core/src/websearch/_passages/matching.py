"""Whether a page holds what a question asks for, as far as its words can tell."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from websearch._passages.names import Name, names_in
from websearch._passages.shares import items_of
from websearch._passages.stopping import stop_if_abandoned
from websearch._passages.units import Page
from websearch._passages.words import (
    content_words,
    distinctive_words,
    has_word,
    is_piece,
    language_of,
    normal,
)
from websearch._values import Match, Source

_STRONG = 0.45
_NEAR_UNITS = 2
# A word in this many units is one of the page's topics.
_TOPIC_UNITS = 8
# A page may say "cost" in other words, but it has no other word for "Mongolia".
_NAME_MISSING = 0.3
# By the length of a piece: how many of those that overlap it make it a seam.
_SEAM_NEIGHBOURS = {2: 1, 4: 4}
_MAX_QUESTIONS = 10
_MAX_MISSING = 10
_MAX_WORD_CHARS = 60
_SAMPLE_CHARS = 3000
_PROPER_NAME = re.compile(r"(?<=[^.?!] )[A-Z]\w+|\b[A-Za-z]+\d\w*")
_TYPED_WORD = re.compile(
    r"[^\s\x00-/:-@\[-`{-\xbf\u2000-\u206f\u3000-\u3011\uff01-\uff0f\uff1a-\uff1f]+"
)


@frozen
class Verdict:
    """`nearness` is from 0 to 1, where the match is strong.

    `is_foreign` says that the question is in another language, so that its words tell little.
    """

    match: Match
    missing_words: tuple[str, ...]
    nearness: float
    is_foreign: bool
    lacks_identifier: bool


def judge(page: Page, question: str) -> Verdict:
    """Of several questions, separated by `;`, the page need answer only one."""
    framed = [page.framed_words[unit.index] for unit in page.units]
    questions = [each.strip() for each in question.split(";") if each.strip()][:_MAX_QUESTIONS]
    absent = [name for name in names_in(question) if not _has_name(page, name)]
    # A page that has one of the things that are listed answers a part of the question.
    for each in questions.copy():
        if len(listed := [item for item in items_of(each) if names_in(item)]) > 1 and absent:
            questions += listed
    evidence = max((_evidence(page, framed, each, absent) for each in questions), default=0)
    match: Match = "strong" if evidence >= _STRONG else "weak" if evidence else "none"
    missing = dict.fromkeys([*(name.text for name in absent), *_missing_words(page, question)])
    # Pieces tell less than words do, so any miss by them may be a near one.
    is_rough = match == "weak" and any(map(is_piece, distinctive_words(question)))
    return Verdict(
        match=match,
        missing_words=tuple(word for word in missing if len(word) <= _MAX_WORD_CHARS)[
            :_MAX_MISSING
        ],
        nearness=1 if is_rough else min(evidence / _STRONG, 1),
        is_foreign=_is_foreign(page, question),
        lacks_identifier=bool(absent),
    )


def verdict_of(source: Source) -> Verdict:
    """Of a provider that has compared the page with all others of its site."""
    return Verdict(
        match=source.match or "weak",
        missing_words=source.missing_words,
        nearness=min(max(score for _, _, score in source.spans), 1),
        is_foreign=False,
        lacks_identifier=any(map(names_in, source.missing_words)),
    )


def _evidence(page: Page, framed: Sequence[str], question: str, absent: Sequence[Name]) -> float:
    """The share of the question in one unit, in a few together, and among the page's topics."""
    names = names_in(question)
    words = distinctive_words(_without(names, question))
    words = _without_seams(page, words)
    if not words and not names:
        words = [*content_words(question)] or normal(question).split()[:_MAX_MISSING]
    places = [_places_of_word(page, framed, word) for word in words]
    places += [[] if name in absent else _places_of_name(page, framed, name) for name in names]
    # The page is about the words of its title throughout.
    in_title = [has_word(page.subject, word) for word in words]
    in_title += [name not in absent and normal(name.text) in page.subject for name in names]
    others = [found for found, is_subject in zip(places, in_title, strict=True) if not is_subject]
    together = 2 * sum(in_title) + _most_together(others, 0) + _most_together(others, _NEAR_UNITS)
    # On a short page, one mention makes a topic.
    often = min(_TOPIC_UNITS, 1 + len(framed) // _TOPIC_UNITS)
    topics = sum(min(math.log(1 + len(found), 1 + often), 1) for found in places)
    if not together:
        return 0
    evidence = (together + topics) / (3 * len(places))
    lacking = sum(name in absent for name in names)
    if names and 2 * lacking >= len(names):
        return min(evidence, _STRONG) / 2
    # German gives every noun a capital.
    capitals = [] if language_of(normal(question)) == "German" else _PROPER_NAME.findall(question)
    proper = set(distinctive_words(" ".join(capitals))).intersection(words)
    lacking += sum(not has_word(page.words, word) for word in proper)
    penalty = _NAME_MISSING * lacking / (len(proper) + len(names)) if lacking else 0
    return max(evidence - penalty, evidence / 2)


def _without(names: Sequence[Name], question: str) -> str:
    for name in names:
        question = name.removed_from(question)
    return question


def _without_seams(page: Page, words: Sequence[str]) -> list[str]:
    """Without spaces, a piece is where two words meet if the page has those around it."""
    found = {index for index, word in enumerate(words) if has_word(page.words, word)}

    def is_seam(index: int, word: str) -> bool:
        overlapping = range(index - len(word) + 1, index + len(word))
        least = _SEAM_NEIGHBOURS.get(len(word), math.inf)
        return is_piece(word) and len(found.intersection(overlapping)) >= least

    return [word for index, word in enumerate(words) if index in found or not is_seam(index, word)]


def _places_of_word(page: Page, framed: Sequence[str], word: str) -> list[int]:
    stop_if_abandoned()
    if not has_word(page.words, word):
        return []
    return [index for index, words in enumerate(framed) if has_word(words, word)]


def _places_of_name(page: Page, framed: Sequence[str], name: Name) -> list[int]:
    if name.is_symbol:
        return [index for index, unit in enumerate(page.units) if name.count(unit.text)]
    words = normal(name.member).strip()
    return [index for index, own in enumerate(framed) if words in own]


def _has_name(page: Page, name: Name) -> bool:
    titles = [page.result.title or "", *(page.title(each) for each in page.headings)]
    if any(map(name.count, titles)) or any(name.count(unit.text) for unit in page.all_units):
        return True
    # A manual has `wait()` under `Popen`, and may never write `Popen.wait`.
    return name.member != name.text and normal(name.member) in page.words


def _most_together(places: Sequence[Sequence[int]], reach: int) -> int:
    counts: Counter[int] = Counter()
    for found in places:
        counts.update({index + step for index in found for step in range(-reach, reach + 1)})
    return max(counts.values(), default=0)


def _missing_words(page: Page, question: str) -> Iterator[str]:
    """As they were typed. Of a script without spaces, the runs that the page has no piece of."""
    for typed in _TYPED_WORD.findall(_without(names_in(question), question)):
        words = distinctive_words(typed)
        if any(map(is_piece, words)):
            yield from _missing_runs(page, normal(typed).strip(), words)
        elif words and not any(has_word(page.words, word) for word in words):
            yield typed


def _missing_runs(page: Page, text: str, pieces: Sequence[str]) -> Iterator[str]:
    found, lacking = set[int](), set[int]()
    for piece in pieces:
        at = text.find(piece)
        (found if has_word(page.words, piece) else lacking).update(range(at, at + len(piece)))
    for is_missing, indexes in groupby(range(len(text)), (lacking - found).__contains__):
        if is_missing and len(run := "".join(text[index] for index in indexes)) > 1:
            yield run


def _is_foreign(page: Page, question: str) -> bool:
    asked = language_of(normal(_without(names_in(question), question)))
    step = 1 + len(page.words) // _SAMPLE_CHARS
    sample = "".join(unit.words[:200] for unit in page.all_units[::step])
    written = language_of(sample[: 2 * _SAMPLE_CHARS])
    # Keywords show no language, but they do show a script.
    return asked != written if asked else bool(written and written.isupper())
