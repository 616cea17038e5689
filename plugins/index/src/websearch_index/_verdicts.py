"""Whether a page answers a query, as far as the site's words can tell. Pure functions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from websearch_index._ranking import Hit
from websearch_index._words import Term

_STRONG = 0.5
_MAX_MISSING = 10


def coverage(hits: Sequence[Hit], weights: Mapping[Term, float]) -> float:
    """The share of what is asked that one section holds. A rare word counts for more."""
    asked = {bit: weight for bit, (term, weight) in enumerate(weights.items()) if term.shown}
    held = (sum(asked[bit] for bit in asked if hit.terms >> bit & 1) for hit in hits)
    return max(held) / sum(asked.values()) if asked else 0


def match_of(share: float, missing: Iterable[Term]) -> Literal["strong", "weak"]:
    return "strong" if share >= _STRONG and not any(term.is_exact for term in missing) else "weak"


def without_seams(terms: Sequence[Term], known: Iterable[Term]) -> list[Term]:
    """Without the pieces that only join two words: those of which every character is `known`."""
    known = set(known)
    characters = {each for term in known if term.is_piece for each in term.phrase}
    return [
        term
        for term in terms
        if term in known or not (term.is_piece and characters.issuperset(term.phrase))
    ]


def named(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(term.shown for term in terms if term.shown)[:_MAX_MISSING]
