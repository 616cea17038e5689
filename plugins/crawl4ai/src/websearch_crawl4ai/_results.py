"""Turning the server's result for one URL into a page, or into the page's failure."""

import re
from typing import Any, Literal

from attrs import frozen

from websearch import Context, FetchResult, WebError
from websearch_crawl4ai._settings import Settings

# The browser's own words, which the server wraps in file paths and lines of its source.
_BROWSER_ERROR = re.compile(r"net::ERR_\w+|Timeout \d+ms exceeded|Download is starting")


@frozen
class Markdown:
    raw_markdown: str | None = None
    fit_markdown: str | None = None
    markdown_with_citations: str | None = None
    references_markdown: str | None = None


@frozen
class Crawled:
    success: bool
    url: str | None = None
    redirected_url: str | None = None
    status_code: int | None = None
    redirected_status_code: int | None = None
    error_message: str | None = None
    markdown: Markdown | None = None
    cleaned_html: str | None = None
    html: str | None = None
    metadata: Any = None  # the page's own meta tags, so of any shape

    @property
    def last_status(self) -> int | None:
        """`status_code` is that of the first hop, and servers before 0.8.5 give no other."""
        moved = self.status_code in (301, 302, 303, 307, 308)
        return self.redirected_status_code or (None if moved else self.status_code)

    @property
    def title(self) -> str | None:
        title = self.metadata.get("title") if isinstance(self.metadata, dict) else None
        return title if isinstance(title, str) else None


def page_of(crawled: Crawled, url: str, context: Context[Settings]) -> FetchResult:
    warnings = []
    if not crawled.success:
        reason = crawled.error_message or "no reason given"
        if (crawled.last_status or 0) < 300:
            raise page_failure(reason, context)
        warnings.append(f"crawl4ai warns: {context.quote(reason)}.")
    content, form = _content(crawled, context.settings.markdown_mode)
    limit = context.settings.max_content_chars or len(content)
    if len(content) > limit:
        warnings.append(
            f"Only the first {limit:,} of {len(content):,} characters were kept "
            "(providers.crawl4ai.max_content_chars)."
        )
    return FetchResult(
        url=crawled.redirected_url or url,
        content=content[:limit],
        status_code=crawled.last_status,
        title=crawled.title,
        format=form,
        truncated=len(content) > limit,
        warnings=warnings,
    )


def page_failure(reason: str, context: Context[Settings]) -> WebError:
    found = _BROWSER_ERROR.search(reason)
    return context.page_error(found[0] if found else reason)


def _content(crawled: Crawled, mode: str) -> tuple[str, Literal["markdown", "html"]]:
    markdown = crawled.markdown or Markdown()
    wanted = {"fit": markdown.fit_markdown, "citations": _with_references(markdown)}.get(mode)
    if text := _first_with_text(wanted, markdown.raw_markdown):
        return text, "markdown"
    html = _first_with_text(crawled.cleaned_html, crawled.html)
    return html, "html" if html else "markdown"


def _with_references(markdown: Markdown) -> str:
    """The marks are of no use without their list. A page without links gets no empty heading."""
    text = _first_with_text(markdown.markdown_with_citations)
    references = markdown.references_markdown or ""
    if text and references.strip() not in ("", "## References"):
        return f"{text.rstrip()}\n\n{references.lstrip()}"
    return text


def _first_with_text(*texts: str | None) -> str:
    return next((text for text in texts if text and not text.isspace()), "")
