"""Jina's rerank, with which LibreChat chooses the parts of a page that its model sees."""

from pydantic import Field

from websearch_server._dialect import Dialect, Endpoint
from websearch_server._fields import Fields
from websearch_server._service import Service

# After 10 s LibreChat takes a page's first lines. Before that, a slow ranker gives way to lexical.
_SECONDS = 8


class Document(Fields):
    text: str


class Rerank(Fields):
    query: str
    documents: list[str | Document]
    top_n: int | None = Field(None, ge=1)
    return_documents: bool = True

    usual = {"return_embeddings": False}


async def _rerank(asked: Rerank, service: Service) -> object:
    texts = [each if isinstance(each, str) else each.text for each in asked.documents]
    ranking = await service.rank(asked.query, texts, timeout=service.at_most(_SECONDS))
    best = sorted(enumerate(ranking.scores), key=lambda pair: -pair[1])[: asked.top_n]
    results = [
        {"index": index, "relevance_score": score}
        | ({"document": {"text": texts[index]}} if asked.return_documents else {})
        for index, score in best
    ]
    return {"results": results, "warnings": [*asked.warnings(), *ranking.warnings]}


DIALECT = Dialect(
    [Endpoint(["/jina/v1/rerank"], Rerank, _rerank)],
    lambda error: {"detail": error.message, "code": error.code},
)
