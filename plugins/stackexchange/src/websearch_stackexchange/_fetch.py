"""The fetch provider, which claims the links to questions and answers."""

from websearch import Context, ErrorCode, FetchRequest, FetchResult, WebError
from websearch_stackexchange._links import DOMAINS, parse_link
from websearch_stackexchange._settings import Service, Settings


class StackExchangeReader(Service):
    description = "A question with its answers, from any Stack Exchange site, through its API."
    renders = False

    def __init__(self) -> None:
        self._filters: dict[str, str] = {}

    def claims(self, request: FetchRequest, context: Context[Settings]) -> bool:
        return parse_link(request.url) is not None

    def claimed_sites(self, context: Context[Settings]) -> tuple[str, ...]:
        return DOMAINS

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        # A search, or a link that is not claimed, should not pay for these imports.
        from websearch_stackexchange._filter import filter_for
        from websearch_stackexchange._questions import Reader

        if (link := parse_link(request.url)) is None:
            cause = "stackexchange reads only the questions and answers of Stack Exchange's sites."
            raise WebError(ErrorCode.INVALID_URL, cause, remedy="Use another fetch provider.")
        return await Reader(context, await filter_for(context, self._filters)).read(link, request)
