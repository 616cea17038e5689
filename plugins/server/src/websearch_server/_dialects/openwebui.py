"""Open WebUI's external search engine and external loader. Both replies are bare lists."""

from websearch import FetchResult, WebError
from websearch_server._dialect import Dialect, Endpoint, Urls
from websearch_server._fields import Fields
from websearch_server._service import Pages, Service, is_failure_of_page


class Search(Fields):
    query: str
    count: int | None = None


class Load(Fields):
    urls: Urls


async def _search(asked: Search, service: Service) -> object:
    result = await service.search(asked.query, max_results=asked.count)
    # It may drop a row whose snippet is null.
    rows = [
        {"link": source.url, "title": source.title, "snippet": source.snippet or ""}
        for source in result.sources
    ]
    if rows and (warnings := [*asked.warnings(), *result.warnings]):
        rows[0]["warnings"] = " ".join(warnings)
    return rows


async def _load(asked: Load, service: Service) -> object:
    """It takes an error status for a page without text, so a reason has to come as a document.

    A batch is a search's hits, which it would index and cite. There a dead link is left out.
    """
    pages: Pages
    if len(set(asked.urls)) == 1:
        pages = {asked.urls[0]: await service.page_or_error(asked.urls[0])}
    else:
        pages = await service.pages(asked.urls)
        pages = {url: page for url, page in pages.items() if not is_failure_of_page(page)}
    return [_document(url, page, asked.warnings()) for url, page in pages.items()]


def _document(url: str, page: FetchResult | WebError, warnings: list[str]) -> object:
    # It drops the hits whose link is no page's `source`, so that is never the final URL.
    metadata = {"source": url}
    if isinstance(page, WebError):
        content = f"[Error: the page could not be read, and this is not its text. {page}]"
        metadata |= {"title": f"Error: {url}", "error": page.code}
    else:
        content, warnings = page.content, [*warnings, *page.warnings]
        metadata["title"] = page.title or url
    if warnings:
        metadata["warnings"] = " ".join(warnings)
    return {"page_content": content, "metadata": metadata}


DIALECT = Dialect(
    [Endpoint(["/openwebui/search"], Search, _search), Endpoint(["/openwebui/load"], Load, _load)],
    lambda error: {"detail": error.message, "code": error.code},
)
