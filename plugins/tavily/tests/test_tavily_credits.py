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

    def report(self, used, *, paygo=0, paygo_limit=None, key=None):
        account = {"plan_usage": used, "plan_limit": 1000, "paygo_usage": paygo}
        account["paygo_limit"] = paygo_limit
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
    assert figures(client) == [(1000, 1000), (50, None), (120, 200)]


@pytest.mark.parametrize(
    ("plan", "paygo", "limit", "goes_on"),
    [(1000, 0, 500, True), (1000, 50, None, True), (1000, 500, 500, False), (900, 0, 500, False)],
)
def test_a_spent_plan_says_whether_paid_credit_is_left(
    client, account, plan, paygo, limit, goes_on
):
    account.report(plan, paygo=paygo, paygo_limit=limit)
    assert figures(client) == [(plan, 1000), (paygo, limit)]
    assert ("pay-as-you-go" in (client.usage()[0].note or "")) == goes_on


def test_calls_since_the_report_fill_the_plan_and_then_the_paid_credit(client, account):
    account.report(999, paygo_limit=500)
    client.usage()
    client.search("tides")
    assert figures(client) == [(1000, 1000), (1, 500)]


def test_tavily_is_asked_at_most_every_90_seconds_across_clients(new_client, account, wait):
    with new_client() as first:
        first.search("tides")
        first.usage()
    account.report(7)
    with new_client() as second:
        wait(89)
        assert (figures(second), account.times_asked) == ([(2, 1000)], 1)
        assert second.usage()[0].as_of.timestamp() == time.time() - 89
        wait(1)
        assert (figures(second), account.times_asked) == ([(7, 1000)], 2)


FAILURES = [
    (Reply(status=500), "HTTP 500"),
    (Reply(status=401), "refused the key"),
    (Reply(status=429), "limiting"),
    (Reply(json={}), "could not be read"),
    (Reply(raw=b""), "did not answer"),
]


@pytest.mark.parametrize(("failure", "words"), FAILURES)
def test_after_a_failure_the_last_figures_have_their_age(client, account, wait, failure, words):
    account.report(340)
    (meter,) = client.usage()
    assert (meter.error, meter.as_of) == (None, None)
    account.usage = failure
    wait(90)
    for _ in range(2):
        (meter,) = client.usage()
        assert (meter.used, meter.limit, meter.as_of.timestamp()) == (340, 1000, time.time() - 90)
        assert words in meter.error
    assert account.times_asked == 2
    account.report(350)
    wait(90)
    assert [(m.used, m.error, m.as_of) for m in client.usage()] == [(350, None, None)]


@pytest.mark.parametrize(("failure", "words"), FAILURES)
def test_a_failure_with_no_earlier_report_shows_no_figure(client, account, failure, words):
    account.usage = failure
    client.search("tides")
    (meter,) = client.usage()
    assert (meter.used, meter.limit, meter.as_of) == (None, None, None)
    assert (words in meter.error, meter.note) == (True, "Credits counted here this month: 2.")


def test_a_failure_has_its_age_until_a_setting_changes(client, account, server, wait):
    client.save({"providers.tavily.base_url": f"{server.url}/wrong"})
    client.usage()
    wait(30)
    assert "That was 30 s ago" in client.usage()[0].error
    account.report(340)
    client.save({"providers.tavily.base_url": server.url})
    assert [(m.used, m.error) for m in client.usage()] == [(340, None)]


def test_a_hang_is_a_failure(client, account, monkeypatch):
    monkeypatch.setattr("websearch_tavily._meters._PATIENCE_SECONDS", 0.1)
    account.usage = Reply(delay=60)
    assert [(m.used, m.error) for m in client.usage()] == [(None, "Tavily did not answer.")]


def test_last_months_report_is_not_shown_for_this_month(client, account, wait):
    account.report(340)
    client.usage()
    account.usage = Reply(status=500)
    wait(31 * 86400)
    assert figures(client) == [(None, None)]


def test_the_figures_of_a_replaced_or_removed_key_go(server, home, account):
    env = {"TAVILY_BASE_URL": server.url, "WEBSEARCH_HOME": str(home)}
    with Client(plugins=[websearch_tavily], env=env) as client:
        client.set_key("tavily", "tvly-first")
        account.report(340)
        assert figures(client) == [(340, 1000)]
        account.usage = Reply(status=401)
        client.set_key("tavily", "tvly-second")
        assert figures(client) == [(None, None)]
        client.remove_key("tavily")
        assert client.usage() == ()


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
