"""What a page says about itself in its address, JSON-LD, microdata and Open Graph."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

from turbohtml import Document

from websearch_http._html.dom import opening_text
from websearch_http._html.generators import markup

PageType = Literal["article", "forum", "listing", "product", "other"]


_FORUM_ADDRESS = re.compile(
    r"forum|//(?:community|discuss\w*)\.|viewtopic|showthread"
    r"|/(?:threads?|comments|discussions?|boards|t)/|/(?:topic|questions|issues|pull)/\d"
)
_PRODUCTS = frozenset({"Product", "ProductGroup", "og:product"})
_PRICE = re.compile(r"(?=\S*[1-9])[\d.,]{1,20} [A-Z]{3}")
_ARTICLES = frozenset({"NewsArticle", "ReportageNewsArticle", "BlogPosting"})
_DATE_NAMES = """og:published_time og:article:published_time citation_publication_date citation_date
    dcterms.issued dc.date.issued parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date publication_date datepublished dcterms.date dc.date date dcterms.created""".split()
_DATE_ELEMENTS = """[itemprop~=datePublished], [property$=datePublished], time[pubdate],
    time.published, abbr.published, .dt-published"""
_OTHERS_WORK = "aside, [itemprop~=comment], [itemprop~=review], [itemtype$=Comment], #comments"
_YEAR = re.compile(r"(?<!\d)(?!1970-01-01)(?:1[5-9]|20)\d\d")


def page_type_of(document: Document, url: str) -> PageType:
    types = _declared_types(document)
    if types & {"DiscussionForumPosting", "QAPage"}:
        return "forum"
    if _FORUM_ADDRESS.search(url) and not types & (_PRODUCTS | _ARTICLES):
        return "forum"
    if types & {"CollectionPage", "og:product.group"}:
        return "listing"
    if types & _ARTICLES:
        return "article"
    if types & _PRODUCTS:
        return "product"
    return "article" if types & {"Article", "og:article"} else "other"


def is_story(document: Document) -> bool:
    """Whether it is news or a blog's post. Many a thread calls itself a mere article."""
    return bool(_declared_types(document) & _ARTICLES or document.select_one(markup("blog post")))


def title_of(document: Document) -> str | None:
    for tag in ("title", "meta", "h1"):
        element = document.find(tag, attrs={"property": "og:title"} if tag == "meta" else {})
        if not element or element.closest("svg"):
            continue
        if words := (element.attr("content") or element.text).split():
            return " ".join(words)
    return None


def declared_date(document: Document) -> str | None:
    """When the page says that it was published, as it writes it."""
    in_head = {
        (meta.attr("property") or meta.attr("name") or "").lower(): meta.attr("content")
        for meta in reversed(document.find_all("meta"))
    }
    items = [item for item in _json_ld(document) if item.get("datePublished")]
    articles = [item for item in items if re.search("Article|Posting", str(item.get("@type")))]
    marked = [
        each.attr("content") or each.attr("datetime") or each.attr("title") or opening_text(each)
        for each in document.select(_DATE_ELEMENTS)
        if not each.closest(_OTHERS_WORK)
    ]
    sources: list[list[Any]] = [
        [in_head.get("article:published_time")],
        [item["datePublished"] for item in articles or items],
        *([in_head.get(name)] for name in _DATE_NAMES),
        marked,
    ]
    for values in sources:
        dates = [
            value.strip() for value in values if isinstance(value, str) and _YEAR.search(value)
        ]
        # Several days are those of a list's items, and none is the page's.
        if len({date[:10] for date in dates}) == 1:
            return dates[0]
    return None


def declared_text(document: Document) -> str:
    """The longest article or post in the JSON-LD. It may be plain text or HTML."""
    texts = (item.get(key) for item in _json_ld(document) for key in ("articleBody", "text"))
    return max((text for text in texts if isinstance(text, str)), key=len, default="")


def declared_product(document: Document) -> tuple[str, str]:
    """The price, as in "30.00 GBP", and the description. One that is ambiguous is left empty."""
    prices, descriptions = set(), set()
    for item in _json_ld(document):
        offers = item.get("offers")
        for offer in offers if isinstance(offers, list) else [offers]:
            if isinstance(offer, dict):
                prices.add(f"{offer.get('price')} {offer.get('priceCurrency')}")
        if str(item.get("@type")) in _PRODUCTS and isinstance(text := item.get("description"), str):
            descriptions.add(text)
    price = prices.pop() if len(prices) == 1 else ""
    description = descriptions.pop() if len(descriptions) == 1 else ""
    return price if _PRICE.fullmatch(price) else "", description


def _declared_types(document: Document) -> set[str]:
    types: set[str] = set()
    for item in _json_ld(document):
        names = item.get("@type")
        types.update(map(str, names if isinstance(names, list) else [names]))
    # A type that many items on the page have is theirs, not the page's.
    items = Counter(element.attr("itemtype") or "" for element in document.select("[itemtype]"))
    types.update(
        name.rpartition("/")[2] for name, count in items.items() if count < 4 or "Forum" in name
    )
    if element := document.find("meta", attrs={"property": "og:type"}):
        types.add(f"og:{element.attr('content')}".lower())
    return types


def _json_ld(document: Document) -> Iterator[dict[str, Any]]:
    stack: list[Any] = document.json_ld()
    while stack:
        item = stack.pop()
        if isinstance(item, list):
            stack += item
        elif isinstance(item, dict):
            yield item
            stack += [item.get("@graph"), item.get("mainEntity")]
