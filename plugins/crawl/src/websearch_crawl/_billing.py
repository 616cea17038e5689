"""Keeping a crawl from providers that bill, unless the caller named one."""

from websearch import AsyncClient, Client, ErrorCode, WebError

_FREE = ("free", "self-hosted")


class Spending:
    """`provider` is the one to name in each call, or None to leave it to the selection.

    The core may turn to a renderer or along a failover order by itself, so each call is also
    restricted to those that are `allowed`.
    """

    def __init__(self, client: AsyncClient | Client, named: str | None) -> None:
        selected = client.selection("fetch", provider=named).providers
        rows = [row for row in client.providers() if row.kind == "fetch"]
        free = {row.id for row in rows if row.metadata.billing in _FREE or row.free_without_key}
        self.allowed = free if named is None else free | set(selected)
        self.readers = [each for each in selected if each in self.allowed]
        if not self.readers:
            ready = [row.id for row in rows if row.id in free and row.status == "available"]
            cause = f"{selected[0]} may bill for each page, so a crawl uses it only when named."
            others = f", or name a free one: {', '.join(ready)}" if ready else ""
            remedy = f"Add --provider {selected[0]}{others}."
            raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy=remedy, provider=selected[0])
        self.provider = None if named is None and selected[0] in free else self.readers[0]


def explained(error: WebError) -> WebError:
    """The same error, with the reason if a provider was kept out."""
    if not error.message.includes("call.not-allowed"):
        return error
    remedy = f"It may bill, so a crawl uses it only when named: add --provider {error.provider}."
    return WebError(error.code, error.message, remedy=remedy, provider=error.provider)
