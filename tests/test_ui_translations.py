"""The settings page has Chinese for what our own plugins and errors say.

A text that is missing here shows in English. Add it to plugins/ui/src/websearch_ui/static/locales.
"""

import json
import re
import socket
from pathlib import Path
from unittest import mock

import pytest
from our_messages import our_messages, placeholders

import websearch
from websearch.testing import Reply

ROOT = Path(__file__).parents[1]
PLUGINS = sorted(file.parent.name for file in ROOT.glob("plugins/*/pyproject.toml"))


def locale(name):
    path = ROOT / f"plugins/ui/src/websearch_ui/static/locales/{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def declared():
    """The labels, which may be brand names, and the texts that need a translation."""
    about = []
    for user in (0, 1000):  # the browser has more to say to root
        with (
            mock.patch("os.geteuid", return_value=user, create=True),
            websearch.Client(config={}, plugins=PLUGINS, env={}) as client,
        ):
            about += [row.metadata for row in (*client.providers(), *client.rankers())]
            tables = client.settings()
    with websearch.Client(config={}, plugins=[], env={}) as core:
        core_tables = core.settings().keys()
    texts = [text for m in about for text in (m.description, m.pricing, m.credential_hint)]
    own = locale("zh-CN")
    for table in (name for name in tables if name not in core_tables):
        for setting in (each for each in tables[table] if each.name != "api_key"):
            keys = (f"setting.{setting.name}", f"setting.{table}.{setting.name}")
            if not any(key in own for key in keys):
                texts.append(setting.name)
            if not any(f"{key}.help" in own for key in keys):
                texts.append(setting.description)
    return {each.label for each in about}, list(dict.fromkeys(filter(None, texts)))


def test_every_description_price_and_setting_is_translated(declared):
    _, texts = declared
    chinese = locale("zh-CN.plugins")
    assert [text for text in texts if text not in chinese] == []


def test_no_translation_is_left_over_from_a_changed_text(declared):
    labels, texts = declared
    assert locale("zh-CN.plugins").keys() - labels - set(texts) == set()


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_every_error_code_has_a_title(language):
    codes = set(re.findall(r"`(WEB_\w+)`", (ROOT / "docs/errors.md").read_text(encoding="utf-8")))
    assert "WEB_TIMEOUT" in codes
    assert {f"error.{code}.title" for code in codes} - locale(language).keys() == set()


def test_our_meters_are_translated(server):
    usage = {"plan_usage": 10, "plan_limit": 10, "paygo_usage": 1, "paygo_limit": 5}
    server.reply(Reply(json={"account": usage, "key": {"usage": 1, "limit": 9}}))
    config = {
        "providers": {"tavily": {"base_url": server.url, "api_key": "test-key"}},
        "state": {"monthly_budget": {"tavily": 0}, "daily_budget": {"tavily": 5}},
    }
    with websearch.Client(config=config, plugins=["tavily", "state"], env={}) as client:
        meters = client.usage()
    texts = [text for meter in meters for text in (meter.label, meter.note) if text]
    assert {"Pay-as-you-go credits", "Daily budget"} <= set(texts)
    assert [text for text in texts if not isinstance(text, websearch.Message)] == []
    assert {f"unit.{meter.unit}" for meter in meters} <= locale("zh-CN").keys()


def test_a_damaged_pdf_and_a_dead_redis_are_told_by_id(server):
    server.reply(Reply(body=b"%PDF-1.4 no more", headers={"Content-Type": "application/pdf"}))
    config = {"providers": {"http": {"allow_networks": ["127.0.0.0/8"]}}}
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        url = f"redis://127.0.0.1:{dead.getsockname()[1]}"
        for state, ids in [
            ({}, ["http.damaged", "http.pdf", "http.another-copy"]),
            ({"url": url, "daily_budget": {"http": 5}}, ["state.unreachable", "state.redis"]),
        ]:
            with (
                websearch.Client(
                    config=config | {"state": state}, plugins=["http", "state"], env={}
                ) as client,
                pytest.raises(websearch.WebError) as caught,
            ):
                client.fetch(f"{server.url}/a.pdf")
            assert [each for each in ids if not caught.value.message.includes(each)] == []


def test_every_message_of_ours_has_chinese():
    assert our_messages().keys() - locale("zh-CN.messages").keys() == set()


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_no_wording_is_left_over_from_a_message_that_is_gone(language):
    assert locale(f"{language}.messages").keys() - our_messages().keys() == set()


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_a_wording_uses_only_the_values_of_its_message(language):
    unknown = {
        id: names
        for id, wording in locale(f"{language}.messages").items()
        if (names := placeholders(wording) - our_messages().get(id, set()))
    }
    assert unknown == {}
