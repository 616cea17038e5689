"""BM25 over pieces of words, which needs no stemmer, dictionary or spaces between words."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from websearch._focus.passages import Passage

_MAX_TERMS = 200
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
# An answer often sits a sentence away from the words of the question.
_BLOCK_WEIGHT = 1.0
_NEIGHBOUR_WEIGHT = 0.2

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_RUNS = re.compile(rf"([{_IDEOGRAPHS}]+)|[^ {_IDEOGRAPHS}]+")
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,2000}\)")
# Not `\W`, which would also split at the vowel signs of Thai and Hindi.
_PUNCTUATION = re.compile(
    r"[\x00-/:-@\[-`{-\xbf\u060c\u061f\u0964\u2000-\u206f\u3000-\u3003\u3008-\u3011]+"
)
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")


def _normal(text: str) -> str:
    text = _LINK_TARGET.sub(" ", text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return f" {_PUNCTUATION.sub(' ', text)} "


def _terms(focus: str) -> Iterator[str]:
    for run in _RUNS.finditer(_normal(focus)):
        if run[1]:
            yield from run[0]
            yield from _grams(run[0], 2)
        else:
            word = f" {run[0]} "
            yield word
            yield from _grams(word, 4)


def _grams(word: str, size: int) -> Iterator[str]:
    return (word[index : index + size] for index in range(len(word) - size + 1))


def _scores(documents: Sequence[str], terms: Sequence[str]) -> list[float]:
    average = sum(map(len, documents)) / len(documents)
    damping = [
        _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(document) / average)
        for document in documents
    ]
    scores = [0.0] * len(documents)
    for term in terms:
        hits = [index for index, document in enumerate(documents) if term in document]
        rarity = math.log(1 + (len(documents) - len(hits) + 0.5) / (len(hits) + 0.5))
        for index in hits:
            count = documents[index].count(term)
            scores[index] += rarity * count / (count + damping[index])
    return scores


def ranked(text: str, passages: Sequence[Passage], focus: str) -> list[int]:
    """Indexes of the passages that bear on the focus, best first."""
    terms = list(dict.fromkeys(_terms(focus)))[:_MAX_TERMS]
    if not terms or not passages:
        return []
    words = [_normal(text[passage.start : passage.end]) for passage in passages]
    groups = [list(group) for _, group in groupby(range(len(words)), lambda i: passages[i].block)]
    blocks = [
        _normal(" ".join(text[start:end] for start, end in passages[group[0]].block.headings[-2:]))
        + "".join(words[index] for index in group)
        for group in groups
    ]
    own = _scores(words, terms)
    scores = own.copy()
    for group, block_score in zip(groups, _scores(blocks, terms), strict=True):
        for index in group:
            around = own[max(index - 1, 0) : index] + own[index + 1 : index + 2]
            scores[index] += _BLOCK_WEIGHT * block_score + _NEIGHBOUR_WEIGHT * sum(around)
    return sorted((i for i, score in enumerate(scores) if score > 0), key=lambda i: -scores[i])
