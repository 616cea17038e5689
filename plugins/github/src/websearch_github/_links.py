"""Which links to github.com the reader takes, and what each names. Pure functions."""

import re
from typing import Literal, cast
from urllib.parse import parse_qs, quote, unquote, urlsplit

from attrs import frozen

Kind = Literal["issues", "pull", "releases", "tree", "blob"]

_PATH = re.compile(
    r"""/(?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?(?:
          /(?P<thread>issues|pull)/(?P<number>\d{1,12})
        | /(?P<release>releases)/(?:latest|tag/(?P<tag>.+?))
        | /(?P<code>tree|blob)/(?P<place>.+?)
    )?/?""",
    re.ASCII | re.VERBOSE,
)
# GitHub's own pages, whose addresses look like a repository's.
_NOT_OWNERS = re.compile(
    r"about|account|advisories|apps|codespaces|collections|contact|copilot|customer-stories|"
    r"enterprises?|events|features|issues|login|marketplace|mcp|models|notifications|open-source|"
    r"organizations|orgs|partners|pricing|pulls|readme|resources|search|security|settings|site|"
    r"solutions|sponsors|stars|topics|trending|trust-center|user-attachments|users",
    re.IGNORECASE,
)


@frozen
class Link:
    """`parts` is a thread's number, a tag, or a ref and a path, split at the slashes.

    Without them it is the latest release, or the top folder of the default branch.
    """

    repository: str
    kind: Kind
    parts: tuple[str, ...]

    @property
    def api(self) -> str:
        return f"/repos/{self.repository}"

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}/{self.kind}/{url_path(self.parts)}"


def parse_link(url: str) -> Link | None:
    try:
        address = urlsplit(url)
        path = unquote(address.path, errors="strict")
    except ValueError:
        return None
    if address.netloc.lower().removeprefix("www.") != "github.com":
        return None
    if not (found := _PATH.fullmatch(path)) or _NOT_OWNERS.fullmatch(found["owner"]):
        return None
    # These would lead to another part of the API, to which the token may go.
    if {"", ".", ".."} & {found["name"], *path[1:].removesuffix("/").split("/")}:
        return None
    # The other tabs show the licence, the security policy and so on.
    if parse_qs(address.query).get("tab", ["readme-ov-file"]) != ["readme-ov-file"]:
        return None
    kind = found["thread"] or found["release"] or found["code"] or "tree"
    rest = found["number"] or found["tag"] or found["place"]
    parts = tuple(rest.split("/")) if rest else ()
    return Link(f"{found['owner']}/{found['name']}", cast("Kind", kind), parts)


def url_path(parts: tuple[str, ...]) -> str:
    return quote("/".join(parts))
