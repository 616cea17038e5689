import time

import pytest

import websearch_tavily
from websearch import Client, WebError
from websearch.testing import Reply

URL = "https://example.org/tides"


class Account:
    """Tavily's side: what a call is billed, and what `/usage` answers."""

    def __init__(self):
        self.billed = {"usage": {"credits": 2}}
        self.times_asked = 0
        self.report(0)

    def report(self, used, *, paygo=0, key=None):
        account = {"plan_usage": used, "plan_limit": 1000, "paygo_usage": paygo}
        self.usage = Reply(json={"account": account, "key": key or {"usage": 0, "limit": None}})

    def __call__(self, request):
        if request.path != "/usage":
            return Reply(json={"results": [{"url": URL, "raw_content": "Tides."}], **self.billed})
        self.times_asked += 1
        return self.usage


@pytest.fixture
def account(server):
    server.reply(account := Account())
    return account


@pytest.fixture
def wait(monkeypatch):
    """Moves a calendar clock that starts in the middle of a month."""
    now = [1_800_000_000]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


@pytest.fixture
def new_client(server, home, account, wait):
    env = {"TAVILY_API_KEY": "tvly-key", "TAVILY_BASE_URL": server.url, "WEBSEARCH_HOME": str(home)}
    return lambda: Client(plugins=[websearch_tavily], env=env)


@pytest.fixture
def client(new_client):
    with new_client() as client:
        yield client


def figures(client):
    return [(meter.used, meter.limit) for meter in client.usage()]


@pytest.mark.parametrize(("reported", "shown"), [(1, 4), (340, 340)])
def test_the_larger_figure_is_shown(client, server, account, reported, shown):
    client.search("tides")
    client.fetch(URL)
    account.report(reported)
    assert figures(client) == [(shown, 1000)]
    assert server.requests[-1].headers["Authorization"] == "Bearer tvly-key"


@pytest.mark.parametrize("billed", [{}, {"usage": 7}, {"usage": {"credits": float("nan")}}])
def test_a_call_that_names_no_price_counts_at_the_list_price(client, account, billed):
    account.billed = billed
    client.search("tides")
    client.save({"providers.tavily.search_depth": "advanced"})
    client.search("tides")
    client.fetch(URL)
    assert figures(client) == [(3.2, 1000)]


def test_a_refused_call_is_not_counted(client, server, account):
    server.reply(Reply(status=500), account)
    with pytest.raises(WebError):
        client.search("tides")
    assert figures(client) == [(0, 1000)]


def test_paid_credits_and_the_limit_of_the_key_are_shown(client, account):
    account.report(1000, paygo=50, key={"usage": 120, "limit": 200})
    assert figures(client) == [(1050, 1000), (120, 200)]


def test_tavily_is_asked_at_most_every_ten_seconds_across_clients(new_client, account, wait):
    with new_client() as first:
        first.search("tides")
        first.usage()
    account.report(7)
    with new_client() as second:
        wait(9)
        assert (figures(second), account.times_asked) == ([(2, 1000)], 1)
        wait(1)
        assert (figures(second), account.times_asked) == ([(7, 1000)], 2)


@pytest.mark.parametrize("failure", [Reply(status=429), Reply(json={}), Reply(raw=b"")])
def test_the_last_figures_stay_with_a_note_when_tavily_gives_none(client, account, wait, failure):
    account.report(340)
    assert client.usage()[0].note is None
    account.usage = failure
    wait(10)
    for _ in range(2):
        (meter,) = client.usage()
        assert (meter.used, meter.limit) == (340, 1000)
        assert "may be missing" in meter.note
    assert account.times_asked == 2


def test_a_new_key_starts_a_new_count(client):
    client.search("tides")
    assert figures(client) == [(2, 1000)]
    client.set_key("tavily", "tvly-another")
    assert figures(client) == [(0, 1000)]


def test_a_new_month_starts_a_new_count(client, wait):
    client.search("tides")
    wait(31 * 86400)
    assert figures(client) == [(0, 1000)]


def test_keyless_calls_have_no_meter_and_cost_the_key_nothing(client, account):
    client.save({"providers.tavily.mode": "keyless"})
    client.search("tides")
    assert (client.usage(), account.times_asked) == ((), 0)
    client.save({"providers.tavily.mode": "keyed"})
    assert figures(client) == [(0, 1000)]
