"""Our own routes, and their description."""

import inspect
import re
from pathlib import Path

import jsonschema
import pytest

import websearch
from websearch.testing import Reply
from websearch_server import _failures
from websearch_server._dialects import native

URL = "https://kelp.example/growth"


def test_a_search_takes_the_clients_arguments_and_gives_what_the_command_prints(api):
    filters = {"includeDomains": ["kelp.example"], "publishedAfter": "2026-03-01", "country": "DE"}
    result = api.post("/v1/search", json={"query": "海藻", "maxResults": 3, **filters}).json()
    assert api.site.asked == {"query": "海藻", "maxResults": 3, **filters}
    assert (result["provider"], result["sources"][0]["title"]) == ("one", "Kelp")
    assert result.keys() == websearch.to_json(websearch.SearchResult()).keys()


def test_python_spellings_and_a_byte_order_mark_are_understood(api):
    api.post("/v1/search", content='\ufeff{"query": "kelp", "max_results": 2}'.encode())
    assert api.site.asked == {"query": "kelp", "maxResults": 2}


@pytest.mark.parametrize(
    ("model", "method"), [(native.SearchArguments, "search"), (native.FetchArguments, "fetch")]
)
def test_every_argument_of_the_client_is_offered_but_those_for_python_only(model, method):
    parameters = inspect.signature(getattr(websearch.AsyncClient, method)).parameters
    python_only = {"whole", "part_bytes", "previous", "on_redirect", "max_bytes"}
    assert model.model_fields.keys() == parameters.keys() - {"self", *python_only}


def test_a_fetch_finds_and_outlines(api):
    assert api.post("/v1/fetch", json={"url": URL, "find": "GROWS"}).json()["matches"] >= 1
    outlined = api.post("/v1/fetch", json={"url": URL, "outline": True}).json()
    assert "grows" not in outlined["content"]


def test_a_fetch_gives_parts_and_a_pages_own_404_is_a_result(api):
    part = api.post("/v1/fetch", json={"url": URL, "offset": 5, "maxChars": 5}).json()
    assert (part["content"], part["nextOffset"]) == ("grows", 10)
    gone = api.post("/v1/fetch", json={"url": "https://kelp.example/gone"})
    assert (gone.status_code, gone.json()["statusCode"]) == (200, 404)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b"", "Invalid JSON"),
        (b"[" * 5000, "Invalid JSON"),
        (b'{"query": "\xff"}', "Invalid JSON"),
        (b'{"query": "\\ud800"}', "Invalid JSON"),
        (b"[]", "should be an object"),
        (b"{}", "query: Field required"),
        (b'{"query": " "}', "query is empty"),
        (b'{"query": "kelp", "maxResults": true}', "maxResults"),
        (b'{"query": "kelp", "timeout": NaN}', "timeout"),
        (b'{"query": "kelp", "includeDomain": ["a.example"]}', "includeDomain: Extra"),
        (b'{"query": "kelp", "overrides": {}}', "overrides: Extra"),
    ],
)
def test_a_bad_body_is_named_and_nothing_is_sent(api, body, said):
    reply = api.post("/v1/search", content=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "WEB_INVALID_REQUEST")
    assert said in reply.json()["error"]["message"]
    assert not api.upstream.requests


@pytest.mark.parametrize(
    ("upstream", "status", "code"),
    [
        (Reply(status=401), 502, "WEB_PROVIDER_AUTH"),
        (Reply(status=500), 502, "WEB_PROVIDER_ERROR"),
        (Reply(status=402), 429, "WEB_PROVIDER_QUOTA"),
        (Reply(status=400, json={"code": "WEB_BLOCKED_URL"}), 403, "WEB_BLOCKED_URL"),
        (Reply(status=400, json={"code": "WEB_NEW"}), 502, "WEB_NEW"),
    ],
)
def test_a_failure_has_a_fitting_status(api, upstream, status, code):
    api.upstream.reply(upstream)
    reply = api.post("/v1/fetch", json={"url": URL})
    error = reply.json()["error"]
    assert (reply.status_code, error["code"], error["provider"]) == (status, code, "one")
    assert "Retry-After" not in reply.headers


def test_a_rate_limit_is_passed_on_with_its_wait_and_spares_the_provider(site):
    site.upstream.reply(Reply(status=429, headers={"Retry-After": "900"}))
    with site.serving() as api:  # its own, since the cooldown outlasts the test
        first, second = (api.post("/v1/fetch", json={"url": URL}) for _ in range(2))
    assert (first.status_code, first.headers["Retry-After"]) == (429, "900")
    assert (second.status_code, len(site.upstream.requests)) == (429, 1)


