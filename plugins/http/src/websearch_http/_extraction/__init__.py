"""HTML to the Markdown of what a person came to the page for."""

import contextlib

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
    try:
        document = turbohtml.parse(html, encoding=charset if isinstance(html, bytes) else None)
    except LookupError:
        document = turbohtml.parse(html)
    title = document.select_one("title")
    scripted = document.select_one("script") is not None
    with contextlib.suppress(ValueError):
        document.resolve_links(url)
    document.remove("head, script, style, svg, template")
    whole = document.to_markdown()
    document.remove("nav, footer, aside, [hidden], [style*='display:none']")
    markdown = document.to_markdown()
    too_little = len(markdown) < min(200, len(whole) / 5)
    return Extracted(
        whole if too_little else markdown,
        title.text if title else None,
        too_little,
        scripted and not whole,
    )
