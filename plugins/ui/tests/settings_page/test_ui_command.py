"""`websearch ui` as a program of its own."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from websearch import Client
from websearch.testing import Reply

from .driver import button, next_poll, open_form, row, save, save_bar, switch, written

PROJECT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "websearch", "ui"]
LATE_PLUGIN = """
import websearch, websearch_ui

class Late:
    id = "late"
    description = websearch_ui.__file__

    async def search(self, request, context):
        return websearch.SearchResult()

@websearch.hookimpl
def websearch_search_providers():
    return [Late()]
"""


@contextlib.contextmanager
def running(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments], **pipes, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def install_late_plugin(site, source=LATE_PLUGIN):
    (site / "websearch_late.py").write_text(source)
    record = site / "websearch_late-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: websearch-late\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[websearch]\nlate = websearch_late\n")


def test_the_built_wheel_works_and_follows_a_plugin_that_comes_and_goes(
    visit, tmp_path, config, monkeypatch
):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    # Only the page and the late plugin, whatever else is installed.
    others = [each for each in Client().plugins() if each != "ui"]
    config.write_text(f"blocked_plugins = {others}\n[search]\norder = []")

    with running("--no-browser") as (_, url):
        page = visit(url)
        assert "token" not in page.url
        expect(page.locator("#search")).to_have_css("border-radius", "14px")
        switch(page, "Page fetching").click()
        install_late_plugin(site)
        next_poll(page)
        expect(row(page, "late")).to_contain_text(str(site / "websearch_ui"))
        expect(switch(page, "Use late")).not_to_be_checked()
        expect(save_bar(page)).to_contain_text("1 unsaved change")
        switch(page, "Use late").click()
        button(open_form(page, "late"), "Connection settings").click()
        page.get_by_label("Proxy").fill("direct")

        shutil.rmtree(site / "websearch_late-1.0.dist-info")
        next_poll(page)
        expect(save_bar(page)).to_contain_text("late is no longer loaded")
        button(page, "Save").click()
        expect(save_bar(page)).to_contain_text("Some changes cannot be saved now")

        install_late_plugin(site, LATE_PLUGIN + "# changed")
        next_poll(page)
        expect(row(page, "late")).to_contain_text("Restart to use its new code")
        save(page)
    assert written(config) == {
        "blocked_plugins": others,
        "search": {"order": ["late"]},
        "fetch": {"enabled": False},
        "providers": {"late": {"proxy": "direct"}},
    }

    page.clock.run_for(3000)
    expect(page.get_by_role("alert")).to_contain_text("No connection")


def test_the_address_without_its_token_shows_no_settings(serve, visit):
    url = serve()
    page = visit(url.partition("#")[0])
    expect(page.get_by_role("alert")).to_contain_text("This page needs its link")
    expect(page.get_by_role("tab")).to_have_count(0)
    page.goto(url)
    expect(button(page, "Refresh")).to_be_visible()


@pytest.mark.skipif(os.name != "posix", reason="needs echo")
def test_the_browsers_command_line_has_an_address_that_works_only_once(monkeypatch, visit):
    monkeypatch.setenv("BROWSER", "echo %s")
    with running() as (process, url):
        opened, token = process.stdout.readline().strip(), url.partition("#token=")[2]
        assert token not in opened
        expect(button(visit(opened), "Refresh")).to_be_visible()
        assert httpx.get(opened).headers["location"] == "/"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_it_stops_quietly_on_ctrl_c(monkeypatch, tmp_path, server):
    waits = f"await context.http.get({server.url!r})"
    install_late_plugin(tmp_path, LATE_PLUGIN.replace("return websearch.SearchResult()", waits))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    server.reply(Reply(delay=60))
    with ThreadPoolExecutor() as browser, running("--no-browser") as (process, url):
        root, _, token = url.partition("#token=")
        test, headers = {"provider": "late", "kind": "search"}, {"Authorization": f"Bearer {token}"}
        browser.submit(httpx.post, f"{root}api/test", json=test, headers=headers, timeout=60)
        server.wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 0
        assert process.stderr.read().endswith("Press Ctrl-C to stop.\n")


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*COMMAND, "--no-browser", "--port", port], capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert f"Port {port} cannot be used" in done.stderr.decode()
