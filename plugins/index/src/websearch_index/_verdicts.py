"""Whether a page answers a query, as far as the site's words can tell. Pure functions."""

import math
from collections.abc import Iterable, Mapping, Sequence

from websearch_index._ranking import Hit
from websearch_index._words import Term

# One mention of every word scores about 1 for each unit of their weight. A question of many words
# is answered by a smaller share of them, so the score that it needs falls with their number.
_STRONG = 1.65
_LACKS_IDENTIFIER = 0.7
_PIECES_IN_A_WORD = 2
_MAX_MISSING = 10


def nearness(hits: Sequence[Hit], weights: Mapping[Term, float], missing: Iterable[Term]) -> float:
    """From 0 to 1, where the match is strong. `missing` are the terms that the page lacks."""
    asked = {bit: term for bit, term in enumerate(weights) if term.shown}
    exact = {bit for bit, term in asked.items() if term.is_exact}
    for hit in hits:
        held = {bit for bit in asked if hit.terms >> bit & 1}
        # An identifier says by itself what the question is about.
        if exact <= held and len(held) >= (len(asked) / 2 if exact else len(asked)):
            return 1
    words = sum(1 / _PIECES_IN_A_WORD if term.is_piece else 1 for term in asked.values())
    score = max(hit.own_score for hit in hits)
    evidence = score / sum(map(weights.__getitem__, asked.values())) * math.sqrt(words)
    return min(evidence / _STRONG, _LACKS_IDENTIFIER if any(t.is_exact for t in missing) else 1)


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
