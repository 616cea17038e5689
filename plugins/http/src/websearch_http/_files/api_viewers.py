"""Finding the description that a page of Swagger UI or Redoc would show, without running it."""

import contextlib
import json
import re
from urllib.parse import parse_qs, urljoin, urlsplit

from attrs import frozen

_MAX_SCRIPTS = 2
_SIGN = re.compile(r"swagger|redoc", re.IGNORECASE)
_COMMENT = re.compile(r"^[ \t]*+(?://[^\n]*+|/\*.*?(?:\*/|\Z))", re.MULTILINE | re.DOTALL)
# Only a whole string counts. Of `"/api/" + version`, a browser must work out the rest.
_ADDRESS = (
    r"""(?:(?:window\.)?location\.origin[ ]*+\+[ ]*+)?["'`]([^"'`$\s]{1,2000}+)["'`](?!\s*+[+.])"""
)
_URL = re.compile(rf"""(?:(?<![\w.$-])url["']?\s*+:|\bRedoc\.init\()\s*+{_ADDRESS}""")
_CONFIG_URL = re.compile(rf"""\bconfigUrl["']?\s*+:\s*+{_ADDRESS}""")
_URLS = re.compile(r"""\burls["']?\s*+:\s*+\[([^\]]*+)""")
_INLINE = re.compile(r"""\b(?:swaggerDoc|spec)["']?\s*+[:=]\s*+(?=\{\s*+")""")
_CONFIGURING_SCRIPT = re.compile(
    r"(?:^|/)(?:swagger-initializer|swagger-ui-init|index)\.js(?:\?|$)"
)


@frozen(kw_only=True)
class Viewer:
    """What a page or a script says: the description itself, its addresses, or where to look next.

    Of several descriptions, the first is the one shown. Addresses count from `base`, the page's.
    """

    base: str
    inline: str | None = None
    descriptions: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.inline or self.descriptions or self.settings)


def may_be_viewer(body: bytes) -> bool:
    return any(name in body for name in (b"swagger-ui", b"redoc", b"rapi-doc"))


def viewer_in_page(body: bytes, charset: str | None, url: str) -> Viewer:
    from websearch_http._html.parsing import parse

    document = parse(body, charset)
    base, query = document.base_url(url), parse_qs(urlsplit(url).query)
    if element := document.select_one("redoc[spec-url], rapi-doc[spec-url]"):
        return Viewer(base=base, descriptions=_absolute([str(element.attrs["spec-url"])], base))
    scripts = document.select("script")
    if not document.select_one("#swagger-ui, script[src*=swagger-ui], script[src*=redoc]"):
        return Viewer(base=base)
    if "configUrl" in query:
        return Viewer(base=base, settings=_absolute(query["configUrl"], base))
    if "url" in query:
        return Viewer(base=base, descriptions=_absolute(query["url"], base))
    code = "\n".join(each.text for each in scripts if _SIGN.search(each.text))
    sources = (str(each.attrs.get("src") or "") for each in scripts)
    files = _absolute(list(filter(_CONFIGURING_SCRIPT.search, sources))[:_MAX_SCRIPTS], base)
    return viewer_in_script(code, base) or Viewer(base=base, settings=files)


def viewer_in_script(code: str, base: str) -> Viewer:
    """For a script that starts a viewer, or for the JSON that its `configUrl` names."""
    if found := _INLINE.search(code):
        with contextlib.suppress(ValueError, RecursionError):
            end = json.JSONDecoder().raw_decode(code, found.end())[1]
            return Viewer(base=base, inline=code[found.end() : end])
    code = _COMMENT.sub("", code).replace("\\/", "/")
    # These outrank `url`, which is often still the sample that the viewer came with. A file of
    # settings may name itself.
    listed = _URLS.search(code)
    if listed and (urls := _URL.findall(listed[1])):
        return Viewer(base=base, descriptions=_absolute(urls, base))
    if not code.lstrip().startswith("{") and (config := _CONFIG_URL.findall(code)):
        return Viewer(base=base, settings=_absolute(config[:1], base))
    return Viewer(base=base, descriptions=_absolute(_URL.findall(code)[:1], base))


def _absolute(addresses: list[str], base: str) -> tuple[str, ...]:
    try:
        urls = [urljoin(base, each) for each in addresses]
    except ValueError:
        return ()
    return tuple(url for url in urls if re.match("https?://", url))
