"""Who serves a call. The first rule that applies wins."""

from collections.abc import Iterator, Sequence
from itertools import chain

from attrs import evolve, frozen

from websearch._context.failures import reworded
from websearch._context.snapshot import Snapshot
from websearch._errors import ErrorCode, WebError
from websearch._messages import Message, joined
from websearch._selection.availability import (
    UnavailableError,
    auto_selectable,
    check_switched_on,
    unavailable_error,
    use_command,
)
from websearch._selection.claims import claimants, claimed_sites
from websearch._settings.schema import normal_id
from websearch._values import Kind, Request, Rule, Strategy


@frozen(kw_only=True)
class Selection:
    """The providers that a call goes to, in order, and the rule that chose them."""

    providers: tuple[str, ...]
    rule: Rule
    strategy: Strategy = "first"
    warnings: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()  # what a search would cover, if not the web
    claimed_sites: tuple[str, ...] = ()  # searches within these go first to their claimant

    @property
    def is_named(self) -> bool:
        """Whether the program chose the provider, rather than the settings."""
        return self.rule in ("call", "temporary", "loaded")


def select(
    snapshot: Snapshot,
    kind: Kind,
    provider: str | None,
    temporary: Sequence[str],
    request: Request | None = None,
) -> Selection:
    """`provider` is the call's own, and `temporary` those of `select` blocks, newest first.

    Claims come later, URL by URL, unless one on `request` is all that can serve.
    """
    named = next(_named(snapshot, kind, provider, temporary), None)
    check_switched_on(snapshot, kind, named=named is not None)
    if named is not None:
        return _exactly(snapshot, kind, *named)
    try:
        return _by_settings(snapshot, kind)
    except WebError:
        for claimant in claimants(snapshot, request, None) if request else ():
            return Selection(providers=(claimant.id,), rule="claim")
        raise


def _by_settings(snapshot: Snapshot, kind: Kind) -> Selection:
    order = snapshot.stored.config.routing(kind).order
    if order is None:
        return _without_order(snapshot, kind)
    if any(_is_installed(snapshot, kind, each) for each in order):
        return _along_order(snapshot, kind, order)
    absent = f"No provider of the saved {kind} order ({', '.join(order)}) is loaded"
    try:
        fallback = _without_order(snapshot, kind)
    except WebError as error:
        raise reworded(error, joined([f"{absent}.", error.message]), error.provider) from None
    return evolve(fallback, warnings=(f"{absent}, so {fallback.providers[0]} serves.",))


def with_coverage(snapshot: Snapshot, selection: Selection) -> Selection:
    """With what a search would cover."""
    asked = selection.providers if selection.strategy == "merge" else selection.providers[:1]
    found = (snapshot.catalog.find("search", provider) for provider in asked)
    names = [each.metadata.collection for each in found if each and each.metadata.collection]
    claimed = claimed_sites(snapshot, "search", asked[0])
    sites = (claimed[each] for each in claimed if each in asked or not selection.is_named)
    return evolve(
        selection,
        collections=tuple(names) if len(names) == len(asked) else (),
        claimed_sites=tuple(chain.from_iterable(sites)),
    )


def _is_installed(snapshot: Snapshot, kind: Kind, provider: str) -> bool:
    catalog = snapshot.catalog
    return bool(catalog.find(kind, provider) or catalog.broken_owner(kind, provider))


def _named(
    snapshot: Snapshot, kind: Kind, provider: str | None, temporary: Sequence[str]
) -> Iterator[tuple[str, Rule]]:
    if provider is not None:
        yield normal_id(str(provider)), "call"
    # A selection whose plugin was unloaded is no longer in force, so the one before it is.
    yield from ((each, "temporary") for each in temporary if _is_installed(snapshot, kind, each))
    yield from ((each, "loaded") for each in snapshot.catalog.selected(kind))


def _from_variable(snapshot: Snapshot, kind: Kind) -> tuple[str, str]:
    name = f"WEBSEARCH_{kind.upper()}_PROVIDER"
    return name, normal_id(snapshot.env.get(name, ""))


def _exactly(snapshot: Snapshot, kind: Kind, provider: str, rule: Rule) -> Selection:
    if found := unavailable_error(snapshot, kind, provider):
        raise WebError(found.code, found.message, provider=provider)
    return Selection(providers=(provider,), rule=rule)


def _along_order(snapshot: Snapshot, kind: Kind, order: Sequence[str]) -> Selection:
    strategy = snapshot.stored.config.routing(kind).strategy
    serving: list[str] = []
    skipped: list[UnavailableError] = []
    for provider in order:
        found = unavailable_error(snapshot, kind, provider)
        if found is None:
            serving.append(provider)
            if strategy == "first":
                break
        elif found.code == ErrorCode.INVALID_CONFIG and not serving:
            # A typing mistake must not send the query to the next service.
            raise WebError(found.code, found.message, provider=provider)
        else:
            skipped.append(found)
    if not serving:
        present = [found for found in skipped if found.status != "not-loaded"]
        first = min(present, key=lambda found: found.status == "disabled")
        raise WebError(first.code, joined(map(str, present)), provider=first.provider)
    warnings: list[str] = [
        Message("order.skipped", "Skipped {id}: {reason}", id=each.provider, reason=each)
        for each in skipped
        if each.status != "disabled"
    ]
    variable, wanted = _from_variable(snapshot, kind)
    if wanted not in ("", serving[0]):
        warnings.append(f"The saved order overrides {variable}.")
    return Selection(
        providers=tuple(serving), rule="order", strategy=strategy, warnings=tuple(warnings)
    )


def _without_order(snapshot: Snapshot, kind: Kind) -> Selection:
    if wanted := _from_variable(snapshot, kind)[1]:
        return _exactly(snapshot, kind, wanted, "environment")
    defaults = snapshot.catalog.defaults(kind)
    candidates = defaults or auto_selectable(snapshot, kind)
    errors = {provider: unavailable_error(snapshot, kind, provider) for provider in candidates}
    ready = [provider for provider, found in errors.items() if found is None]
    if len(ready) == 1:
        return Selection(providers=(ready[0],), rule="default" if defaults else "only")
    if ready:
        said = (
            "Several {kind} providers are ready: {ids}.",
            "Choose one, for example with {command}.",
        )
        values = {"kind": kind, "ids": ", ".join(ready), "command": use_command(kind, ready[0])}
        raise WebError(ErrorCode.PROVIDER_AMBIGUOUS, Message("kind.ambiguous", *said, **values))
    if defaults:
        # Even a disabled default keeps its place: a key in the environment is no wish to spend.
        return _exactly(snapshot, kind, defaults[0], "default")
    raise _nobody_ready(kind, [found for found in errors.values() if found])


def _nobody_ready(kind: Kind, errors: Sequence[WebError]) -> WebError:
    codes = {found.code for found in errors}
    telling = {ErrorCode.DISABLED, ErrorCode.DUPLICATE_PROVIDER, ErrorCode.INVALID_CONFIG}
    code = codes.pop() if len(codes) == 1 and codes <= telling else ErrorCode.PROVIDER_UNAVAILABLE
    advice = 'Install a provider\'s package, or choose one that "websearch providers" lists.'
    cause = Message("kind.none-ready", "No {kind} provider is ready.", kind=kind)
    remedy = None if errors else Message("remedy.install", advice)
    return WebError(code, joined([cause, *map(str, errors)]), remedy=remedy)
