"""Choosing the passages of a page that best answer a question. Pure functions, with no model."""

from websearch._focus.excerpt import excerpt
from websearch._focus.passages import split_passages
from websearch._focus.ranking import ranked

__all__ = ["best_passages"]


def best_passages(text: str, focus: str, max_chars: int) -> str | None:
    """A page that fits comes back whole. None if nothing in it bears on the focus."""
    if len(text) <= max_chars:
        return text
    passages = split_passages(text, max_chars)
    return excerpt(text, passages, ranked(text, passages, focus), max_chars) or None
