"""Jina Reader: request, reply, errors."""

import re
from typing import Any

import httpx
from attrs import frozen

from websearch import (
    Context,
    ErrorCode,
    FetchRequest,
    FetchResult,
    Link,
    Message,
    WebError,
    without_section,
)
from websearch_jina._service import Jina, Settings
from websearch_jina._targets import reason_to_decline

_TARGET_STATUS = re.compile(r"^Target URL returned error (\d{3})\b", re.MULTILINE)
_USE_A_KEY = Message(
    "jina.use-key",
    'To use a key, which is billed, run "websearch keys set jina" '
    'or "websearch config set providers.jina.api_key_env JINA_API_KEY".',
)


@frozen
class Page:
    content: str | None = None
    title: str | None = None
    warning: str | None = None
    html: str | None = None
    links: Any = None  # pairs of text and address; odd ones must not cost the page


@frozen
class Reply:
    data: Page


class JinaFetch(Jina):
    label = "Jina Reader"
    description = "Renders pages on Jina's servers, so each URL goes to a third party."
    billing = "tokens"
    pricing = "Free without a key, at 20 requests a minute; with a key, billed by output tokens"
    api_key_optional = True
    fetch_options = ("raw", "links")

    async def fetch(self, request: FetchRequest, context: Context[Settings]) -> FetchResult:
        url = httpx.URL(request.url)
        if reason := reason_to_decline(url, context.settings.base_url):
            cause = f"The URL {reason}, so it was not sent to jina."
            remedy = "Give the page's public address, or use another provider, such as http."
            raise WebError(ErrorCode.INVALID_URL, cause, remedy=remedy)
        response = await _ask(url, request, context)
        if not response.is_success:
            raise _refusal(response, context)
        page = _text_page(response) or context.read(response, Reply).data
        # A target's failure arrives as a 200, and only a warning gives its status.
        failure = _TARGET_STATUS.search(page.warning or "")
        is_html = request.raw and page.html is not None
        content = page.html if is_html else page.content
        if content is None and not failure:
            raise context.page_error(page.warning)
        warnings = [
            f"jina warns: {context.quote(line)}."
            for line in (page.warning or "").splitlines()[:10]
            if line.strip() and not _TARGET_STATUS.match(line)
        ]
        if request.raw and not is_html:
            warnings.append("jina gave no HTML for this page, so this is its text.")
        if request.links and not isinstance(page.links, list):
            warnings.append("jina gave no list of links for this page.")
        return FetchResult(
            url=request.url,
            content=content or "",
            format="html" if is_html else "markdown",
            status_code=int(failure[1]) if failure else None,
            title=page.title,
            links=_links(page.links),
            warnings=warnings,
        )


async def _ask(url: httpx.URL, request: FetchRequest, context: Context[Settings]) -> httpx.Response:
    """Always a POST: Reader decodes the path of a GET, so `C%23` would become `C#`."""
    # Always live, at the same price. Under any other age, a failed visit silently gives a copy
    # that may be days old.
    headers = {"Accept": "application/json", "X-No-Cache": "true", **context.auth_headers()}
    if not request.store:
        headers["DNT"] = "1"
    if request.raw:
        headers["X-Respond-With"] = "html"
    if request.links:
        headers["X-With-Links-Summary"] = "all"
    body = {"url": without_section(str(url))}
    return await context.http.post(f"{context.settings.base_url}/", json=body, headers=headers)


def _links(pairs: object) -> list[Link]:
    links = []
    for pair in pairs if isinstance(pairs, list) else ():
        match pair:
            case [str(text), str(url)]:
                links.append(Link(url=url, text=text))
    return links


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
        return context.error(response, code=ErrorCode.INVALID_URL)
    # The second is a 403, but means that the page keeps failing.
    if name in ("AssertionFailureError", "OperationNotAllowedError"):
        return context.page_error(context.error_field(response, "message"))
    if context.api_key is None and status in (401, 429):
        first = "Wait, then try again." if status == 429 else "Try another fetch provider."
        return context.error(
            response, remedy=Message("jina.advice", "{first} {key}", first=first, key=_USE_A_KEY)
        )
    if status == 402:
        remedy = 'Add tokens, or run "websearch keys remove jina" to read for free.'
        return context.error(response, remedy=remedy)
    return context.error(response)
