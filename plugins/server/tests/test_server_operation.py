"""Limits, hanging up, stopping, the log and the metrics."""

import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from websearch import AsyncClient, WorkQueue
from websearch.serving import Tokens
from websearch.testing import Reply
from websearch_server import _gateway
from websearch_server._app import make_app
from websearch_server._capacity import Capacity
from websearch_server._monitoring import Monitor

URL = "https://kelp.example/growth"
KELP = {"query": "kelp"}


def send(api, route, body=b"", length=None):
    connection = socket.create_connection(("127.0.0.1", api.base_url.port), timeout=60)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}"
    connection.sendall(f"{head}\r\n\r\n".encode() + body)
    return connection


def metric(api, name, **labels):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


@pytest.fixture
def held(site):
    """The upstream answers once this is set."""
    release = threading.Event()
    site.upstream.reply(lambda _: release.wait(60) and Reply(json={"sources": [{"url": URL}]}))
    yield release
    release.set()


def test_a_large_body_is_refused_before_it_arrives_or_as_it_does(api):
    with send(api, "/v1/search", length=10**9) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert api.post("/v1/search", content=iter([b" " * 100_000] * 6)).status_code == 413


@pytest.mark.parametrize("route", ["/openwebui/load", "/tavily/extract"])
def test_a_batch_has_at_most_20_pages(api, route):
    urls = [f"{URL}/{number}" for number in range(21)]
    refusal = api.post(route, json={"urls": urls})
    assert (refusal.status_code, "at most 20" in refusal.text) == (400, True)
    assert not api.upstream.requests
    assert api.post(route, json={"urls": urls[:20]}).is_success
    assert len(api.upstream.requests) == 20


def test_calls_past_the_limit_are_refused_at_once_and_a_batch_counts_its_pages(site, held):
    with site.serving("--max-concurrent", "3") as api, ThreadPoolExecutor() as pool:

        def start_searches(count):
            wanted = len(site.upstream.requests) + count
            calls = [pool.submit(api.post, "/v1/search", json=KELP) for _ in range(count)]
            site.upstream.wait_until(lambda: len(site.upstream.requests) == wanted, 60)
            return calls

        calls = start_searches(2)
        assert api.post("/openwebui/load", json={"urls": [URL, f"{URL}/2"]}).status_code == 503
        calls += start_searches(1)
        refusal = api.post("/v1/search", json=KELP)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
        assert (api.get("/health").status_code, metric(api, "websearch_calls_running")) == (200, 3)
        held.set()
        assert [call.result().status_code for call in calls] == [200] * 3
        assert metric(api, "websearch_calls_running") == 0


def test_one_tokens_batches_leave_room_for_another(site, held):
    ada, bo = ({"X-API-Key": Tokens().add(name)} for name in ("ada", "bo"))
    batch = {"urls": [f"{URL}/{number}" for number in range(4)]}
    with site.serving("--max-concurrent", "20") as api, ThreadPoolExecutor(5) as pool:
        calls = [pool.submit(api.post, "/openwebui/load", json=batch, headers=ada) for _ in "1234"]
        site.upstream.wait_until(lambda: len(site.upstream.requests) == 16, 60)
        refusal = api.post("/v1/search", json=KELP, headers=ada)
        assert (refusal.status_code, "kept for others" in refusal.text) == (503, True)
        calls.append(pool.submit(api.post, "/openwebui/load", json=batch, headers=bo))
        site.upstream.wait_until(lambda: len(site.upstream.requests) == 20, 60)
        held.set()
        assert [call.result().status_code for call in calls] == [200] * 5


async def test_a_token_with_many_calls_starts_its_pages_one_by_one(monkeypatch):
    monkeypatch.setattr("websearch_server._capacity._STAGGER_SECONDS", 600)
    capacity = Capacity(256)
    with capacity.reserve(60, "ada"), capacity.reserve(20, "bo"):
        ada, bo = (asyncio.create_task(capacity.stagger(name)) for name in ("ada", "bo"))
        done, _ = await asyncio.wait([ada, bo], return_when=asyncio.FIRST_COMPLETED)
        ada.cancel()
    assert done == {bo}


@pytest.mark.parametrize(
    ("route", "body", "calls"),
    [("/v1/search", KELP, 1), ("/tavily/extract", {"urls": [URL, f"{URL}/2"]}, 2)],
)
def test_a_caller_that_hangs_up_cancels_its_work(api, route, body, calls):
    closed = []

    def endless():
        try:
            while not threading.Event().wait(0.02):
                yield b" "
        finally:
            closed.append(True)

    api.upstream.reply(lambda _: Reply(body=endless()))
    with send(api, route, json.dumps(body).encode()):
        api.upstream.wait_until(lambda: len(api.upstream.requests) == calls, 20)
        assert not closed
    api.upstream.wait_until(lambda: len(closed) == calls, 20)
    assert api.logged(route=route, status=499)["outcome"] == "cancelled"
    assert metric(api, "websearch_calls_running") == 0


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_signal_closes_the_door_and_lets_running_calls_finish(site, held, stop, status):
    def is_refusing():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", api.base_url.port)) != 0

    with site.serving() as api, ThreadPoolExecutor() as pool:
        call = pool.submit(api.post, "/v1/search", json=KELP)
        site.upstream.wait_until(lambda: site.upstream.requests, 60)
        api.process.send_signal(stop)
        site.upstream.wait_until(is_refusing, 60)
        held.set()
        assert call.result().json()["sources"][0]["url"] == URL
        assert api.process.wait(60) == status


