"""Searches the metadata of the installed Python packages, and returns their home pages."""

import asyncio
import re
from importlib.metadata import PackageMetadata, distributions

from attrs import frozen

import websearch
from websearch import Context, SearchRequest, SearchResult, Source, setting

_LINK_LABELS = ("homepage", "home", "documentation", "source", "repository")


@frozen(kw_only=True)
class Settings:
    descriptions: bool = setting(False, description="Also search the long descriptions.")


class Installed:
    id = "installed"
    label = "Installed packages"
    description = "The Python packages in this environment. Needs no network."
    billing = "free"
    settings_class = Settings

    async def search(self, request: SearchRequest, context: Context[Settings]) -> SearchResult:
        # Reading files would hold up every other call on the event loop.
        sources = await asyncio.to_thread(_matches, request.query, context.settings)
        return SearchResult(sources=sources)


@websearch.hookimpl
def websearch_search_providers() -> list[websearch.SearchProvider]:
    return [Installed()]


def _matches(query: str, settings: Settings) -> list[Source]:
    """All of them, best first. The core cuts the list to the number asked for."""
    wanted, scores = _words(query), {}
    for package in (distribution.metadata for distribution in distributions()):
        fields = package.json
        name, summary = str(fields.get("name", "")), str(fields.get("summary", ""))
        text = f"{summary} {fields.get('keywords', '')}"
        if settings.descriptions:
            text += f" {fields.get('description', '')}"
        score = 2 * len(wanted & _words(name)) + len(wanted & _words(text))
        if score and (url := _home_page(package)):
            title = f"{name} {fields.get('version', '')}"
            scores[Source(url=url, title=title, snippet=summary)] = (-score, len(name), name)
    return sorted(scores, key=scores.__getitem__)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _home_page(package: PackageMetadata) -> str | None:
    pairs = (link.partition(",") for link in package.get_all("Project-URL", []))
    links = {label.strip().lower(): url.strip() for label, _, url in pairs}
    urls = [*package.get_all("Home-page", []), *map(links.get, _LINK_LABELS), *links.values()]
    return next((url for url in urls if url and url.startswith("http")), None)
