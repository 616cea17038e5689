"""The `tokens` command, and that the server applies the rules of `websearch.serving`."""

import argparse
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from websearch import WebError
from websearch.serving import Tokens
from websearch_server import _commands

SEARCH = "/searxng/search?q=kelp"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Host": "elsewhere.example"}, 421), ({"Sec-Fetch-Site": "cross-site"}, 403)],
)
def test_without_tokens_only_programs_on_this_machine_are_served(api, headers, status):
    assert api.get(SEARCH, headers=headers).status_code == status
    assert len(api.upstream.requests) == (status == 200)


def test_a_token_is_shown_once_and_never_repeated(site):
    token, tokens = site.cli("tokens", "add", "Ada").stdout.strip(), Tokens()
    assert site.cli("tokens", "list").stdout == f"ada  made {tokens.read()['ada']['created']}\n"
    assert tokens.name_of(token.encode()) == "ada"
    mistaken = site.cli("tokens", "remove", token)
    assert (mistaken.returncode, token.lower() in mistaken.stderr.lower()) == (2, False)
    assert "It was the last" in site.cli("tokens", "remove", "ada").stderr


def test_tokens_come_and_go_without_a_restart(site):
    with site.serving() as api:
        ada = Tokens().add("ada")
        refusal = api.get(SEARCH)
        assert (refusal.status_code, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert not site.upstream.requests
        assert api.get(SEARCH, headers=bearer(ada)).is_success
        assert api.logged(status=200)["caller"] == "ada"
        routes = ("/health", "/openapi.json", "/metrics")
        assert [api.get(route).status_code for route in routes] == [200, 200, 401]
        Tokens().remove("ada")
        assert api.get(SEARCH, headers=bearer(ada)).status_code == 401
        (site.home / "tokens.json").write_text("{")
        assert api.get("/health").status_code == 503


def test_only_tavily_takes_the_token_in_the_body(site):
    ada = Tokens().add("ada")
    with site.serving() as api:

        def status(route, key, **options):
            return api.post(route, json={"query": "kelp", "api_key": key}, **options).status_code

        reply = api.post("/tavily/search", json={"query": "kelp", "api_key": ada})
        assert (reply.json()["warnings"], api.logged()["caller"]) == ([], "ada")
        assert {status("/tavily/search", key) for key in ("wrong", "海藻", "", 7, None)} == {401}
        assert api.post("/tavily/search", content=b"{").status_code == 401
        assert status("/tavily/search", ada, headers=bearer("wrong")) == 401
        assert status("/perplexity/search", ada) == 401
    assert len(site.upstream.requests) == 1


def test_metrics_name_other_tokens_only_to_a_token_made_for_that(site):
    def searches(token):
        text = api.get("/metrics", headers=bearer(token)).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        counted = (s for s in samples if s.name == "websearch_requests_total")
        return text, {s.labels["caller"]: s.value for s in counted if "search" in s.labels["route"]}

    watcher = site.cli("tokens", "add", "prometheus", "--metrics").stdout.strip()
    tokens = [Tokens().add(name) for name in ("ada", "boris", "carla")]
    with site.serving() as api:
        for token in tokens:
            api.get(SEARCH, headers=bearer(token))
        assert searches(watcher)[1] == {"ada": 1, "boris": 1, "carla": 1}
        text, counts = searches(tokens[0])
    assert counts == {"ada": 1, "(others)": 2}
    assert [name for name in ("boris", "carla", "prometheus") if name in text] == []
    listed = site.cli("tokens", "list").stdout.splitlines()
    assert [line.split()[0] for line in listed if line.endswith("for metrics")] == ["prometheus"]


def test_withdrawing_the_last_token_does_not_open_the_next_server(site):
    Tokens().add("ada")
    Tokens().remove("ada")
    with site.serving() as api:
        assert "lets nobody in" in api.introduction
        assert api.get(SEARCH).status_code == 401


def test_any_address_but_loopback_needs_a_token(monkeypatch):
    def bind(address, family):
        raise LookupError(address)

    monkeypatch.setattr(socket, "create_server", bind)
    args = argparse.Namespace(host="0.0.0.0", port=0, max_concurrent=1)
    with pytest.raises(WebError, match="websearch tokens add"):
        _commands._serve(args)
    Tokens().add("ada")
    with pytest.raises(LookupError):
        _commands._serve(args)
