"""HTML that is all content, such as a part of a document or the entry of a feed."""

from turbohtml import Element

from websearch_http._html.parsing import parse
from websearch_http._html.prepare.readable import make_readable
from websearch_http._html.write.markdown import render


def fragment_markdown(html: str, url: str) -> tuple[str, list[tuple[int, str]]]:
    """The Markdown and its anchors."""
    body = _body(html)
    for raised in body.select("sup"):  # in a document, $5¹² has a footnote or an exponent
        raised.attrs["data-never-cents"] = ""
    make_readable(body)
    markdown, anchors = render(body, url)
    return markdown, list(anchors)


def fragment_text(html: str) -> str:
    return _body(html).text.strip()


def _body(html: str) -> Element:
    body = parse(f"<body>{html}").find("body")
    assert body is not None
    return body
