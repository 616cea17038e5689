"""A file of a repository, as the converters read it."""

import re

import httpx
from attrs import evolve

from websearch import ErrorCode, FetchRequest, FetchResult, WebError
from websearch_github._api import Api
from websearch_github._links import Link, url_path
from websearch_github._notebooks import notebook_markdown

_MARKDOWN = (".md", ".markdown", ".mdx")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid "


async def download(link: Link, api: Api) -> httpx.Response:
    """This costs none of the API's allowance, and its host knows where the ref ends."""
    return await api.download(f"/{link.repository}/{url_path(link.parts)}")


async def file_page(link: Link, data: bytes, request: FetchRequest, api: Api) -> FetchResult:
    if data.startswith(_LFS_POINTER):
        where = f"media.githubusercontent.com/media/{link.repository}/{url_path(link.parts)}"
        cause = "The file is in Git LFS, where a download is charged to the repository's owner."
        raise WebError(
            ErrorCode.UNSUPPORTED_CONTENT_TYPE, cause, remedy=f"It is at https://{where}"
        )
    asked, name = httpx.URL(request.url), link.parts[-1].lower()
    is_plain = asked.params.get("plain") == "1" or bool(re.match(r"L\d", asked.fragment))
    is_markdown, url = name.endswith(_MARKDOWN), evolve(link, kind="blob").url
    if name.endswith(".ipynb") and not is_plain and (text := notebook_markdown(data)):
        data, is_markdown = text.encode(errors="replace"), True
    # Never as HTML, whose source is what the link shows. A document is known by its first bytes.
    media_type = "text/markdown" if is_markdown and not is_plain else "text/plain"
    # Lines of a file that GitHub renders can be cited only in its plain view.
    url += "?plain=1" if is_plain and (is_markdown or "plain" in asked.params) else ""
    response = httpx.Response(
        200, content=data, headers={"Content-Type": media_type}, request=httpx.Request("GET", url)
    )
    page = await api.context.convert(response, evolve(request, raw=is_plain))
    return evolve(page, title=page.title or f"{link.parts[-1]} in {link.repository}")
