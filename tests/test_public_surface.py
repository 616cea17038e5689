"""The names that the user docs show exist. A name that they do not show is free to change.

test_docs.py runs the Python examples, and each plugin tests its README's table of settings.
"""

import argparse
import inspect
import io
import re
from pathlib import Path

import attrs
import pytest

import websearch
from websearch import _hookspecs, _protocols, serving, testing, text, tools
from websearch._cli.console import Console
from websearch._cli.main import _parser
from websearch._plugins.discovery import _GROUPS

ROOT = Path(__file__).parents[1]
PLUGINS = sorted(file.parent.name for file in ROOT.glob("plugins/*/pyproject.toml"))
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("plugins/*/README.md")]
# The otel plugin's page is about span attributes, which look like Python names.
DOCS = "\n".join(page.read_text(encoding="utf-8") for page in PAGES if page.parent.name != "otel")
EXPORTS = {
    name: getattr(module, name)
    for module in (websearch, serving, testing, text, tools)
    for name in module.__all__
}
# What the docs mean by the word before a dot.
OWNERS = {name: [value] for name, value in EXPORTS.items() if inspect.isclass(value)} | {
    "websearch": [websearch],
    "WebError": [websearch.WebError("code", "cause")],
    "Message": [websearch.Message("id", "cause")],
    "client": [websearch.AsyncClient, websearch.Client],
    "context": [websearch.Context],
    "call": [websearch.Call],
    "request": [websearch.SearchRequest, websearch.FetchRequest],
    "result": [websearch.SearchResult, websearch.FetchResult],
    "source": [websearch.Source],
}
FLAG = r"(?<![\w-])--[a-z][a-z-]*"


def shown(pattern):
    found = set(re.findall(pattern, DOCS, re.MULTILINE))
    assert found, pattern
    return found


def members(*owners):
    """With the parameters of their functions."""
    names = set()
    for owner in owners:
        names.update(dir(owner), attrs.fields_dict(owner) if attrs.has(owner) else ())
        for _, function in inspect.getmembers(owner, inspect.isfunction):
            names.update(inspect.signature(function).parameters)
    return names


def flags_by_command(parser):
    found = {parser.prog: set(parser._option_string_actions)}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner in action.choices.values():
                found |= flags_by_command(inner)
    return found


@pytest.fixture(scope="module")
def client():
    with websearch.Client(config={}, plugins=PLUGINS, env={}) as client:
        yield client


def test_members_and_their_keywords():
    missing = set()
    for owner, name, arguments in shown(rf"`({'|'.join(OWNERS)})\.(\w+)(\([^`]*)?"):
        values = [getattr(each, name) for each in OWNERS[owner] if hasattr(each, name)]
        if not values and not (owner == "websearch" and name in _GROUPS):
            missing.add(f"{owner}.{name}")
        for keyword in re.findall(r"(\w+)=", arguments):
            if not any(keyword in inspect.signature(each).parameters for each in values):
                missing.add(f"{owner}.{name}({keyword}=)")
    assert missing == set()


def test_the_first_column_of_reference_tables():
    header = r"Argument|Attribute|Member|Middleware may have|`call` has|`[A-Z]\w+`"
    tables = shown(rf"^\| (?:{header}) \|.*\n\| --- .*\n((?:\|.*\n)+)")
    cells = " ".join(row.split("|")[1] for table in tables for row in table.splitlines())
    names = set(re.findall(r"`(?:await |async with )?(\w+)[`(=]", cells))
    attributes = (_protocols.ProviderAttributes, _protocols.MiddlewareAttributes)
    assert names - members(*EXPORTS.values(), *attributes) == set()


def test_hooks():
    hooks = shown(r"(?:def |hook `)(websearch_\w+)")
    assert hooks - set(dir(_hookspecs)) == set()


def test_commands_and_flags(client):
    flags = flags_by_command(_parser(client, Console(io.StringIO(), io.StringIO())))
    missing = set()
    scripts = "".join(shown(r"^```sh\n([\s\S]*?)^```"))
    lines = re.findall(r"^websearch [^#|\n]+", scripts, re.MULTILINE)
    for line in shown(r"`(websearch [^`|]+)").union(lines):
        command = "websearch"
        for word in re.match(r"[a-z ]*", line)[0].split()[1:]:
            if any(each.startswith(f"{command} ") for each in flags):
                command += f" {word}"
        if command not in flags or not flags[command].issuperset(re.findall(FLAG, line)):
            missing.add(line)
    assert missing == set()

    benchmarks = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("benchmarks/*.py"))
    of_other_programs = {
        "--bearer-token-env-var",
        "--header",
        "--maxmemory",
        "--soft",
        *re.findall(f'"({FLAG})"', benchmarks),
    }
    assert shown(rf"`({FLAG})").difference(of_other_programs, *flags.values()) == set()


def test_settings(client):
    tables = client.settings()
    known = {f"{table}.{each.name}" for table in tables for each in tables[table]}
    names = shown(rf"(?:`|config \w+ )((?:{'|'.join(filter(None, tables))})\.\w+)")
    lookalikes = {"state.db", "search.internal", "search.max_ban_time_on_fail"}
    lookalikes.update(f"tools.{name}" for name in dir(tools.Tools))
    assert names - known - lookalikes == set()
