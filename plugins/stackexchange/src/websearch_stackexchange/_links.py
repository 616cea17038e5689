"""Which links the reader takes, and which post each names. Pure functions."""

import re
from urllib.parse import urlsplit

from attrs import frozen

# The entry points in `websearch.fetch_claims` name the same.
DOMAINS = (
    "askubuntu.com",
    "mathoverflow.net",
    "serverfault.com",
    "stackapps.com",
    "stackexchange.com",
    "stackoverflow.com",
    "superuser.com",
)
_SITE = re.compile(
    r"""(?:meta\.)?(?:askubuntu\.com|mathoverflow\.net|serverfault\.com|superuser\.com)
      | stackapps\.com
      | (?:[a-z]{2}\.)?(?:meta\.)?stackoverflow\.com
      | (?!(?:api|area51|blog|chat|data|openid)\.)
        (?:meta\.)?[a-z\d-]+(?:\.meta)?\.stackexchange\.com
    """,
    re.VERBOSE,
)
_PATH = re.compile(
    r"""/(?:questions/(?P<question>\d{1,10})(?:/[^/]*(?:/(?P<answer>\d{1,10}))?)?
      | (?P<short>q|a|answers)/(?P<post>\d{1,10})(?:/\d+)?  # and who shared the link
    )/?""",
    re.ASCII | re.VERBOSE,
)


@frozen
class Link:
    """`site` is a host name, which the API takes for a site's name. It has one id at least."""

    site: str
    question: int | None
    answer: int | None


def parse_link(url: str) -> Link | None:
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    site = address.netloc.lower().removeprefix("www.")
    if not _SITE.fullmatch(site) or not (found := _PATH.fullmatch(address.path)):
        return None
    if found["question"]:
        return Link(site, int(found["question"]), int(found["answer"] or 0) or None)
    post = int(found["post"])
    return Link(site, post, None) if found["short"] == "q" else Link(site, None, post)
