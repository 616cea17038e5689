"""What must stay in step across the packages."""

import configparser
import itertools
import os
import re
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import websearch

ROOT = Path(__file__).parents[1]
PLUGINS = sorted(file.parent for file in ROOT.glob("plugins/*/pyproject.toml"))
COLLECT_ON_ANOTHER_DAY = """
import sys, time, pytest, time_machine
with time_machine.travel(time.time() + 400.5 * 24 * 3600):
    sys.exit(pytest.main(["--collect-only", "-q", "--assert=plain", *sys.argv[1:]]))
"""


def test_every_package_has_the_same_version():
    for folder in [ROOT, ROOT / "core", *PLUGINS]:
        project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        assert project["version"] == websearch.__version__, folder


def test_the_import_contracts_cover_every_plugin():
    contracts = configparser.ConfigParser()
    contracts.read(ROOT / ".importlinter")
    for name in ("", ":contract:plugins"):
        section = f"importlinter{name}"
        named = set(re.findall(r"websearch_\w+", " ".join(contracts[section].values())))
        assert named == {f"websearch_{folder.name}" for folder in PLUGINS}, section


def test_the_core_names_no_provider():
    ordinary = "browser crawl http index mcp parallel semantic server state ui you".split()
    names = {folder.name for folder in PLUGINS}.difference(ordinary)
    for file in ROOT.glob("core/src/**/*.py"):
        assert not names & set(re.findall(r"\w+", file.read_text(encoding="utf-8").lower())), file


def test_the_suite_refuses_and_records_a_look_up_beyond_loopback(network_log):
    with pytest.raises(OSError, match="only loopback"):
        socket.getaddrinfo("elsewhere.invalid", 80)
    assert "elsewhere.invalid" in network_log.read_text()
    network_log.unlink()


def test_the_tests_of_this_run_have_the_same_ids_on_another_day_with_another_hash_seed(request):
    items = request.session.items
    files = dict.fromkeys(str(item.path) for item in items)
    again = subprocess.run(
        [sys.executable, "-c", COLLECT_ON_ANOTHER_DAY, *files],
        cwd=ROOT,
        env={**os.environ, "PYTHONHASHSEED": "random", "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
    )
    assert again.returncode == 0, again.stdout + again.stderr
    ids = [item.nodeid for item in items]
    places = {line: number for number, line in enumerate(again.stdout.splitlines())}
    assert [each for each in ids if each not in places] == []
    # Parameters from a set keep their ids, and change their order.
    for _, cases in itertools.groupby(ids, lambda each: each.partition("[")[0]):
        cases = list(cases)
        assert cases == sorted(cases, key=places.get)
