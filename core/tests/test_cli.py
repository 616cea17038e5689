"""The commands, run in this process. tests/test_program.py runs the installed program."""

import io
import json

import pytest
from fake_plugins import Fake, Rest, failure, fetcher, found, free_default, keyed

import websearch
from websearch import Command, Meter, SearchResult, Source
from websearch._cli import main as program


@pytest.fixture
def plugins():
    return [free_default(), keyed("paid"), Rest(), fetcher("reader", "0123456789")]


@pytest.fixture
def run(plugins, monkeypatch, capsys):
    monkeypatch.setattr(program, "Client", lambda: websearch.Client(plugins=plugins))

    def run(line, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        ended = program.main(line.split())
        printed = capsys.readouterr()
        assert ended == status, printed.err
        return printed

    return run


def test_results_go_to_standard_output_and_all_else_to_standard_error(run, plugins):
    source = Source(url="https://example.org/", title="Tides", snippet="Twice a day.")
    plugins[0].answer = SearchResult(sources=[source], warnings=["One engine failed."])
    out, err = run("search spring tides")
    assert out == "1. Tides\n   https://example.org/\n   Twice a day.\n\n"
    assert err == "warning: One engine failed.\n1 result from free.\n"
    assert plugins[0].requests[0].query == "spring tides"


def test_every_filter_flag_reaches_the_provider(run, plugins):
    run(
        "search tides --max-results 3 --include-domain a.example,b.example --exclude-domain "
        "c.example --time-range week --language de --country at --safe-search off"
    )
    assert plugins[0].requests == [
        websearch.SearchRequest(
            query="tides",
            max_results=3,
            include_domains=("a.example", "b.example"),
            exclude_domains=("c.example",),
            time_range="week",
            language="de",
            country="AT",
            safe_search="off",
        )
    ]


def test_no_hits_is_success_and_a_failed_call_is_status_1(run, plugins):
    plugins[0].answer = found()
    assert run("search tides") == ("", "No results from free.\n")
    plugins[0].answer = failure()
    assert json.loads(run("search tides --json", status=1).out) == {
        "error": {"code": "WEB_PROVIDER_ERROR", "message": "It went wrong.", "provider": "free"}
    }


@pytest.mark.parametrize(
    "line",
    [
        "search",
        "frobnicate",
        "search tides --max-results many",
        "search tides --provider paid",
        "fetch not-a-url",
        "use nobody",
        "config set limits.timeout 900",
        "config get limits.nonsense",
        "keys set free",
        "new 9lives",
    ],
)
def test_wrong_usage_or_configuration_is_status_2_with_one_line(run, line):
    out, err = run(line, status=2)
    assert (out, err[:7], err.count("\n")) == ("", "error: ", 1)


def test_fetch_says_how_to_go_on(run):
    out, err = run("fetch https://example.org/ --offset 2 --max-chars 3")
    assert out == "234\n"
    assert "--offset 5" in err
    assert json.loads(run("fetch https://example.org/ --json").out)["totalChars"] == 10


def test_a_page_cannot_drive_the_terminal(run, plugins):
    plugins[3].answer = "a\x1b]0;title\x07\x9b2J\rb"
    assert run("fetch https://example.org/").out == "a]0;title2Jb\n"


def test_use_and_disable_change_who_serves(run):
    def in_use():
        rows = json.loads(run("providers --json").out)
        return [(r["id"], r["selectedBy"]) for r in rows if r["inUse"] and r["kind"] == "search"]

    assert "paid has no key" in run("use paid").err
    assert in_use() == []
    run("use rest free --strategy failover")
    assert in_use() == [("rest", "order"), ("free", "order")]
    run("disable rest")
    assert in_use() == [("free", "order")]
    run("use --reset")
    assert in_use() == [("free", "default")]


def test_config_sets_gets_and_unsets(run, home):
    assert run("config path").out == f"{home / 'config.toml'}\n"
    run("config set providers.Rest.pageSize 7")
    run("config set search.order rest,free")
    assert run("config get providers.rest.page_size").out == "7\n"
    assert 'search.order = ["rest", "free"]' in run("config get").out
    run("config unset providers.rest.page_size")
    assert run("config get providers.rest.page_size").out == "10\n"


@pytest.fixture
def site(plugins):
    def answer(request):
        if request.url.endswith("dead"):
            return websearch.WebError("WEB_PROVIDER_ERROR", "No answer.")
        status = 404 if request.url.endswith("gone") else 200
        text = "tide " * (50_000 if request.url.endswith("long") else 1)
        return websearch.FetchResult(url=request.url, content=text, status_code=status)

    plugins[:] = [Fake("site", answer, kinds=["fetch"])]
    return plugins[0]


def test_several_urls_give_one_json_line_each_and_survive_a_failure(run, site):
    urls = [f"https://example.org/{name}" for name in ("a", "dead", *range(40))]
    typed = "\ufeff" + "\r\n\r\n".join(urls[1:])
    output = run(f"fetch {urls[0]} - --json", stdin=typed, status=1).out
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["requestedUrl"] for line in lines] == urls
    assert ["error" in line for line in lines[:3]] == [False, True, False]


