"""Version 1 of each file that the core stores. These texts must open in every later release."""

import json

from fake_plugins import keyed

import websearch

CONFIG = """\
version = 1
blocked_plugins = ["crashing"]

[search]
enabled = true
order = ["paid", "absent"]
disabled = ["other"]
strategy = "merge"

[fetch]
enabled = false

[limits]
max_results = 9
max_queries = 3
timeout = 12.5
max_fetch_chars = 5000

[tools]
max_chars = 4000

[providers.paid]
api_key_env = "MY_KEY"
allow_insecure_key = true
proxy = "direct"
"""
CREDENTIALS = 'version = 1\nMY_KEY = "a-stored-key"\n'
TALLY = {"version": 1, "owner": "4aaf560b250e", "values": {"credits": 7}}


def test_version_1_opens_whole(home):
    (home / "config.toml").write_text(CONFIG)
    (home / "credentials.toml").write_text(CREDENTIALS)
    (home / "tallies").mkdir()
    (home / "tallies" / "paid.json").write_text(json.dumps(TALLY))
    client = websearch.AsyncClient(plugins=[keyed("paid")])
    assert {
        f"{table}.{setting.name}": setting.value
        for table, settings in client.settings().items()
        for setting in settings
        if setting.source == "config"
    } == {
        ".blocked_plugins": ["crashing"],
        "search.enabled": True,
        "search.order": ["paid", "absent"],
        "search.disabled": ["other"],
        "search.strategy": "merge",
        "fetch.enabled": False,
        "limits.max_results": 9,
        "limits.max_queries": 3,
        "limits.timeout": 12.5,
        "limits.max_fetch_chars": 5000,
        "tools.max_chars": 4000,
        "providers.paid.api_key_env": "MY_KEY",
        "providers.paid.allow_insecure_key": True,
        "providers.paid.proxy": "direct",
    }
    context = client.context("paid")
    assert (context.api_key, context.tally.read()) == ("a-stored-key", {"credits": 7})


def test_what_is_written_is_version_1(home):
    client = websearch.Client(plugins=[keyed("paid")])
    client.use("paid")
    client.set_key("MY_KEY", "a-stored-key")
    assert (home / "config.toml").read_text() == 'version = 1\n\n[search]\norder = ["paid"]\n'
    assert (home / "credentials.toml").read_text() == CREDENTIALS
