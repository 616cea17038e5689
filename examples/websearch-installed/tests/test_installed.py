from pathlib import Path

import pytest

import websearch_installed
from websearch import Client
from websearch.testing import settings_table


@pytest.fixture
def client(tmp_path, monkeypatch):
    packages = {
        "tidewatch": "Summary: Predicts ebbs\nHome-page: https://tidewatch.example\n\nAbout neaps.",
        "moonphase": "Summary: Data for tidewatch\nProject-URL: Source, https://moon.example",
        "homeless": "Summary: A tidewatch plugin with no link",
    }
    for name, rest in packages.items():
        info = tmp_path / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n{rest}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with Client(config={}, plugins=[websearch_installed], env={}) as client:
        yield client


def test_a_match_in_the_name_outranks_one_in_the_summary(client):
    assert [(source.title, source.url) for source in client.search("TideWatch").sources] == [
        ("tidewatch 1.0", "https://tidewatch.example"),
        ("moonphase 1.0", "https://moon.example"),
    ]


def test_descriptions_are_searched_on_request(client):
    assert client.search("neaps").sources == ()
    client.save({"providers.installed.descriptions": True})
    assert [source.title for source in client.search("neaps").sources] == ["tidewatch 1.0"]


def test_the_readme_lists_the_settings():
    readme = Path(__file__).parents[1] / "README.md"
    assert settings_table(websearch_installed.Settings) in readme.read_text(encoding="utf-8")
