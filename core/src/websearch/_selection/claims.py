"""Free providers that take a call about their own sites, ahead of the usual choice."""

from collections.abc import Iterable, Iterator

from websearch._context.snapshot import Snapshot
from websearch._network.guard import is_private_host
from websearch._plugins.declarations import Component
from websearch._selection.availability import unavailable_error
from websearch._values import FetchRequest, Kind, Request


def claimants(snapshot: Snapshot, request: Request, usual: str | None) -> Iterator[Component]:
    """Those that claim the call. `usual` is who would serve it otherwise, if anyone can."""
    if isinstance(request, FetchRequest):
        offered = snapshot.catalog.claimants("fetch", [request.url])
        needed = {option for option in ("raw", "links") if getattr(request, option)}
    else:
        sites = [f"https://{site}" for site in request.include_domains]
        offered, needed = snapshot.catalog.claimants("search", sites), set()
    for each in _allowed(snapshot, offered, usual):
        if each.claims and each.id != usual and needed.issubset(each.fetch_options):
            is_claimed = False
            with snapshot.logging_failure(each, "claims"):
                is_claimed = each.claims(request, snapshot.context(each))
            if is_claimed:
                yield each


def is_private(request: Request) -> bool:
    """A search about a private site stays with its claimant. A web search would only leak it."""
    sites = () if isinstance(request, FetchRequest) else request.include_domains
    return any(is_private_host(site.partition("/")[0]) for site in sites)


def claimed_sites(snapshot: Snapshot, kind: Kind, usual: str | None) -> dict[str, tuple[str, ...]]:
    """By provider, the sites about which it would now be asked first."""
    sites: dict[str, tuple[str, ...]] = {}
    for each in _allowed(snapshot, snapshot.catalog.claimants(kind, None), usual):
        if each.claimed_sites:
            with snapshot.logging_failure(each, "claimed_sites"):
                named = each.claimed_sites(snapshot.context(each))
                sites[each.id] = tuple(map(snapshot.safe, named))
    return sites


def _allowed(
    snapshot: Snapshot, offered: Iterable[Component], usual: str | None
) -> Iterator[Component]:
    for each in offered:
        kind: Kind = "fetch" if each.role == "fetch" else "search"
        may_stand_in = each.local or _gives_way(snapshot, snapshot.catalog.find(kind, usual or ""))
        if may_stand_in and not unavailable_error(snapshot, kind, each.id):
            yield each


def _gives_way(snapshot: Snapshot, usual: Component | None) -> bool:
    """A user who chose another route than the default, or restricted the default, meant it."""
    if usual and usual.default:
        with snapshot.logging_failure(usual, "allows_claims"):
            return not usual.allows_claims or usual.allows_claims(snapshot.context(usual))
    return False
