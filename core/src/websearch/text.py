"""The text analysis behind passages, for a provider that searches pages of its own."""

from websearch._passages.names import identifiers
from websearch._passages.sections import Section, sections
from websearch._passages.words import distinctive_words, words

__all__ = ["Section", "distinctive_words", "identifiers", "sections", "words"]