def test_all_gives_the_whole_text_from_one_download(run, site):
    page = json.loads(run("fetch https://example.org/long --all --no-cache --json").out)
    assert (len(page["content"]), page["truncated"], len(site.requests)) == (250_000, False, 1)


def test_a_pages_own_404_fails_only_with_fail(run, site):
    assert run("fetch https://example.org/gone").out
    assert run("fetch https://example.org/gone --fail", status=1).out


def test_a_focus_that_cut_nothing_says_so(run, site):
    assert "cut nothing" in run("fetch https://example.org/a --focus tide").err


def test_find_outline_and_a_miss_are_shown(run, plugins):
    plugins[3].answer = "## Tides\n\nSpring tides are high.\n\n## Fees\n\n" + "Pay here. " * 50
    out, err = run("fetch https://example.org/a --find SPRING")
    assert ("Spring tides are high." in out, "1 match." in err) == (True, True)
    assert run("fetch https://example.org/a --outline").out.startswith("- [Tides](#tides) 34\n")
    err = run("fetch https://example.org/a --focus volcano --max-chars 100").err
    assert "Match: none. Not on the page: volcano." in err
    assert "- [Fees](#fees)" in err
    assert "Not on the page: volcano." in run("search tides --read 1 --focus volcano").out


def test_the_list_of_providers_is_short_and_one_can_be_shown_whole(run):
    listed = run("providers").out
    assert "needs a key" in listed
    assert max(map(len, listed.splitlines())) < 60
    assert "PAID_API_KEY" in run("providers paid").out
    assert "page_size = 10" in run("providers rest").out
    assert "Did you mean rest?" in run("providers rets", status=2).err


def test_a_key_is_taken_from_standard_input_and_never_shown(run):
    shown = [run("keys set paid", stdin="a-secret-key\n"), run("keys list")]
    assert run("search tides --provider paid").out
    shown += [run("keys set paid a-secret-key", status=2)]
    shown += [run("config set providers.rest.api_key a-secret-key"), run("config get")]
    assert "credentials.toml" in shown[1].out
    assert "a-secret-key" not in repr(shown)
    run("keys remove paid")
    run("search tides --provider paid", status=2)


def test_test_says_that_it_may_be_billed(run):
    out, err = run("test reader")
    assert "may be billed" in err
    assert out.startswith("reader works")


def test_a_damaged_config_is_named_and_its_path_can_still_be_asked_for(run, home):
    (home / "config.toml").write_text("[search")
    assert "config.toml is not valid TOML" in run("providers", status=2).err
    assert "config.toml" in run("config path").out


def test_a_plugin_adds_commands_and_meters_but_cannot_print_into_results(run, plugins):
    class Chatty(Fake):
        @websearch.hookimpl
        def websearch_commands(self):
            print("loading")
            return [Command(name="greet", help="Greet.", run=lambda args: print("hello"))]

        @websearch.hookimpl
        def websearch_meters(self):
            return [Meter(provider="chatty", label="Credits", used=5, limit=1000)]

    plugins.append(Chatty("chatty", lambda _: print("searching")))
    assert run("greet").out == "hello\n"
    assert "5 of 1,000 calls" in run("usage").out
    assert json.loads(run("search tides --provider chatty --json").out)["provider"] == "chatty"


@pytest.mark.parametrize(
    "command",
    ["search", "fetch", "providers", "use", "disable", "config", "keys", "test", "usage", "new"],
)
def test_help_has_examples(run, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        run(f"{command} --help")
    assert f"examples:\n  websearch {command}" in capsys.readouterr().out


def test_removing_a_key_warns_of_one_under_its_other_name(run, plugins):
    plugins[1].api_key_env = ("PAID_API_KEY", "PAID_TOKEN")
    for name in plugins[1].api_key_env:
        run(f"keys set {name}", stdin="a-stored-key")
    assert "still applies, under the name PAID_TOKEN" in run("keys remove paid").err
    assert "still applies" not in run("keys remove paid").err


def test_a_keyless_tier_is_listed_as_free_until_it_has_a_key(run, plugins):
    vars(plugins[1]).update(billing="request", keyless_tier=True)
    assert "free (no key)" in run("providers").out
    run("keys set paid", stdin="a-stored-key")
    assert "free (no key)" not in run("providers").out


def test_a_saved_renderer_that_runs_no_javascript_is_pointed_out(run, plugins, home):
    plugins[3].renders = False
    (home / "config.toml").write_text('[fetch]\nrenderer = "reader"')
    assert "Renderer: reader, which cannot serve. It runs no JavaScript." in run("providers").out
