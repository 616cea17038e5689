"""Real clients, unchanged, against a running `websearch serve`; and schemathesis against ours.

It needs the dependency group `clients` of plugins/server, and `pip install --no-deps open-webui`.
"""

import functools
import importlib.metadata
import importlib.util
import inspect
import json
import logging
import os
import re
import shutil
import string
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock

import pytest
from real_server import GONE, SNIPPET, TEXT, URL, Owner, as_tavily

from websearch.testing import Reply, StubServer

pytestmark = pytest.mark.filterwarnings("ignore")
MANUAL = Path(__file__).parents[1] / "docs" / "server.md"
NPM_FLAGS = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]


def manual(served, heading, token=None):
    """From that heading on, with the running server's address."""
    text = MANUAL.read_text(encoding="utf-8").partition(f"### {heading}\n")[2]
    text = text.replace("search.internal:8378", served.url.removeprefix("http://"))
    return text.replace("TOKEN", token or served.token)


def block(text, language):
    return text.partition(f"```{language}\n")[2].partition("```")[0]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """`token` may call, and `spent` has no budget. Without a cache every call is a real one."""
    with StubServer() as upstream:
        owner = Owner(tmp_path_factory.mktemp("owner"), upstream)
        owner.save({"state.cache": False, "state.caller_daily_budget.spent": 0})
        token, spent = (owner.run("tokens", "add", name) for name in ("app", "spent"))
        with owner.serving("serve") as (url, _, log):
            yield SimpleNamespace(url=url, token=token, spent=spent, upstream=upstream, log=log)


@pytest.fixture(autouse=True)
def no_calls_home(monkeypatch):
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    monkeypatch.setenv("LITELLM_MODE", "PRODUCTION")  # or it reads .env files
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


