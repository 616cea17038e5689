"""The fetch provider: which links it claims, and which reader serves each."""

import re

from attrs import evolve

from websearch import Context, ErrorCode, FetchRequest, FetchResult, Freshness, WebError
from websearch_github._links import Link, parse_link
from websearch_github._settings import Service, Settings

# There the same names belong to other repositories.
_ENTERPRISE = re.compile(r"/api/v3(/|$)|\.ghe\.com(/|$)", re.IGNORECASE)
_API_MAX_AGE = 60


class GitHubReader(Service):
    description = "Issues, pull requests, files, folders and releases on GitHub, through its API."
    pricing = "Free: 60 requests an hour, or 5,000 with a token"
    renders = False

    def claims(self, request: FetchRequest, context: Context[Settings]) -> bool:
        return _link(request, context) is not None

    def claimed_sites(self, context: Context[Settings]) -> list[str]:
        return [] if _ENTERPRISE.search(context.settings.base_url) else ["github.com"]

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        # A search, or a link that is not claimed, should not pay for these imports.
        from websearch_github._api import Api
        from websearch_github._contents import read_contents
        from websearch_github._releases import read_release
        from websearch_github._threads import read_thread

        if (link := _link(request, context)) is None:
            cause = "github reads only threads, files, folders and releases, on github.com's API."
            raise WebError(ErrorCode.INVALID_URL, cause, remedy="Use another fetch provider.")
        api = Api(context)
        if link.kind in ("issues", "pull"):
            page = await read_thread(link, api)
        elif link.kind == "releases":
            page = await read_release(link, api)
        else:
            page = await read_contents(link, request, api)
        # What a token opened may be private, and a cache may be shared.
        return evolve(page, freshness=Freshness(storable=not api.has_token, seconds=_API_MAX_AGE))


def _link(request: FetchRequest, context: Context[Settings]) -> Link | None:
    return None if _ENTERPRISE.search(context.settings.base_url) else parse_link(request.url)
