"""A release's notes and downloads."""

from attrs import frozen

from websearch import FetchResult
from websearch_github._api import Api
from websearch_github._links import Link, url_path
from websearch_github._markdown import Page, day, escaped, facts, linked, quoted


@frozen
class Asset:
    name: str
    browser_download_url: str
    size: int


@frozen
class Author:
    login: str | None = None


@frozen
class Release:
    html_url: str
    tag_name: str
    name: str | None = None
    body: str | None = None
    author: Author | None = None
    prerelease: bool | None = None
    published_at: str | None = None
    assets: list[Asset] | None = None


async def read_release(link: Link, api: Api) -> FetchResult:
    which = f"tags/{url_path(link.parts)}" if link.parts else "latest"
    release = api.read(await api.get(f"{link.api}/releases/{which}"), Release)
    page, title = Page(), release.name or release.tag_name
    kind = "Pre-release" if release.prerelease else "Release"
    by = f" by {escaped(release.author.login)}" if release.author else ""
    page.add(f"# {escaped(title)}")
    page.add(
        facts(
            f"{kind} {escaped(release.tag_name)} of {link.repository}",
            f"Published {day(release.published_at)}{by}",
        )
    )
    page.add(quoted(release.body) or "It has no notes.")
    if release.assets:
        page.add("## Assets")
        page.add("\n".join(map(_row, release.assets)))
    return page.result(url=release.html_url, title=title, published_at=release.published_at)


def _row(asset: Asset) -> str:
    return f"- {linked(asset.name, asset.browser_download_url)}, {asset.size:,} bytes"
