"""Scoring a caller's own texts for a question, with the ranker that is set."""

from websearch._call.checking import invalid
from websearch._call.focusing import Focusing
from websearch._values import FetchResult

_MAX_TEXTS = 5000
_MAX_CHARS = 500_000


async def rank(focusing: Focusing, texts: object) -> list[float]:
    """Each text is ranked as a page is, so a ranker never has to cut a long one short."""
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise invalid("texts must be a list of texts.")
    size = sum(map(len, texts))
    if len(texts) > _MAX_TEXTS or size > _MAX_CHARS:
        cause = f"At most {_MAX_TEXTS:,} texts of {_MAX_CHARS:,} characters in all can be ranked."
        raise invalid(cause, "Give fewer.")
    pages = [FetchResult(url="", content=text, format="text") for text in texts]
    focusing.keep = False
    return await focusing.ranked(pages, lambda ranked, by: ranked.page_scores(by and by[0]))
