"""HTML to the Markdown of what a person came to the page for."""

import attrs
import turbohtml

__all__ = ["Extracted", "extract"]


@attrs.frozen
class Extracted:
    markdown: str
    title: str | None
    whole_page: bool
    needs_javascript: bool


def extract(html: str | bytes, url: str, *, charset: str | None = None) -> Extracted:
    document = turbohtml.parse(html, encoding=charset if isinstance(html, bytes) else None)
    title = document.select_one("title")
    scripted = document.select_one("script") is not None
    document.resolve_links(url)
    document.remove("head, script, style")
    markdown = (document.main_content() or document).to_markdown()
    return Extracted(markdown, title.text if title else None, False, scripted and not markdown)