def test_each_request_has_one_log_line_without_query_url_or_key(api):
    api.forget_log()
    api.get("/searxng/search?q=secret", headers={"X-API-Key": "secret"})
    api.post("/tavily/extract", json={"urls": [f"{URL}/secret", f"{URL}/secret/gone"]})
    api.post("/v1/fetch", json={"url": f"{URL}/secret/broken"})
    api.post("/v1/search", json={"query": "secret", "provider": "secret"})
    api.get("/secret")
    lines = [api.logged() for _ in range(5)]
    assert "secret" not in str(lines)
    assert [(n["route"], n["status"], n["outcome"], n["provider"]) for n in lines] == [
        ("/searxng/search", 200, "ok", "one"),
        ("/tavily/extract", 200, "partial", "one"),
        ("/v1/fetch", 502, "WEB_PROVIDER_ERROR", "one"),
        ("/v1/search", 403, "WEB_FORBIDDEN", None),
        ("", 404, "WEB_INVALID_REQUEST", None),
    ]
    assert lines[0].keys() >= {"time", "caller", "seconds", "cached"}


@pytest.mark.parametrize(
    "echo",
    [
        "giant Kelpwort 4711",
        "GIANT, kelpw",
        "q=giant+kelpwort",
        "https://api.example/?q=%67iant",
        "'did you mean gigantic'",
        "\\u6d77\\u85fb 海藻",
    ],
)
def test_the_log_has_the_cause_but_no_echo_of_the_query(api, echo):
    api.forget_log()
    api.upstream.reply(Reply(status=500, json={"message": f"No shard for {echo} is up"}))
    reply = api.post("/openwebui/search", json={"query": "giant kelpwort 4711 海藻"})
    assert echo in reply.json()["detail"]
    cause = 'one failed (HTTP 500). It said: "No shard for [...] is up".'
    assert api.logged()["causes"] == [cause]


def test_the_log_has_the_causes_of_a_batch_but_no_part_of_an_address_or_a_focus(api):
    gone = Reply(json={"url": URL, "content": "Not here", "status_code": 404})

    def quoting(request):
        said = f"Kelp at kelp.example lacks {request.json['url']} or holdfasts"
        return gone if "gone" in said else Reply(status=503, json={"message": said})

    api.forget_log()
    api.upstream.reply(quoting)
    urls = [URL, f"{URL}/gone", "ftp://kelp.example/holdfast", "http://ada:kelp@kelp.example/"]
    api.post("/tavily/extract", json={"urls": urls, "query": "holdfasts"})
    causes = api.logged()["causes"]
    assert 'one failed (HTTP 503). It said: "[...] at [...] lacks [...] or [...]".' in causes
    assert any("HTTP 404" in cause for cause in causes)
    assert (len(causes), re.findall("(?i)kelp|holdfast|growth", str(causes))) == (4, [])


def test_the_owner_can_ask_for_queries_in_the_log(site):
    with site.serving("--log-queries") as api:
        api.post("/v1/search", json={"query": "two\nlines \x1b[2J"})
        assert api.logged()["asked"] == ["two\nlines \x1b[2J"]
        site.upstream.reply(Reply(status=500, json={"message": f"No {URL}"}))
        api.post("/v1/fetch", json={"url": URL})
        assert URL in api.logged()["causes"][0]


def test_metrics_count_requests_and_each_provider_of_a_failover(api):
    def counts():
        return [
            metric(api, "websearch_requests_total", route="/v1/search", outcome="ok"),
            metric(api, "websearch_request_seconds_count", route="/v1/search"),
            metric(api, "websearch_attempts_total", provider="one", outcome="WEB_PROVIDER_ERROR"),
            metric(api, "websearch_attempts_total", provider="two", outcome="ok"),
        ]

    api.site.save({"search.strategy": "failover"})
    api.upstream.reply(Reply(status=500), Reply(json={"sources": [{"url": URL}]}))
    before = counts()
    api.post("/v1/search", json=KELP)
    assert counts() == [count + 1 for count in before]


@pytest.fixture
async def in_process():
    """The app itself, for faults that no request to a real server can cause quickly."""
    client, capacity = AsyncClient(plugins=[]), Capacity(1)
    monitor = Monitor(capacity, log_queries=False)
    app = make_app(_gateway.Gateway(client, Tokens(), capacity, monitor))
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as api:
        yield api


async def test_a_body_that_stalls_gives_up_its_place(in_process, monkeypatch):
    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(_gateway, "_BODY_SECONDS", 0.05)
    for _ in range(2):
        assert (await in_process.post("/v1/search", content=stalling())).status_code == 408


async def test_work_past_a_backlog_is_a_503_with_a_time_to_retry(in_process, monkeypatch):
    async def search(self, query, **options):
        async with asyncio.timeout(60), queue.turn(1), queue.turn(1):
            pass

    queue = WorkQueue("long pages", at_once=1, backlog=0)
    monkeypatch.setattr(AsyncClient, "search", search)
    refusal = await in_process.post("/v1/search", json=KELP)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "5")
    assert refusal.json()["error"]["code"] == "WEB_SERVER_BUSY"


async def test_a_bug_is_a_500_in_the_dialects_form_and_logs_no_query(
    in_process, monkeypatch, caplog
):
    async def search(self, query, **options):
        raise KeyError(query)

    monkeypatch.setattr(AsyncClient, "search", search)
    reply = await in_process.post("/tavily/search", json={"query": "secret"})
    assert (reply.status_code, reply.json()["detail"]["code"]) == (500, "WEB_SERVER_ERROR")
    assert ("KeyError" in caplog.text, "secret" in caplog.text + reply.text) == (True, False)


def test_the_libraries_are_imported_only_by_a_server_that_starts():
    code = "import sys, websearch_server; print({'starlette', 'pydantic'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
