"""What is at a path of a repository: a file, or a folder with its list and its README."""

import base64
import re

from attrs import evolve, frozen

from websearch import FetchRequest, FetchResult
from websearch_github._api import Api
from websearch_github._files import download, file_page
from websearch_github._links import Link, parse_link, url_path
from websearch_github._markdown import Page, day, escaped, facts

_OBJECT, _RAW = "application/vnd.github.object+json", "application/vnd.github.raw+json"
_MAX_REF_PARTS = 6
_MAX_ENTRIES = 1000
_CUT = f"GitHub lists at most {_MAX_ENTRIES:,} entries of a folder, so some may be missing."
_README = re.compile(r"readme(\.\w+)?", re.IGNORECASE)
# A file this small may be a symbolic link, which only the API follows.
_LINK_BYTES = 200


@frozen
class Entry:
    name: str
    type: str
    size: int | None = None


@frozen
class Content:
    type: str
    path: str
    entries: list[Entry] | None = None


@frozen
class Readme:
    path: str
    content: str


@frozen
class Licence:
    name: str | None = None


@frozen
class Parent:
    full_name: str | None = None


@frozen
class Repository:
    html_url: str
    default_branch: str
    description: str | None = None
    homepage: str | None = None
    archived: bool | None = None
    parent: Parent | None = None
    language: str | None = None
    license: Licence | None = None
    topics: list[str] | None = None
    stargazers_count: int | None = None
    forks_count: int | None = None
    pushed_at: str | None = None


async def read_contents(link: Link, request: FetchRequest, api: Api) -> FetchResult:
    if link.kind == "blob":
        response = await download(link, api)
        if response.is_success or not api.has_token:
            return await file_page(link, api.found(response).content, request, api)
    repository = None
    if link.parts:
        ref, content = await _locate(link, api)
    else:
        link, repository = await _repository(link, api)
        ref = repository.default_branch
        content = api.read(await api.get(f"{link.api}/contents/", _OBJECT, ref=ref), Content)
    path = link.parts[ref.count("/") + 1 :]
    if content.entries is None:
        return await file_page(link, await _file(link, ref, path, api), request, api)
    if not (path or repository):
        repository = (await _repository(link, api))[1]

    page, title = Page(), "/".join([link.repository, *path])
    page.add(f"# {escaped(title)}")
    page.add(_about(repository) if repository else "")
    page.add(f"## Files at {escaped(ref)}")
    entries = sorted(content.entries, key=lambda entry: entry.type != "dir")
    page.add(", ".join(escaped(each.name) + "/" * (each.type == "dir") for each in entries))
    warnings = [_CUT] if len(entries) >= _MAX_ENTRIES else []
    is_cut = bool(warnings)
    if found := await _readme(link, ref, path, entries, api):
        file, data = found
        readme = await file_page(file, data, FetchRequest(url=file.url), api)
        page.add(f"## {escaped(file.parts[-1])}")
        page.add(readme.content, readme.anchors)
        warnings += readme.warnings
    # The README's relative links, and the names in the list, lead on from this address.
    url = evolve(link, kind="tree").url + "/"
    return page.result(url=url, title=title, warnings=warnings, truncated=is_cut, cacheable=True)


async def _repository(link: Link, api: Api) -> tuple[Link, Repository]:
    """With the link to its default branch, under the name that it has now."""
    repository = api.read(await api.get(link.api), Repository)
    link = parse_link(repository.html_url) or link
    return evolve(link, parts=tuple(repository.default_branch.split("/"))), repository


async def _locate(link: Link, api: Api) -> tuple[str, Content]:
    """A link does not say where a branch's name ends, so the shortest is tried first."""
    parts = link.parts
    shortest = 3 if parts[0] == "refs" and parts[2:] else 1
    for count in range(shortest, min(len(parts), _MAX_REF_PARTS) + 1):
        ref, path = "/".join(parts[:count]), url_path(parts[count:])
        response = await api.get(f"{link.api}/contents/{path}", _OBJECT, ref=ref)
        # For an unknown ref it says "No commit found". This is about the repository or the path.
        if response.is_success or api.context.error_field(response, "message") == "Not Found":
            break
    return ref, api.read(response, Content)


async def _file(link: Link, ref: str, path: tuple[str, ...], api: Api) -> bytes:
    if api.has_token:
        response = await api.get(f"{link.api}/contents/{url_path(path)}", _RAW, ref=ref)
    else:
        response = await download(link, api)
    return api.found(response).content


async def _readme(
    folder: Link, ref: str, path: tuple[str, ...], entries: list[Entry], api: Api
) -> tuple[Link, bytes] | None:
    named = [each for each in entries if each.type != "dir" and _README.fullmatch(each.name)]
    entry = min(named, key=lambda each: not each.name.lower().endswith(".md"), default=None)
    if entry and (entry.size or 0) > _LINK_BYTES:
        file = evolve(folder, parts=(*folder.parts, entry.name))
        return file, await _file(file, ref, (*path, entry.name), api)
    # A repository's own README may also be in one of these folders.
    if not entry and (path or not {".github", "docs"} & {each.name for each in entries}):
        return None
    response = await api.get(f"{folder.api}/readme/{url_path(path)}".removesuffix("/"), ref=ref)
    if not (entry or response.is_success):
        return None
    readme = api.read(response, Readme)
    path = tuple(readme.path.split("/"))
    file = evolve(folder, parts=(ref, *path))
    # One over 1 MB comes without its content.
    return file, base64.b64decode(readme.content) or await _file(file, ref, path, api)


def _about(repository: Repository) -> str:
    stars, forks = repository.stargazers_count or 0, repository.forks_count or 0
    return facts(
        repository.description and f"About: {escaped(repository.description).rstrip('.')}",
        repository.archived and "Archived",
        repository.parent and f"Forked from {escaped(repository.parent.full_name)}",
        repository.homepage and f"Website: {escaped(repository.homepage)}",
        repository.language and f"Language: {escaped(repository.language)}",
        repository.license and f"Licence: {escaped(repository.license.name)}",
        repository.topics and f"Topics: {escaped(', '.join(repository.topics))}",
        f"Stars: {stars:,}. Forks: {forks:,}. Last push: {day(repository.pushed_at)}",
    )
