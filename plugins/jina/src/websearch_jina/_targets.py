"""Which URLs are not handed to Jina. Judged by their text alone, with no look-up."""

import re

import httpx

from websearch import is_private_host
from websearch_jina._service import READER

# Browsers take any host that ends in a number for an address: `2130706433`, `0x7f.1`.
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")


def reason_to_decline(url: httpx.URL, base_url: str) -> str | None:
    """A URL with credentials never gets here: the core refuses it for every provider."""
    host = url.raw_host.decode().rstrip(".")
    if ":" in host or _NUMBER.fullmatch(host.rpartition(".")[2]):
        return "names an IP address"
    if is_private_host(host):
        return "has a local host name"
    if host == httpx.URL(READER).host or str(url).startswith(f"{base_url}/"):
        return "already carries the Reader prefix"
    return None