@pytest.fixture(scope="module")
def node_client(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("javascript")
    subprocess.run(
        [program("npm"), "install", "--prefix", folder, *NPM_FLAGS, "@tavily/core"], check=True
    )
    return [program("node"), shutil.copy(Path(__file__).with_suffix(".mjs"), folder)]


@pytest.fixture(scope="module")
def librechat(served, program, tmp_path_factory):
    """Gives what its model would read. Of 600 MB of dependencies, its search tool needs four."""
    import yaml

    folder, npm = tmp_path_factory.mktemp("librechat"), program("npm")
    subprocess.run([npm, "pack", "--silent", "@librechat/agents@4.1.1"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        wanted = [each for each in package if each.name.endswith((".mjs", "/package.json"))]
        package.extractall(folder, wanted, filter="data")
    versions = json.loads((folder / "package" / "package.json").read_text())["dependencies"]
    needs = ("@langchain/core", "@langchain/textsplitters", "axios", "cheerio")
    needs = [f"{name}@{versions[name]}" for name in needs]
    subprocess.run([npm, "install", "--prefix", folder, *NPM_FLAGS, *needs], check=True)
    script = shutil.copy(Path(__file__).with_name("check_server_librechat.mjs"), folder)

    def search(call, token=None, **changes):
        text = manual(served, "LibreChat", token)
        env = dict(re.findall(r"(?m)^(\w+)=(\S+)", block(text, "sh")))
        settings = yaml.safe_load(string.Template(block(text, "yaml")).substitute(env))["webSearch"]
        for kind in ("searchProvider", "scraperProvider", "rerankerType"):  # or it asks the vendor
            (url,) = (v for k, v in settings.items() if re.fullmatch(f"{settings[kind]}.*Url", k))
            assert url.startswith(served.url)
        command = [program("node"), script, json.dumps(settings | changes), json.dumps(call)]
        env["PATH"] = os.environ["PATH"]
        return subprocess.check_output(command, env=env, text=True, timeout=120)

    return search


@pytest.fixture
def upstream(served):
    served.upstream.requests.clear()
    yield served.upstream
    served.upstream.reply(as_tavily)


@pytest.fixture
def open_webui(monkeypatch):
    """Loads a module from the wheel. The rest of the app, which wants a database, is absent."""
    wheel = importlib.metadata.distribution("open-webui")

    def load(name):
        file = wheel.locate_file(f"open_webui/{name.replace('.', '/')}.py")
        spec = importlib.util.spec_from_file_location(f"open_webui.{name}", file)
        monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[spec.name])
        return sys.modules[spec.name]

    absent = MagicMock(include_user_info_headers=lambda headers, user: headers)
    absent.SEARXNG_CLIENT_CERT_FILE, absent.AIOHTTP_CLIENT_SESSION_SSL = None, True
    for name in "env utils.headers utils.misc utils.session_pool retrieval.web.utils".split():
        monkeypatch.setitem(sys.modules, f"open_webui.{name}", absent)
    for name in ("fastapi", "validators"):
        monkeypatch.setitem(sys.modules, name, absent)
    load("retrieval.web.main")
    return load


def test_tavily_python(served):
    import tavily

    def client(key):
        return tavily.TavilyClient(key, api_base_url=f"{served.url}/tavily")

    found = client(served.token).search("kelp", country="united states", include_raw_content=True)
    assert [(r["url"], r["content"], r["raw_content"]) for r in found["results"]] == [
        (URL, SNIPPET, TEXT),
        (GONE, "", None),
    ]
    pages = client(served.token).extract([URL, GONE])
    assert [page["raw_content"] for page in pages["results"]] == [TEXT]
    assert [page["url"] for page in pages["failed_results"]] == [GONE]
    with pytest.raises(tavily.InvalidAPIKeyError, match="missing, wrong or withdrawn"):
        client("wrong").search("kelp")
    with pytest.raises(tavily.UsageLimitExceededError, match="budget of @spent"):
        client(served.spent).extract(URL)
    with pytest.raises(tavily.BadRequestError, match="empty"):
        client(served.token).search(" ")


def unnoticed(call, values, upstream):
    """The arguments that changed nothing: no request upstream, no result and no warning."""

    def effects(**arguments):
        upstream.requests.clear()
        said = re.sub(r"'(request_id|response_time)': [^,}]*", "", repr(call(**arguments)))
        return said, sorted(request.body for request in upstream.requests)

    plain = effects()
    assert effects() == plain
    return {name for name, value in values.items() if effects(**{name: value}) == plain}


def optional_arguments(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name for each in parameters if each.default is not each.empty}


def test_each_argument_of_tavily_python_is_applied_or_named(served, upstream):
    from tavily import TavilyClient

    client = TavilyClient(served.token, api_base_url=f"{served.url}/tavily")
    values = {
        **dict.fromkeys(["days", "max_results", "chunks_per_source", "fetch_timeout"], 2),
        **dict.fromkeys(["include_domains", "exclude_domains"], ("kelp.example/growth",)),
        **dict.fromkeys(["start_date", "end_date"], "2026-03-04"),
        **dict.fromkeys(["search_depth", "extract_depth"], "advanced"),
        "topic": "news",
        "time_range": "week",
        "country": "germany",
        "language": "de",
        "format": "text",
    }
    # There is no cache or filter for these to change here. The plugin's own tests cover them.
    untried = {"timeout", "max_age_hours", "include_domains_mode", "query"}
    for method, first in [(client.search, "kelp"), (client.extract, URL)]:
        given = {name: values.get(name, True) for name in optional_arguments(method) - untried}
        assert unnoticed(functools.partial(method, first), given, upstream) == set()
    with pytest.raises(Exception, match="does not offer that route"):
        client.crawl(URL)


async def test_tavily_python_async(served):
    from tavily import AsyncTavilyClient

    async with AsyncTavilyClient(served.token, api_base_url=f"{served.url}/tavily") as client:
        assert (await client.search("kelp"))["results"][0]["title"] == "Kelp"
        assert (await client.extract(URL))["results"][0]["raw_content"] == TEXT


def test_tavily_javascript(served, node_client):
    command = [*node_client, f"{served.url}/tavily", served.token, URL, GONE]
    seen = json.loads(subprocess.check_output(command, timeout=120))
    assert [row["content"] for row in seen["search"]["results"]] == [SNIPPET, ""]
    assert [page["rawContent"] for page in seen["extract"]["results"]] == [TEXT]
    assert [page["url"] for page in seen["extract"]["failedResults"]] == [GONE]
    assert "missing, wrong or withdrawn" in seen["refusal"]


async def test_langchain(served):
    from langchain_community.utilities import SearxSearchWrapper

    def wrapper(key):
        return SearxSearchWrapper(searx_host=f"{served.url}/searxng", headers={"X-API-Key": key})

    assert wrapper(served.token).run("kelp").strip() == SNIPPET
    assert (await wrapper(served.token).arun("kelp")).strip() == SNIPPET
    first, _ = wrapper(served.token).results("kelp", 2, engines=["google"], time_range="year")
    assert (first["link"], first["title"], first["engines"]) == (URL, "Kelp", ["tavily"])
    with pytest.raises(ValueError, match="budget of @spent"):
        wrapper(served.spent).run("kelp")


def test_litellm(served):
    import litellm

    def search(key):
        return litellm.search(
            query=["kelp", "seaweed"],
            search_provider="perplexity",
            api_base=f"{served.url}/perplexity",
            api_key=key,
            max_results=5,
        )

    assert [(r.url, r.snippet, r.date) for r in search(served.token).results] == [
        (URL, SNIPPET, "2026-03-04"),
        (GONE, "", None),
    ]
    with pytest.raises(Exception, match="budget of @spent"):
        search(served.spent)


@pytest.mark.parametrize("path", ["", "/firecrawl"])
def test_firecrawl(served, path):
    from firecrawl import Firecrawl

    client = Firecrawl(api_key=served.token, api_url=served.url + path)
    page = client.scrape(URL, formats=["markdown"])
    assert (page.markdown, page.metadata.title, page.metadata.source_url) == (TEXT, "Kelp", URL)
    served.upstream.requests.clear()
    with pytest.raises(Exception, match="Not found"):
        client.scrape(GONE)
    assert len(served.upstream.requests) == 1
    assert "not applied" not in page.warning
    found = client.search("kelp", limit=2, sources=["web"], tbs="qdr:y")
    assert ([row.url for row in found.web], found.warning) == ([URL, GONE], None)
    assert client.search("kelp", scrape_options={"formats": ["markdown"]}).web[0].markdown == TEXT
    assert "includeTags, waitFor" in client.scrape(URL, include_tags=["main"], wait_for=9).warning
    assert "categories" in client.search("kelp", categories=["pdf"]).warning
    with pytest.raises(Exception, match=r"404\. This websearch server does not offer that route"):
        client.map(URL)


def test_librechat_gives_its_model_an_answer_from_far_down_a_page(librechat, upstream):
    answer = "A holdfast lives for seven years."
    lines = [f"Berth {number} is let by the week to visiting boats." for number in range(1800)]
    page = {"url": URL, "raw_content": "\n\n".join([*lines, answer, *lines[:50]])}
    assert page["raw_content"].index(answer) > 80_000
    long = Reply(json={"results": [page]})
    upstream.reply(lambda asked: long if URL.encode() in asked.body else as_tavily(asked))
    call = {"query": "how long does a holdfast live", "date": "y"}
    assert answer in librechat(call)
    assert upstream.requests[0].json["time_range"] == "year"
    unranked = librechat(call, rerankerType="none")
    assert (lines[0] in unranked, answer in unranked) == (True, False)


def test_librechat_tells_its_model_of_a_failed_search(served, librechat):
    assert re.match("Search failed: .* 429", librechat({"query": "kelp"}, served.spent))


def test_open_webui_search(served, open_webui, caplog):
    def search(key):
        request = SimpleNamespace(state=None)
        return module.search_external(request, f"{served.url}/openwebui/search", key, "kelp", 3)

    module = open_webui("retrieval.web.external")
    assert [(row.link, row.snippet) for row in search(served.token)] == [(URL, SNIPPET), (GONE, "")]
    with caplog.at_level(logging.ERROR):
        search(served.spent)
    assert "429" in caplog.text


def test_open_webui_loader(served, open_webui):
    urls = [f"{URL}/{number}" for number in range(25)]
    loader = open_webui("retrieval.loaders.external_web").ExternalWebLoader(
        [GONE, *urls], f"{served.url}/openwebui/load", served.token, continue_on_failure=False
    )
    assert [(page.metadata["source"], page.page_content) for page in loader.load()] == [
        (url, TEXT) for url in urls
    ]


def open_webui_settings(served, token):
    return dict(re.findall(r"\| `([A-Z_]+)` \|.*\| `(.*)` \|", manual(served, "Open WebUI", token)))


def test_open_webui_knows_the_variables_in_the_manual(served):
    file = importlib.metadata.distribution("open-webui").locate_file("open_webui/config.py")
    known = set(re.findall(r"getenv\(\s*'(\w+)'", file.read_text(encoding="utf-8")))
    assert set() < open_webui_settings(served, served.token).keys() <= known


def test_open_webui_loader_gives_the_reason_for_one_page(served, open_webui):
    def text(url, token):
        settings = open_webui_settings(served, token)
        where = settings["EXTERNAL_WEB_LOADER_URL"], settings["EXTERNAL_WEB_LOADER_API_KEY"]
        return " ".join(page.page_content for page in module.ExternalWebLoader(url, *where).load())

    module = open_webui("retrieval.loaders.external_web")
    assert text(URL, served.token) == TEXT
    assert re.match(r"\[Error: .*Not found", text(GONE, served.token))
    assert re.match(r"\[Error: .*budget of @spent", text(URL, served.spent))


async def test_open_webui_searxng_raises_a_failure_without_the_token(served, open_webui):
    import aiohttp

    def search(token):
        address = open_webui_settings(served, token)["SEARXNG_QUERY_URL"]
        return module.search_searxng(address, "kelp", 3)

    module = open_webui("retrieval.web.searxng")
    async with aiohttp.ClientSession() as session:
        module.get_session = AsyncMock(return_value=session)
        assert [row.link for row in await search(served.token)] == [URL, GONE]
        with pytest.raises(aiohttp.ClientResponseError, match="429") as failure:
            await search(served.spent)
    assert served.spent not in str(failure.value)  # which is what its model is given
    assert "The daily budget of @spent is spent" in served.log.read_text().splitlines()[-1]


def test_open_webui_firecrawl_searches_and_asks_once_for_a_dead_link(served, open_webui, upstream):
    module, url = open_webui("retrieval.web.firecrawl"), f"{served.url}/firecrawl"
    found = module.search_firecrawl(url, served.token, "kelp", 3)
    assert (found[0].link, found[0].snippet) == (URL, SNIPPET)
    with pytest.raises(Exception, match="422"):
        module.scrape_firecrawl_url(url, served.token, GONE)
    assert [request.path for request in upstream.requests] == ["/search", "/extract"]


@pytest.mark.parametrize("language", ["py", "js"])
def test_the_lines_in_the_manual_work(served, node_client, language):
    code = block(manual(served, "Libraries"), language)
    node, script = node_client
    command = [sys.executable] if language == "py" else [node, "--input-type=module"]
    served.upstream.requests.clear()
    subprocess.run(command, input=code, text=True, cwd=Path(script).parent, check=True)
    assert len(served.upstream.requests) == code.count(served.token) > 0


def test_schemathesis_finds_no_server_error_and_no_reply_off_the_schema(served, tmp_path, request):
    # The schema cannot say all that is refused, such as an empty query or a day that is no date.
    options = "--checks all --exclude-checks positive_data_acceptance --max-examples 300 --seed 1"
    served.upstream.requests.clear()
    # It fetches the URLs of search results, and would take the fitting 502 for GONE as a fault.
    served.upstream.reply(lambda asked: as_tavily(asked, gone=None))
    request.addfinalizer(lambda: served.upstream.reply(as_tavily))
    subprocess.run(
        [
            shutil.which("schemathesis", path=sysconfig.get_path("scripts")),
            *("run", f"{served.url}/openapi.json", *options.split()),
            *("--header", f"Authorization: Bearer {served.token}"),
        ],
        cwd=tmp_path,
        check=True,
    )
    assert {asked.path for asked in served.upstream.requests} == {"/search", "/extract"}
    assert "WEB_SERVER_ERROR" not in served.log.read_text()
