"""Who serves a call. A pure function of the settings and of how each provider stands."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from websearch._errors import WebError
from websearch._settings.schema import Routing
from websearch._values import Kind, Strategy

Status = Literal["available", "unavailable", "disabled", "conflict", "broken", "not-loaded"]
Rule = Literal["call", "temporary", "loaded", "order", "environment", "default", "only"]


@frozen
class Standing:
    """Whether a provider can serve. If not, `code` and `reason` make the error."""

    status: Status
    code: str = ""
    reason: str = ""


@frozen(kw_only=True)
class Wishes:
    """Everything that asks for a provider. Temporary and loaded selections are newest first."""

    kind: Kind
    routing: Routing
    call: str | None = None
    temporary: Sequence[str] = ()
    loaded: Sequence[str] = ()
    environment: str | None = None
    defaults: Sequence[str] = ()


@frozen
class Selection:
    providers: tuple[str, ...]
    rule: Rule
    strategy: Strategy = "first"
    warnings: tuple[str, ...] = ()


def selection_variable(kind: Kind) -> str:
    return f"WEBSEARCH_{kind.upper()}_PROVIDER"


def use_command(kind: Kind, provider: str) -> str:
    return f'"websearch use {"--fetch " if kind == "fetch" else ""}{provider}"'


def switched_off(kind: Kind) -> WebError:
    message = f'Web {kind} is off. Run "websearch config set {kind}.enabled true".'
    return WebError("WEB_DISABLED", message)


def select(wishes: Wishes, ids: Sequence[str], standing: Callable[[str], Standing]) -> Selection:
    """The first rule that applies wins. `ids` are the loaded providers of the kind, sorted."""
    if not wishes.routing.enabled:
        raise switched_off(wishes.kind)
    for provider, rule in _pins(wishes, standing):
        return _exactly(provider, rule, standing)
    order = wishes.routing.order
    if order is None:
        return _without_order(wishes, ids, standing)
    if not order:
        message = f"Web {wishes.kind} is off, as its saved order is empty. Choose a provider with"
        raise WebError("WEB_DISABLED", f"{message} {use_command(wishes.kind, 'ID')}.")
    if any(standing(provider).status != "not-loaded" for provider in order):
        return _along_order(wishes, order, standing)
    absent = f"No provider of the saved {wishes.kind} order ({', '.join(order)}) is loaded"
    try:
        fallback = _without_order(wishes, ids, standing)
    except WebError as error:
        raise WebError(error.code, f"{absent}. {error}", provider=error.provider) from None
    return evolve(fallback, warnings=(f"{absent}, so {fallback.providers[0]} serves.",))


def _pins(wishes: Wishes, standing: Callable[[str], Standing]) -> Iterator[tuple[str, Rule]]:
    if wishes.call is not None:
        yield wishes.call, "call"
    # A selection whose plugin was unloaded is no longer in force, so the one before it is.
    yield from ((p, "temporary") for p in wishes.temporary if standing(p).status != "not-loaded")
    yield from ((provider, "loaded") for provider in wishes.loaded)


def _exactly(provider: str, rule: Rule, standing: Callable[[str], Standing]) -> Selection:
    found = standing(provider)
    if found.status != "available":
        raise WebError(found.code, found.reason, provider=provider)
    return Selection((provider,), rule)


def _along_order(
    wishes: Wishes, order: Sequence[str], standing: Callable[[str], Standing]
) -> Selection:
    strategy = wishes.routing.strategy
    serving: list[str] = []
    skipped: dict[str, Standing] = {}
    for provider in order:
        found = standing(provider)
        if found.status == "available":
            serving.append(provider)
            if strategy == "first":
                break
        elif found.code == "WEB_INVALID_CONFIG" and not serving:
            # A typing mistake must not send the query to the next service.
            raise WebError(found.code, found.reason, provider=provider)
        else:
            skipped[provider] = found
    if not serving:
        present = [(p, found) for p, found in skipped.items() if found.status != "not-loaded"]
        provider, first = min(present, key=lambda pair: pair[1].status == "disabled")
        raise WebError(first.code, " ".join(f.reason for _, f in present), provider=provider)
    warnings = [f"Skipped {p}: {f.reason}" for p, f in skipped.items() if f.status != "disabled"]
    if wishes.environment not in (None, serving[0]):
        warnings.append(f"The saved order overrides {selection_variable(wishes.kind)}.")
    return Selection(tuple(serving), "order", strategy, tuple(warnings))


def _without_order(
    wishes: Wishes, ids: Sequence[str], standing: Callable[[str], Standing]
) -> Selection:
    if wishes.environment is not None:
        return _exactly(wishes.environment, "environment", standing)
    defaults = wishes.defaults
    standings = {provider: standing(provider) for provider in defaults or ids}
    ready = [provider for provider, found in standings.items() if found.status == "available"]
    if len(ready) == 1:
        return Selection((ready[0],), "default" if defaults else "only")
    if ready:
        raise WebError(
            "WEB_PROVIDER_AMBIGUOUS",
            f"Several {wishes.kind} providers are ready: {', '.join(ready)}. "
            f"Choose one, for example with {use_command(wishes.kind, ready[0])}.",
        )
    if defaults:
        # Even a disabled default keeps its place: a key in the environment is no wish to spend.
        return _exactly(defaults[0], "default", standing)
    raise _nobody_ready(wishes.kind, list(standings.values()))


def _nobody_ready(kind: Kind, standings: Sequence[Standing]) -> WebError:
    reasons = " ".join(dict.fromkeys(found.reason for found in standings))
    codes = {found.code for found in standings}
    telling = {"WEB_DISABLED", "WEB_DUPLICATE_PROVIDER", "WEB_INVALID_CONFIG"}
    code = codes.pop() if len(codes) == 1 and codes <= telling else "WEB_PROVIDER_UNAVAILABLE"
    remedy = reasons or 'Install a provider\'s package; "websearch providers" shows what is loaded.'
    return WebError(code, f"No {kind} provider is ready. {remedy}")
