"""A third party adds a file format, and every reader uses it."""

import httpx
import pytest
from fake_plugins import Fake, client_with, raises

import websearch
from websearch import FetchResult
from websearch.testing import Reply

LOOPBACK = {"providers": {"http": {"allow_networks": ["127.0.0.1/32"]}}}


class Charts:
    id = "charts"
    formats = ("application/x-chart", ".chart")

    async def convert(self, response, request, context):
        return FetchResult(url=str(response.url), content=f"{len(response.content)} soundings")

    @websearch.hookimpl
    def websearch_converters(self):
        return [self]


@pytest.mark.parametrize(
    ("path", "media_type", "content"),
    [
        ("/harbour", "Application/X-Chart; v=2", "12 soundings"),
        ("/harbour.CHART?v=2", "application/octet-stream", "12 soundings"),
        ("/about/harbour.chart", "text/html", "Depth"),
        ("/harbour", "text/plain", "<p>Depth</p>"),
    ],
)
def test_the_local_reader_hands_over_the_formats_that_a_plugin_names(
    server, path, media_type, content
):
    server.reply(Reply(body="<p>Depth</p>", headers={"Content-Type": media_type}))
    with client_with("http", Charts(), config=LOOPBACK) as client:
        page = client.fetch(server.url + path)
    assert (page.content.strip(), page.status_code, page.provider) == (content, 200, "http")


def test_a_missing_file_is_not_converted(server):
    server.reply(Reply(status=404, body="No such chart", headers={"Content-Type": "text/plain"}))
    with client_with("http", Charts(), config=LOOPBACK) as client:
        assert client.fetch(f"{server.url}/a.chart").content == "No such chart"


def test_any_provider_gains_lines_and_pointers():
    class Mirror(Fake):
        async def fetch(self, request, context):
            sent = httpx.Request("GET", "https://files.example/a.json")
            got = httpx.Response(200, text='{\n"depth": 4\n}', request=sent)
            return await context.convert(got, request)

    with client_with(Mirror("mirror", kinds=["fetch"]), "http") as client:
        urls = ["https://example.org/a#L2", "https://example.org/a#/depth"]
        pages = [client.fetch(url, provider="mirror") for url in urls]
    assert [page.content for page in pages] == ['"depth": 4\n', "4"]


def test_any_provider_can_have_its_download_converted():
    class Renderer(Fake):
        async def fetch(self, request, context):
            sent = httpx.Request("GET", request.url)
            return await context.convert(httpx.Response(200, text="Tides", request=sent), request)

    renderer = Renderer("renderer", kinds=["fetch"])
    with client_with(renderer, "http", Charts()) as client:
        urls = ["https://example.org/a", "https://example.org/a.chart"]
        pages = [client.fetch(url, provider="renderer") for url in urls]
    assert [page.content for page in pages] == ["Tides", "5 soundings"]
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE", "websearch-http"):
        client_with(renderer).fetch("https://example.org/a")
