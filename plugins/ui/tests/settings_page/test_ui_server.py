import math

import pytest

from websearch import Meter
from websearch.testing import Reply

from .driver import KEY, written
from .stubs import Acme, Plugin, Reader, free, workshop

SEARCH = {"tool": "web_search", "arguments": {"queries": ["anvils"]}}
TEST = {"provider": "acme", "kind": "search"}


def draft(client, **edits):
    return {"revision": client.get("api/state").json()["config"]["revision"], **edits}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer another-run"}, 401),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_data_and_changes_need_the_token_host_and_origin(api, server, home, headers, status):
    client = api(Plugin(Acme(server.url)))
    replies = [
        client.get("api/state", headers=headers),
        client.get("api/usage", headers=headers),
        client.post("api/save", json=draft(client, keys={"acme": KEY}), headers=headers),
        client.post("api/test", json=TEST, headers=headers),
        client.post("api/try", json=SEARCH, headers=headers),
    ]
    assert {reply.status_code for reply in replies} == {status}
    assert list(home.iterdir()) == []


def test_each_run_has_its_own_token_on_loopback(serve):
    first, second = serve(), serve()
    assert first.startswith("http://127.0.0.1:")
    assert first.partition("#")[2] != second.partition("#")[2]


def test_the_page_allows_only_its_own_scripts_and_no_framing(api):
    policy = api().get("").headers["Content-Security-Policy"]
    for rule in ("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"):
        assert rule in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("place", ["config", "credentials", "environment"])
def test_no_reply_holds_a_key(api, server, config, credentials, monkeypatch, place):
    settings = f'[providers.workshop]\npassphrase = "{KEY}"\nproxy = "http://me:{KEY}@127.0.0.1:9"'
    if place == "config":
        settings += f'\n[providers.acme]\napi_key = "{KEY}"'
    elif place == "credentials":
        credentials.write_text(f'ACME_API_KEY = "{KEY}"')
    else:
        monkeypatch.setenv("ACME_API_KEY", KEY)
    config.write_text(settings)
    server.reply(Reply(status=401, json={"message": f"{KEY} is not valid"}))
    meters = [Meter(provider="acme", label="Quota", note=f"for {KEY}")]
    client = api(Plugin(Acme(server.url), workshop(), meters=meters))
    replies = [
        client.get("api/state"),
        client.get("api/usage"),
        client.post("api/test", json=TEST),
        client.post("api/try", json=SEARCH),
        client.post("api/save", json=draft(client, keys={"acme": f"{KEY}\n{KEY}"})),
        client.post("api/save", json=draft(client, changes={"providers.acme.api_key_env": KEY})),
        client.post("api/save", json=draft(client, keys={"acme": KEY})),
    ]
    assert replies[0].json()["keys"]["acme"]["source"] == place
    assert [request.headers["X-Key"] for request in server.requests] == [KEY, KEY]
    assert [reply.text for reply in replies if KEY in reply.text] == []


def test_a_new_key_replaces_one_that_was_written_in_the_config(api, server, config, credentials):
    config.write_text('[providers.acme]\napi_key = "an-old-literal-key"')
    client = api(Plugin(Acme(server.url)))
    reply = client.post("api/save", json=draft(client, keys={"acme": KEY})).json()
    assert reply["state"]["keys"]["acme"]["source"] == "credentials"
    assert "an-old-literal-key" not in config.read_text()
    assert written(credentials) == {"ACME_API_KEY": KEY}


def test_a_key_goes_under_the_variable_that_the_same_save_names(api, server, credentials):
    client = api(Plugin(Acme(server.url)))
    changes = {"providers.acme.api_key_env": "WORK_KEY"}
    client.post("api/save", json=draft(client, changes=changes, keys={"acme": KEY}))
    assert written(credentials) == {"WORK_KEY": KEY}


def test_malformed_and_oversized_requests_are_refused(api, home):
    client = api(Plugin(free()))
    for body in (b"", b"{", b"[]", b"null", b"{}", b"\xff", b'{"revision": "", "keys": 3}'):
        assert client.post("api/save", content=body).status_code == 400
    assert client.post("api/save", content=b" " * 1_000_001).status_code == 413
    assert list(home.iterdir()) == []


def test_an_infinite_limit_is_sent_as_none(api):
    client = api(Plugin(meters=[Meter(provider="acme", label="Quota", used=3, limit=math.inf)]))
    [meter] = client.get("api/usage").json()["meters"]
    assert (meter["used"], meter["limit"]) == (3, None)


NESTED = "*a " * 2000 + "b* " * 2000


@pytest.mark.parametrize(
    "text", [f"{NESTED}.", f"![{NESTED}](a.png)", "> " * 200 + "deep"], ids=["em", "image", "quote"]
)
def test_a_text_that_is_nested_too_deeply_is_given_unformatted(api, text):
    trial = {"tool": "web_fetch", "arguments": {"url": "https://tides.example/"}}
    reply = api(Plugin(Reader(text))).post("api/try", json=trial).json()
    assert (reply["result"]["content"], reply["formatted"]) == (text, [])


def test_the_passages_of_a_source_file_are_not_taken_for_markdown(api):
    code = "def __init__(self, *tides): ..."
    trial = {"tool": "web_search", "arguments": {"queries": ["tides"], "read": 1}}
    reply = api(Plugin(free(), Reader(code, format="text"))).post("api/try", json=trial).json()
    assert (reply["result"]["sources"][0]["passages"][0]["text"], reply["formatted"]) == (code, [])
