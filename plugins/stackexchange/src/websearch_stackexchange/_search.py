"""Stack Exchange's search of questions: request and reply."""

import calendar
import re

from attrs import frozen

from websearch import Context, SearchRequest, SearchResult, Source
from websearch_stackexchange._api import Wrapper, ask, iso_time, turn
from websearch_stackexchange._settings import Service, Settings

_BODY_CHARS = 800
_CUT_MARKUP = re.compile(r"<[^<>]*\Z|&#?\w*\Z")
_SYNTAX = re.compile(r'"|(?<!\S)(?:\[[^\s\]]+\]|-\w|\w+:[^\s:/])')
_SIMILAR = "No question has all the words of the query. These are the most similar ones."


@frozen
class Question:
    link: str
    title: str | None = None
    body: str | None = None
    creation_date: int | None = None
    score: int | None = None  # votes, not relevance
    is_answered: bool | None = None

    @property
    def snippet(self) -> str:
        body = self.body or ""
        if len(body) > _BODY_CHARS:
            body = _CUT_MARKUP.sub("", body[:_BODY_CHARS]) + "…"
        if self.is_answered is None or self.score is None:
            return body
        return f"{'Answered' if self.is_answered else 'Unanswered'}, score {self.score}. {body}"


@frozen
class Reply(Wrapper):
    items: list[Question]


class StackExchange(Service):
    description = "Questions on Stack Overflow or another Stack Exchange site."
    filters = ("time_range", "published_after", "published_before")

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        questions, warnings = await _ask("search/advanced", "q", request, context), []
        # A search for similar questions knows no phrases, tags or other operators.
        if not questions and len(request.query.split()) > 1 and not _SYNTAX.search(request.query):
            questions = await _ask("similar", "title", request, context)
            warnings = [_SIMILAR] if questions else []
        sources = [
            Source(
                url=q.link, title=q.title, snippet=q.snippet, published_at=iso_time(q.creation_date)
            )
            for q in questions
        ]
        return SearchResult(sources=sources, warnings=warnings)


async def _ask(
    method: str, query_field: str, request: SearchRequest, context: Context[Settings]
) -> list[Question]:
    params = {query_field: request.query, **_params(request, context)}
    async with turn(context):
        return (await ask(method, params, Reply, context)).items


def _params(request: SearchRequest, context: Context[Settings]) -> dict[str, str | int]:
    params: dict[str, str | int] = {
        "site": context.settings.site,
        "sort": "relevance",
        "order": "desc",
        "pagesize": request.max_results,
        "filter": "withbody",
    }
    if request.published_after:
        params["fromdate"] = max(calendar.timegm(request.published_after.timetuple()), 0)
    if request.published_before:
        params["todate"] = max(calendar.timegm(request.published_before.timetuple()) + 86399, 0)
    return params
