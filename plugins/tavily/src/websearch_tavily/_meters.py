"""Credits used this month: the larger of our own count and Tavily's, which lags behind."""

import asyncio
import time

import httpx
from attrs import frozen

from websearch import Context, Meter, WebError
from websearch_tavily._credits import this_month
from websearch_tavily._service import Settings, refusal

_REFRESH_SECONDS = 10
# Short enough that the local count is still shown when Tavily does not answer.
_PATIENCE_SECONDS = 5


@frozen
class KeyUsage:
    usage: float | None = None
    limit: float | None = None


@frozen
class AccountUsage:
    plan_usage: float
    plan_limit: float | None = None
    paygo_usage: float | None = None


@frozen
class Report:
    account: AccountUsage
    key: KeyUsage = KeyUsage()


async def read_meters(context: Context[Settings]) -> list[Meter]:
    if context.settings.mode == "keyless" or context.api_key is None:
        return []
    problem = None
    if not 0 <= time.time() - context.tally.read().get("asked_at", 0) < _REFRESH_SECONDS:
        context.tally.set(asked_at=time.time(), fresh=0)
        problem = await _refresh(context)
    seen = context.tally.read()
    note = None
    if not seen.get("fresh"):
        note = f"Use elsewhere may be missing: {problem or 'Tavily gave no figures just now.'}"

    def meter(label: str, scope: str) -> Meter:
        used = max(seen.get(this_month(name), 0) for name in ("counted", scope))
        limit = seen.get(f"{scope}_limit") or None
        return Meter(
            provider="tavily",
            label=label,
            used=round(used, 1),
            limit=limit,
            unit="credits",
            note=note,
        )

    own_limit = [meter("This key", "key")] if seen.get("key_limit") else []
    return [meter("Monthly credits", "account"), *own_limit]


async def _refresh(context: Context[Settings]) -> str | None:
    """Store Tavily's figures, or say why there are none."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            response = await context.http.get(
                context.endpoint("/usage"), headers=context.auth_headers()
            )
        if not response.is_success:
            raise refusal(response, context)
        report = context.read(response, Report)
    except WebError as error:
        return error.message
    except (httpx.HTTPError, TimeoutError):
        return "Tavily could not be reached."
    used = {
        this_month("account"): report.account.plan_usage + (report.account.paygo_usage or 0),
        this_month("key"): report.key.usage or 0,
    }
    context.tally.set(
        fresh=1,
        account_limit=report.account.plan_limit or 0,
        key_limit=report.key.limit or 0,
        **used,
    )
    return None
