import asyncio
import contextlib
import threading
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from websearch import AsyncClient
from websearch_ui._server import PageServer

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser(program):
    arguments = [
        "--disable-background-networking",
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    executable = program("chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=arguments)
        yield chromium
        chromium.close()


@pytest.fixture
def config(home):
    return home / "config.toml"


@pytest.fixture
def credentials(home):
    return home / "credentials.toml"


@pytest.fixture
def serve():
    """`serve(*plugins)` starts the page's server, and gives the address that it would print."""
    with contextlib.ExitStack() as running:

        def start(*plugins):
            server = PageServer(AsyncClient(plugins=plugins))
            thread = threading.Thread(target=lambda: asyncio.run(server.run()))
            thread.start()
            running.callback(thread.join)
            running.callback(server.stop)
            return server.url

        yield start


@pytest.fixture
def api(serve):
    """`api(*plugins)` gives an HTTP client that has the token."""
    with contextlib.ExitStack() as clients:

        def connect(*plugins):
            root, _, token = serve(*plugins).partition("#token=")
            headers = {"Authorization": f"Bearer {token}"}
            client = httpx.Client(base_url=root, headers=headers, timeout=30, verify=False)
            return clients.enter_context(client)

        yield connect


def new_page(browser, **options):
    context = browser.new_context(**{"locale": "en-US", "reduced_motion": "reduce"} | options)
    page = context.new_page()
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


@pytest.fixture(scope="package")
def usual_page(browser):
    """Shared, since a new one costs more than most tests. Each server is a new origin to it."""
    return new_page(browser)


@pytest.fixture
def visit(browser, usual_page):
    """`visit(url)` gives a page. A script error or a request elsewhere fails the test."""
    faults = []
    with contextlib.ExitStack() as leaving:

        def open_address(url, **options):
            page = new_page(browser, **options) if options else usual_page
            if options:
                leaving.callback(page.context.close)
            leaving.callback(page.goto, "about:blank")
            leaving.callback(page.unroute_all)
            leaving.callback(page.context.clear_cookies)
            root = urljoin(url, "/")
            for event, listener in {
                "pageerror": lambda error: faults.append(error),
                "console": lambda said: "Policy" in said.text and faults.append(said.text),
                "request": lambda sent: sent.url.startswith(root) or faults.append(sent.url),
            }.items():
                page.on(event, listener)
                leaving.callback(page.remove_listener, event, listener)
            page.goto(url)
            expect(page.locator(".card").first).to_be_visible()
            return page

        yield open_address
    assert faults == []


@pytest.fixture
def open_page(serve, visit):
    return lambda *plugins, **options: visit(serve(*plugins), **options)