def test_a_call_that_runs_out_of_time_is_a_504(api):
    api.upstream.reply(Reply(delay=30))
    assert api.post("/v1/search", json={"query": "kelp", "timeout": 1}).status_code == 504


def test_the_manual_gives_the_status_of_each_code():
    manual = (Path(__file__).parents[3] / "docs" / "server.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"(?m)^\| (\d{3}) \|(.*)", manual))
    for code, status in _failures._STATUSES.items():
        assert code in rows[str(status)]


def test_callers_cannot_raise_limits(api):
    result = api.post("/v1/search", json={"query": "kelp", "maxResults": 50, "timeout": 99}).json()
    assert api.site.asked["maxResults"] == 8
    assert ["limits.max_results" in w or "limits.timeout" in w for w in result["warnings"]] == [
        1,
        1,
    ]
    api.site.save({"limits.max_results": 20, "limits.max_fetch_chars": 1000})
    api.post("/v1/search", json={"query": "kelp", "maxResults": 50})
    assert api.site.asked["maxResults"] == 20
    page = api.post("/v1/fetch", json={"url": f"{URL}/long", "maxChars": 9000}).json()
    assert len(page["content"]) <= 1000
    assert api.post("/v1/fetch", json={"url": f"{URL}/long", "whole": True}).status_code == 400


def test_callers_choose_only_among_the_providers_of_the_order(api):
    chosen = api.post("/v1/search", json={"query": "kelp", "provider": "Two"})
    assert chosen.json()["provider"] == "two"
    for route, body in [("/v1/search", {"query": "kelp"}), ("/v1/fetch", {"url": URL})]:
        reply = api.post(route, json=body | {"provider": "unlisted"})
        assert (reply.status_code, reply.json()["error"]["code"]) == (403, "WEB_FORBIDDEN")
    api.site.save({"search.disabled": ["two"]})
    assert api.post("/v1/search", json={"query": "kelp", "provider": "two"}).status_code == 403
    api.site.save({"search.order": None})
    assert api.post("/v1/search", json={"query": "kelp", "provider": "unlisted"}).is_error
    assert [request.path for request in api.upstream.requests] == ["/two"]


def test_damaged_settings_fail_calls_and_the_probe_until_they_are_mended(api):
    (api.site.home / "config.toml").write_text("[limits\n")
    assert api.post("/v1/search", json={"query": "kelp"}).status_code == 503
    probe = api.get("/health")
    assert (probe.status_code, "config.toml" in probe.text) == (503, False)
    api.site.reset()
    assert api.get("/health").json() == {"status": "ok"}


def test_a_wrong_route_or_method_says_what_there_is(api):
    missing, wrong = api.post("/tavily//search"), api.get("/v1/search")
    assert (missing.status_code, wrong.status_code, wrong.headers["Allow"]) == (404, 405, "POST")
    assert "/tavily/search" in missing.json()["detail"]["error"]


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("/v1/search", {"query": ["kelp", "grows"], "read": 2}, 200),
        ("/v1/fetch", {"url": f"{URL}/long", "links": True, "focus": "kelp", "maxChars": 900}, 200),
        ("/v1/fetch", {"url": URL, "maxAge": 1.5, "store": False}, 200),
        ("/v1/fetch", {"url": f"{URL}/broken"}, 502),
    ],
)
def test_requests_and_replies_match_the_description(api, route, body, status):
    document = api.get("/openapi.json").json()
    operation = document["paths"][route]["post"]
    reply = api.post(route, json=body)
    assert reply.status_code == status
    for data, part in [
        (body, operation["requestBody"]),
        (reply.json(), operation["responses"][str(status)]),
    ]:
        schema = part["content"]["application/json"]["schema"] | document
        jsonschema.validate(data, schema)
        assert not jsonschema.Draft202012Validator(schema).is_valid({})
    name = schema["$ref"].rpartition("/")[2]
    assert document["components"]["schemas"][name]["properties"].keys() == reply.json().keys()


@pytest.mark.parametrize(
    ("route", "field"),
    [
        ("/v1/fetch", "url"),
        ("/v2/scrape", "url"),
        ("/tavily/extract", "urls"),
        ("/openwebui/load", "urls"),
    ],
)
def test_no_route_reads_a_local_file(api, tmp_path, route, field):
    (file := tmp_path / "notes.txt").write_text("The key is under the mat.")
    for address in (str(file), file.as_uri()):
        reply = api.post(route, json={field: [address] if field == "urls" else address})
        assert "under the mat" not in reply.text
        assert reply.status_code != 404
