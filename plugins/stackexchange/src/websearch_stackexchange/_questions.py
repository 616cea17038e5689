"""Reading the question that a link leads to, with all its answers."""

import asyncio
import html

import httpx
from attrs import evolve, frozen

from websearch import Context, ErrorCode, FetchRequest, FetchResult, WebError
from websearch_stackexchange._api import W, ask, iso_time, turn
from websearch_stackexchange._links import Link, parse_link
from websearch_stackexchange._page import question_html
from websearch_stackexchange._replies import Answer, Answers, Question, Questions
from websearch_stackexchange._settings import Settings


@frozen
class Reader:
    context: Context[Settings]
    filter: str

    async def read(self, link: Link, request: FetchRequest) -> FetchResult:
        link, question = await self._question(link)
        if moved := question.migrated_to:
            target = f"{moved.other_site.site_url}/q/{moved.question_id}"
            if request.on_redirect:
                request.on_redirect(target, 301)
            link, question = await self._question(parse_link(target) or link)
        if not parse_link(question.link):  # a company's own server has other posts under these ids
            raise self.context.page_error("The reply is not about a public site.")
        answers, gaps = await self._answers(link, question)
        url, notes = question.link, []
        if link.answer in {each.answer_id for each in answers}:
            url += f"/{link.answer}"
        elif link.answer and not gaps:
            notes.append(
                f"The linked answer, {link.answer}, is not there. It may have been deleted."
            )
        response = httpx.Response(
            200,
            html=question_html(question, answers, link.answer),
            request=httpx.Request("GET", url),
            extensions={"all_content": True},
        )
        return evolve(
            await self.context.convert(response, request),
            title=html.unescape(question.title),
            published_at=iso_time(question.creation_date),
            warnings=[*gaps, *notes],
            truncated=bool(gaps),
            cacheable=not gaps,
        )

    async def _question(self, link: Link) -> tuple[Link, Question]:
        """All posts share one series of ids, and the sites take either kind in either link."""
        post = link.question or link.answer
        if link.question and (found := await self._ask(f"questions/{post}", link, Questions)).items:
            return link, found.items[0]
        if answers := (await self._ask(f"answers/{link.answer or post}", link, Answers)).items:
            link = Link(link.site, answers[0].question_id, answers[0].answer_id)
        elif not link.question:
            link = Link(link.site, post, None)
        else:
            raise _not_found(link)
        if not (found := await self._ask(f"questions/{link.question}", link, Questions)).items:
            raise _not_found(link)
        return link, found.items[0]

    async def _answers(self, link: Link, question: Question) -> tuple[list[Answer], list[str]]:
        """They come with the question. Should some not, they are asked for page by page."""
        known, problem = {each.answer_id: each for each in question.answers}, ""
        method, page, has_more = f"questions/{question.question_id}/answers", 0, True
        try:
            async with asyncio.timeout(self.context.time_left() * 0.7):
                while has_more and len(known) < question.answer_count:
                    page += 1
                    paging = {"page": page, "pagesize": 100}
                    reply = await self._ask(method, link, Answers, sort="votes", **paging)
                    known |= {each.answer_id: each for each in reply.items}
                    has_more = bool(reply.has_more and reply.items)
        except (WebError, httpx.RequestError, TimeoutError) as error:
            problem = str(error) or "The rest did not come in time."
        if len(known) >= question.answer_count:
            return list(known.values()), []
        gap = f"Only {len(known)} of the {question.answer_count} answers were read. {problem}"
        if not known:
            raise WebError(ErrorCode.PROVIDER_ERROR, gap.strip())
        return list(known.values()), [gap]

    async def _ask(self, method: str, link: Link, cls: type[W], **more: str | int) -> W:
        params = {"site": link.site, "filter": self.filter, **more}
        async with turn(self.context):
            return await ask(method, params, cls, self.context)


def _not_found(link: Link) -> WebError:
    cause = f"The API has no such post on {link.site}. It may have been deleted or moved."
    return WebError(ErrorCode.PROVIDER_ERROR, cause)
