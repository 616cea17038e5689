"""The manual's examples run, its tables match the code, and its links lead somewhere."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import websearch
from websearch._cli.main import _USAGE_ERRORS
from websearch._context.settings import _GuardSettings, _KeySettings, _ProxySettings
from websearch._settings.schema import CORE_TABLES
from websearch.testing import Reply, settings_table

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[cep]*/*/README.md")]
RUNNER = """
import ast, asyncio, sys
code = compile(sys.stdin.read(), "example", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
if awaited := eval(code):
    asyncio.run(awaited)
"""


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL)


def pages_with(language):
    chosen = [page for page in sorted(PAGES) if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def stub_web(server):
    text = "The harbour sells charts.\n\n" * 200 + "Spring tides follow the full moon."
    hit = {"url": "https://noaa.gov/tides", "title": "Tides", "raw_content": text}
    server.reply(Reply(json={"results": [hit]}))
    client = websearch.Client()
    client.save({"providers.tavily.base_url": server.url, "providers.tavily.api_key": "stub-key"})
    client.use("tavily")
    client.use("tavily", kind="fetch")


@pages_with("python")
def test_the_python_examples_run(page, stub_web, tmp_path):
    code = "\n".join(blocks(page, "python"))
    command = [sys.executable, "-X", "utf8", "-c", RUNNER]
    if "def test_" in code:
        (tmp_path / "test_example.py").write_text(code, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-q", "test_example.py"]
    subprocess.run(command, input=code.encode(), cwd=tmp_path, check=True)


@pages_with("toml")
def test_the_settings_examples_are_valid(page, home):
    for text in blocks(page, "toml"):
        if not text.startswith("[project"):
            (home / "config.toml").write_text(text, encoding="utf-8")
            client = websearch.AsyncClient()
            named = re.findall(r"^\[(?:providers\.([\w-]+)|(state))\]", text, re.MULTILINE)
            assert client.config()
            assert all(client.context("".join(name)) for name in named)


@pytest.mark.parametrize(
    "cls", [*CORE_TABLES.values(), _GuardSettings, _KeySettings, _ProxySettings]
)
def test_the_settings_tables_match_their_classes(cls):
    assert settings_table(cls) in read(ROOT / "docs/configuration.md")


def test_every_error_code_is_listed_with_its_exit_status():
    sources = [*ROOT.glob("core/src/**/*.py"), *ROOT.glob("plugins/*/src/**/*.py")]
    codes = {code for file in sources for code in re.findall(r'"(WEB_[A-Z_]+)"', read(file))}
    listed = dict(re.findall(r"\| `(WEB_\w+)` \| (\d)", read(ROOT / "docs/errors.md")))
    assert listed == {code: "2" if code in _USAGE_ERRORS else "1" for code in codes}


def test_the_api_reference_matches_the_docstrings():
    written = runpy.run_path(str(ROOT / "docs/write_api.py"))["page"]()
    assert read(ROOT / "docs/api.md") == written, 'Run "nox -s api".'


def test_the_readme_lists_every_provider_and_page():
    readme = read(ROOT / "README.md")
    for row in websearch.Client().providers():
        assert f"`{row.id}`" in readme
    for page in ROOT.glob("docs/*.md"):
        assert f"(docs/{page.name})" in readme


def test_relative_links_lead_to_a_file_and_a_heading():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", read(target).lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, f"{page}: {path}#{anchor}"
