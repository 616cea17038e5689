"""One page of SearXNG's JSON, and that of its ancestor searx."""

from typing import Any

from attrs import field, frozen

from websearch import Source


@frozen
class Hit:
    url: str | None = None
    title: str | None = None
    content: str | None = None
    engines: list[str] | None = None
    # searx writes `publishedDate` for display, so only `pubdate` is exact on both.
    pubdate: str | None = None
    publishedDate: str | None = None  # noqa: N815

    def source(self) -> Source:
        return Source(
            url=self.url or "",
            title=self.title,
            snippet=self.content,
            published_at=self.pubdate or self.publishedDate,
        )


@frozen
class Fact:
    label: str | None = None
    value: str | None = None


@frozen
class Link:
    url: str | None = None


@frozen
class Infobox:
    infobox: str | None = None
    content: str | None = None
    attributes: list[Fact] | None = None
    urls: list[Link] | None = None

    def text(self) -> str:
        facts = [f"{f.label}: {f.value}" for f in self.attributes or () if f.label and f.value]
        lines = [self.infobox, self.content, *facts]
        return _cited("\n".join(filter(None, lines)), self.urls[0].url if self.urls else None)


@frozen
class Page:
    results: list[Hit]
    answers: list[Any] = field(factory=list)
    infoboxes: list[Infobox] = field(factory=list)
    corrections: list[str] = field(factory=list)
    suggestions: list[str] = field(factory=list)
    unresponsive_engines: list[list[str | None]] = field(factory=list)

    def content(self) -> str | None:
        texts = [*map(_answer_text, self.answers), *(box.text() for box in self.infoboxes)]
        return "\n\n".join(dict.fromkeys(filter(None, texts))) or None

    def failures(self) -> list[str]:
        """Each failed engine as `name: reason`."""
        return [": ".join(filter(None, pair[:2])) for pair in self.unresponsive_engines]


def _answer_text(answer: object) -> str:
    match answer:
        case str():
            return answer.strip()
        case {"answer": str(text), **others}:
            return _cited(text.strip(), others.get("url"))
        case {"translations": list(rows)}:
            texts = [row.get("text") for row in rows if isinstance(row, dict)]
            return "; ".join(text for text in texts if isinstance(text, str))
    return ""


def _cited(text: str, url: object) -> str:
    on_the_web = isinstance(url, str) and url.startswith(("http://", "https://"))
    return f"{text}\nSource: {url}" if text and on_the_web else text
