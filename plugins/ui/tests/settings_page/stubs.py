"""Providers that the page has never heard of."""

from collections import Counter
from typing import Literal

from attrs import frozen

from websearch import FetchResult, Meter, SearchResult, Source, WebError, hookimpl, setting
from websearch.testing import Reply

HITS = Reply(json=[{"url": "https://anvils.example/", "title": "Anvils"}])


class Plugin:
    def __init__(self, *providers, meters=()):
        self.providers = providers
        self.meters = meters
        self.meter_readings = 0

    @hookimpl
    def websearch_search_providers(self):
        return [each for each in self.providers if hasattr(each, "search")]

    @hookimpl
    def websearch_fetch_providers(self):
        return [each for each in self.providers if hasattr(each, "fetch")]

    @hookimpl
    def websearch_rankers(self):
        return [each for each in self.providers if hasattr(each, "score")]

    @hookimpl
    def websearch_meters(self):
        self.meter_readings += 1
        return self.meters


class BrokenPlugin:
    @hookimpl
    def websearch_search_providers(self):
        raise ImportError("No module named 'left_pad'")


@frozen(kw_only=True)
class BudgetSettings:
    cache: bool = setting(True)
    monthly_budget: dict[str, int] = setting({}, minimum=0)


class Budgets:
    """Like the state plugin: it counts attempts, holds a provider back, and caches."""

    id = "state"
    priority = 100
    settings_class = BudgetSettings

    def __init__(self):
        self.attempts = Counter()
        self.cached = {}

    async def wrap(self, call, context, proceed):
        if held := self.notices(context, {}).get(call.provider):
            raise WebError("WEB_BUDGET_EXCEEDED", held)
        if not (call.cache and call.request in self.cached):
            self.attempts[call.provider] += 1
            self.cached[call.request] = await proceed(call)
        return self.cached[call.request]

    def notices(self, context, accounts):
        budgets = context.settings.monthly_budget.items()
        return {id: "Its budget is spent." for id, most in budgets if self.attempts[id] >= most}

    @hookimpl
    def websearch_middleware(self):
        return [self]

    @hookimpl
    def websearch_meters(self, client):
        return [
            Meter(provider=id, label="Budget", used=self.attempts[id], limit=most, unit="attempts")
            for id, most in client.context("state").settings.monthly_budget.items()
        ]


class Local:
    """Always available. It has only the metadata that it is given."""

    def __init__(self, id, **metadata):
        self.id = id
        vars(self).update(metadata)

    async def search(self, request, context):
        hits = [
            Source(url=f"https://{self.id}.example/{n}", title=f"Hit {n}", snippet=request.query)
            for n in range(1, 4)
        ]
        return SearchResult(sources=hits)


def free():
    return Local("free", label="Free", billing="free", default=True, description="Costs nothing.")


class Reader:
    id = "reader"
    label = "Reader"

    def __init__(self, content="Spring tides follow the new moon.", **details):
        self.page = {"title": "Tides", "content": content, "status_code": 200} | details

    async def fetch(self, request, context):
        return FetchResult(url=request.url, **self.page)


class Acme:
    """A paid service with a key, at the address of a stub server."""

    id = "acme"
    label = "Acme"
    description = "Finds anvils."
    billing = "request"
    pricing = "$1 per 1,000"
    configuration_url = "https://acme.example/keys"
    api_key_env = "ACME_API_KEY"

    def __init__(self, url, **metadata):
        vars(self).update(metadata)

        @frozen(kw_only=True)
        class Settings:
            base_url: str = setting(url)

        self.settings_class = Settings

    async def search(self, request, context):
        response = await context.http.get(
            context.endpoint("/search"),
            params={"q": request.query},
            headers={"X-Key": context.require_key()},
        )
        if not response.is_success:
            raise context.error(response)
        return SearchResult(sources=[Source(**hit) for hit in response.json()])


@frozen(kw_only=True)
class WorkshopSettings:
    index_name: str = setting(description="The index to search.")
    depth: int = setting(2, minimum=1, maximum=5)
    boost: float = setting(1.0)
    fuzzy: bool = setting(False)
    region: Literal["eu", "us"] = setting("eu")
    shelves: tuple[str, ...] = setting(())
    weights: dict[str, float] = setting({}, minimum=0.001)
    labels: dict[str, str] = setting({})
    passphrase: str | None = setting(None, secret=True)


def workshop():
    """A provider with a setting of every type."""
    return Local("workshop", label="Workshop", settings_class=WorkshopSettings)
