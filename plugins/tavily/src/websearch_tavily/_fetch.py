"""Tavily's `/extract`. It never tells the status of the page."""

from attrs import field, frozen

from websearch import Context, FetchRequest, FetchResult, WebError
from websearch_tavily._credits import Usage, count_credits
from websearch_tavily._service import Settings, Tavily, post, refusal

_CREDITS_A_PAGE = {"basic": 0.2, "advanced": 0.4}


@frozen
class Page:
    raw_content: str
    url: str | None = None
    title: str | None = None


@frozen
class Failure:
    error: str | None = None


@frozen
class Reply:
    results: list[Page]
    failed_results: list[Failure] = field(factory=list)
    usage: Usage | None = None


class TavilyFetch(Tavily):
    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        depth = context.settings.extract_depth
        body = {
            "urls": [request.url],
            "format": "markdown",
            "extract_depth": depth,
            # Tavily takes 1 to 60 s. A second less than ours lets its own reason arrive.
            "timeout": int(min(max(context.time_left() - 1, 1), 60)),
        }
        response = await post(context, "/extract", body)
        if response.status_code == 400:
            raise context.error(response, code="WEB_INVALID_URL", remedy="Check the URL.")
        if not response.is_success:
            raise refusal(response, context)
        reply = context.read(response, Reply)
        if not reply.results:
            reason = reply.failed_results[0].error if reply.failed_results else None
            said = f" It said: {context.quote(reason)}." if reason else ""
            message = f"tavily could not read the page.{said} Check the URL, or try another reader."
            raise WebError("WEB_PROVIDER_ERROR", message)
        count_credits(context, reply.usage, _CREDITS_A_PAGE[depth])
        page = reply.results[0]
        return FetchResult(url=page.url or request.url, title=page.title, content=page.raw_content)
