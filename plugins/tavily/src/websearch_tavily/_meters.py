"""Credits used this month: Tavily's last report, and what was counted here since."""

import asyncio
import time
from datetime import UTC, datetime

import httpx
from attrs import evolve, frozen

from websearch import Context, Message, Meter, WebError
from websearch_tavily._credits import this_month
from websearch_tavily._service import Settings

# Tavily allows about ten such requests in ten minutes.
_REFRESH_SECONDS = 90
# Short enough that the last figures are still shown when Tavily does not answer.
_PATIENCE_SECONDS = 5
# A tally holds only numbers, so a failure is kept as its HTTP status, or as one of these.
_NO_FAILURE, _NO_ANSWER, _UNREADABLE = 0, 1, 2
_FAILURES = {
    _NO_ANSWER: Message("tavily.no-answer", "Tavily did not answer."),
    _UNREADABLE: Message("tavily.unreadable", "Tavily's figures could not be read."),
    401: Message("tavily.bad-key", "Tavily refused the key."),
    429: Message("tavily.limiting", "Tavily is limiting requests for its figures."),
}
_MONTHLY = Message("tavily.monthly-credits", "Monthly credits")
_PAYGO = Message("tavily.paygo-credits", "Pay-as-you-go credits")
_SPENT = Message("tavily.plan-spent", "The plan is spent. Calls go on with pay-as-you-go credit.")


@frozen
class KeyUsage:
    usage: float | None = None
    limit: float | None = None


@frozen
class AccountUsage:
    plan_usage: float
    plan_limit: float | None = None
    paygo_usage: float | None = None
    paygo_limit: float | None = None


@frozen
class Report:
    account: AccountUsage
    key: KeyUsage = KeyUsage()


async def read_meters(context: Context[Settings]) -> list[Meter]:
    if context.api_key is None:
        return []
    last, setup = context.tally.read(), int(context.fingerprint[:12], 16)
    age = time.time() - last.get("checked_at", 0)
    # A changed address or proxy may be what mends the last failure.
    is_mended = bool(last.get("failure")) and last.get("checked_with") != setup
    is_due = is_mended or not 0 <= age < _REFRESH_SECONDS
    if is_due:
        context.tally.set(checked_at=time.time(), checked_with=setup)
        failure = _NO_ANSWER
        try:
            failure = await _refresh(context)
        finally:
            context.tally.set(failure=failure)
    seen = context.tally.read()
    status = int(seen.get("failure", _NO_FAILURE))
    other = Message("tavily.no-figures", "Tavily gave no figures (HTTP {status}).", status=status)
    error = None if status == _NO_FAILURE else _FAILURES.get(status, other)
    if error and not is_due:
        said = "{reason} That was {age} s ago, and it can be asked again in {wait} s."
        waited = {"age": int(age), "wait": _REFRESH_SECONDS - int(age)}
        error = Message("tavily.failed-earlier", said, reason=error, **waited)
    if (reported_at := seen.get(this_month("reported_at"))) is None:
        counted = round(seen.get(this_month("counted"), 0), 1)
        note = None if error else Message("tavily.no-figures-yet", "No figures yet.")
        if counted:
            note = Message(
                "tavily.counted", "Credits counted here this month: {count}.", count=f"{counted:g}"
            )
        return [evolve(_meter(_MONTHLY, None, 0), note=note, error=error)]
    as_of = None if is_due and not error else datetime.fromtimestamp(reported_at, UTC)
    return [evolve(meter, error=error, as_of=as_of) for meter in _figures(seen)]


def _meter(label: str, used: float | None, limit: float) -> Meter:
    used = used and round(used, 1)
    return Meter(provider="tavily", label=label, used=used, limit=limit or None, unit="credits")


def _figures(seen: dict[str, float]) -> list[Meter]:
    counted = seen.get(this_month("counted"), 0)
    since = counted - seen["counted_at_report"]
    # Tavily's figures lag, so they can lack even what was counted before its report.
    unreported = max(since, counted - seen["plan"] - seen["paygo"])
    plan, limit = seen["plan"] + unreported, seen["account_limit"]
    meters = [_meter(_MONTHLY, plan, limit)]
    if limit and (seen["paygo"] or seen["paygo_limit"]):
        overflow = min(unreported, max(plan - limit, 0))
        paygo = seen["paygo"] + overflow
        goes_on = plan >= limit and (not seen["paygo_limit"] or paygo < seen["paygo_limit"])
        note = _SPENT if goes_on else None
        meters = [
            evolve(_meter(_MONTHLY, plan - overflow, limit), note=note),
            _meter(_PAYGO, paygo, seen["paygo_limit"]),
        ]
    if seen["key_limit"]:
        label = Message("tavily.this-key", "This key")
        meters.append(_meter(label, max(seen["key"] + since, counted), seen["key_limit"]))
    return meters


async def _refresh(context: Context[Settings]) -> int:
    """Store Tavily's figures, or give the failure."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            response = await context.http.get(
                context.endpoint("/usage"), headers=context.auth_headers()
            )
        if not response.is_success:
            return response.status_code
        report = context.read(response, Report)
    except WebError:
        return _UNREADABLE
    except (httpx.HTTPError, TimeoutError):
        return _NO_ANSWER
    context.tally.set(
        plan=report.account.plan_usage,
        account_limit=report.account.plan_limit or 0,
        paygo=report.account.paygo_usage or 0,
        paygo_limit=report.account.paygo_limit or 0,
        key=report.key.usage or 0,
        key_limit=report.key.limit or 0,
        counted_at_report=context.tally.read().get(this_month("counted"), 0),
        **{this_month("reported_at"): time.time()},
    )
    return _NO_FAILURE
