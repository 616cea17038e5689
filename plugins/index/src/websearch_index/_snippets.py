"""The part of a section that bears most on a query. Pure functions."""

import re
from collections.abc import Mapping

from websearch_index._words import Term, indexed_words

_CHARS = 300
_STEM_CHARS = 5
_SENTENCE = re.compile(r"\S.{0,240}?(?:[.!?:](?= )|[。！？]|$)|\S.{0,200}(?= )|\S.{0,200}")


def snippet(text: str, weights: Mapping[Term, float]) -> str:
    """The best sentence, with those around it that fit."""
    text = " ".join(text.split())
    if len(text) <= _CHARS:
        return text

    def score(sentence: re.Match[str]) -> float:
        own = f" {indexed_words(sentence[0])}"
        return sum(weight for term, weight in weights.items() if f" {_stem(term)}" in own)

    sentences = list(_SENTENCE.finditer(text))
    best = max(sentences, key=score)
    end = max(each.end() for each in sentences if each.end() <= best.start() + _CHARS)
    start = min(each.start() for each in sentences if each.start() >= end - _CHARS)
    return f"{'… ' * (start > 0)}{text[start:end]}{' …' * (end < len(text))}"


def _stem(term: Term) -> str:
    return term.phrase if term.is_exact or " " in term.phrase else term.phrase[:_STEM_CHARS]
