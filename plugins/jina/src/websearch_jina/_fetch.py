"""Jina Reader: settings, request, reply, errors."""

import re

import httpx
from attrs import frozen

from websearch import Context, FetchRequest, FetchResult, WebError, setting
from websearch_jina._targets import READER, reason_to_decline

_TARGET_STATUS = re.compile(r"^Target URL returned error (\d{3})\b", re.MULTILINE)
_USE_A_KEY = (
    'To use a key, which is billed, run "websearch keys set jina" '
    'or "websearch config set providers.jina.api_key_env JINA_API_KEY".'
)


@frozen(kw_only=True)
class Settings:
    base_url: str = setting(READER, description="The service's address.")


@frozen
class Page:
    content: str | None = None
    title: str | None = None
    warning: str | None = None


@frozen
class Reply:
    data: Page


class Jina:
    id = "jina"
    label = "Jina Reader"
    description = "Renders pages on Jina's servers, so each URL goes to a third party."
    billing = "free"
    pricing = "Free without a key, at 20 requests a minute; with a key, billed by output tokens"
    pricing_url = "https://jina.ai/reader#pricing"
    configuration_url = "https://jina.ai/api-dashboard/key-manager"
    credential_hint = "Optional. A key raises the rate limit, and every page is then billed."
    # Not JINA_API_KEY: that is often set for embeddings, and would turn free reads into paid ones.
    api_key_env = "WEBSEARCH_JINA_API_KEY"
    api_key_optional = True
    settings_class = Settings

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        url = httpx.URL(request.url)
        if reason := reason_to_decline(url, context.settings.base_url):
            message = (
                f"The URL {reason}, so it was not sent to jina. "
                "Give the page's public address, or use another provider, such as http."
            )
            raise WebError("WEB_INVALID_URL", message)
        response = await _ask(url, context)
        if not response.is_success:
            raise _refusal(response, context)
        page = _text_page(response) or context.read(response, Reply).data
        # A target's failure arrives as a 200, and only a warning gives its status.
        failure = _TARGET_STATUS.search(page.warning or "")
        if page.content is None and not failure:
            raise context.page_error(page.warning)
        return FetchResult(
            url=request.url,
            content=page.content or "",
            status_code=int(failure[1]) if failure else None,
            title=page.title,
            warnings=[
                f"jina warns: {context.quote(line)}."
                for line in (page.warning or "").splitlines()[:10]
                if line.strip() and not _TARGET_STATUS.match(line)
            ],
        )


async def _ask(url: httpx.URL, context: Context[Settings]) -> httpx.Response:
    root = context.settings.base_url
    headers = {"Accept": "application/json", **context.auth_headers()}
    if url.fragment.startswith(("/", "!")):
        # A route in a single-page site. Only a POST carries a fragment.
        return await context.http.post(f"{root}/", json={"url": str(url)}, headers=headers)
    return await context.http.get(f"{root}/{url.copy_with(fragment=None)}", headers=headers)


def _text_page(response: httpx.Response) -> Page | None:
    """Reader's other form of reply, which comes when a gateway widens the Accept header."""
    if not response.content.startswith(b"Title:"):
        return None
    # Only the head counts: the page itself may hold the same words.
    head, found, content = response.text.partition("\nMarkdown Content:")
    title, *lines = head.split("\n")
    warnings = [line.removeprefix("Warning: ") for line in lines if line.startswith("Warning: ")]
    return Page(
        content=content.removeprefix("\n") if found else None,
        title=title.removeprefix("Title:"),
        warning="\n".join(warnings),
    )


def _refusal(response: httpx.Response, context: Context[Settings]) -> WebError:
    """The name tells a refusal of the target from a refusal of the caller."""
    status, name = response.status_code, context.error_field(response, "name")
    if status == 451 or name in ("AbuseAlleviationError", "ParamValidationError"):
        return context.error(response, code="WEB_INVALID_URL")
    if name == "AssertionFailureError":
        return context.page_error(context.error_field(response, "message"))
    if context.api_key is None and status in (401, 429):
        first = "Wait, then try again." if status == 429 else "Try another fetch provider."
        return context.error(response, remedy=f"{first} {_USE_A_KEY}")
    if status == 402:
        remedy = 'Add tokens, or run "websearch keys remove jina" to read for free.'
        return context.error(response, remedy=remedy)
    return context.error(response)
