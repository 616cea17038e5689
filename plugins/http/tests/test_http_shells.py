"""Which pages need JavaScript, and how the reader says so."""

import pytest

import websearch
import websearch_http
from websearch import Client, FetchResult
from websearch.testing import Reply

SCRIPT = "<script src=app.js></script>"
PLEA = "<noscript>You need to enable JavaScript to run this app.</noscript>"
PROSE = "<p>High water comes twice a day, and about fifty minutes later than the day before.</p>"


class Renderer:
    id = "renderer"

    async def fetch(self, request, context):
        return FetchResult(url=request.url, content="Rendered")

    @websearch.hookimpl
    def websearch_fetch_providers(self):
        return [self]


@pytest.fixture
def provider_of(server):
    def provider_of(html):
        server.reply(Reply(body=html, headers={"Content-Type": "text/html"}))
        http = {"allow_networks": ["127.0.0.1/32"]}
        config = {"fetch": {"renderer": "renderer"}, "providers": {"http": http}}
        with Client(config=config, plugins=[websearch_http, Renderer], env={}) as client:
            return client.fetch(server.url, provider="http").attempts[-1].provider

    return provider_of


@pytest.mark.parametrize(
    "html",
    [
        f"<div id=app></div><script>window.$docsify = {{}}</script>{SCRIPT}",
        f"<nav><a href=#/>EN</a></nav><div id=app>加载中</div>{SCRIPT}",
        f"<h1>Tides API</h1><div id=swagger-ui></div>{SCRIPT}",
        "<h1>Tides API</h1><div id=docs></div><script>draw('#docs')</script>",
        f"{PLEA}<div id=root></div>{SCRIPT}",
        f"<div id=root><img src=spinner.gif></div>{SCRIPT}",
        f"<header>Tides</header><main></main><footer>{PROSE * 9}</footer>{SCRIPT}",
        f"<h1>Tides</h1><p>Loading the tables…</p>{SCRIPT}",
        f"<body>{PLEA}<div id=root></div><div>{PROSE * 5}</div>{SCRIPT}",
        "<p>This site requires JavaScript.</p>",
    ],
)
def test_a_shell_goes_to_the_renderer(provider_of, html):
    assert provider_of(html) == "renderer"


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Closed</h1>{SCRIPT}",
        f"{PLEA}<div id=root><h1>Closed</h1>{PROSE}</div>{SCRIPT}",
        f"{PROSE}<noscript>Please enable JavaScript to see comments.</noscript>{SCRIPT}",
        f"<h1>Loading bay</h1><p>Closed today.</p>{SCRIPT}",
        f"<img src=chart.png alt=Chart>{SCRIPT}",
        f"<iframe src=/tables></iframe>{SCRIPT}",
        f"{PROSE * 9}<div id=app></div>{SCRIPT}",
        f"{PROSE}<div id=clock></div><script>draw('#clock')</script>",
        "<div id=root></div>",
    ],
)
def test_a_plain_page_does_not(provider_of, html):
    assert provider_of(html) == "http"


def among_prose(part):
    return f"<main><h1>Tides</h1>{PROSE * 9}{part}</main><footer>Harbour office</footer>"


FILL = "<script>fetch('/t').then((r) => r.text()).then((t) => {{ {}.innerHTML = t }})</script>"


@pytest.mark.parametrize(
    "part",
    [
        f"<div>Loading…</div>{SCRIPT}",
        f"<div class=loading><span>Fetching the latest tables...</span></div>{SCRIPT}",
        f"<p>正在加载</p>{SCRIPT}",
        f"<table><tr><th>Port<tr><td>Wird geladen …</table>{SCRIPT}",
        f"<p>Loading prices, please wait.</p>{SCRIPT}",
        f"<p class=loading>Loading prices</p>{SCRIPT}",
        f"<div class=port-list></div>{SCRIPT}",
        f"<div aria-busy=true></div>{SCRIPT}",
        f"<div><div class=row-skeleton></div></div>{SCRIPT}",
        f"<ul id=ports>\n</ul>{SCRIPT}",
        f"<div id=tide-results></div>{SCRIPT}",
        f"<h2>This week</h2><div id=week></div>{SCRIPT}",
        f"<table><thead><tr><th>Port<th>Time</thead><tbody></tbody></table>{SCRIPT}",
        "<div class=week></div>" + FILL.format("document.querySelector('.week')"),
        "<div id=week></div>" + FILL.format("week"),
        "<table id=week><tr><th>Port</table>" + FILL.format("document.getElementById('week')"),
        "<script>for (const port of ports) document.write('<div>' + port + '</div>')</script>",
        f"<ul><li v-for='port in ports'>{{{{ port }}}}</ul>{SCRIPT}",
        f"<div hx-get=/week hx-trigger=load></div>{SCRIPT}",
        f"<div hx-get=/week hx-trigger=revealed></div>{SCRIPT}",
        f"<div class=chart data-src=charts/4127></div>{SCRIPT}",
        f"<div data-url=/api/week.json></div>{SCRIPT}",
        f"<include-fragment src=/week></include-fragment>{SCRIPT}",
        f"<script src=https://gists.test/ana/9f86d081884c7d65.js></script>{PROSE}",
        "<figure><div><script src=//gists.test/ana/9f86d081.js?file=a.py></script></div></figure>",
        f"<p><script async src=https://charts.test/Xk3d9/embed.js></script></p>{PROSE}",
    ],
)
def test_a_page_with_a_gap_goes_to_the_renderer_or_says_so(provider_of, fetch, part):
    assert provider_of(among_prose(part)) == "renderer"
    page = fetch(Reply(body=among_prose(part), headers={"Content-Type": "text/html"}))
    assert "High water" in page.content
    assert "A script seems to fill in part of this page" in page.warnings[0]


@pytest.mark.parametrize(
    "part",
    [
        "<div>Loading…</div>",
        f"<div hidden>Loading…</div>{SCRIPT}",
        f"<div>Loading comments…</div>{SCRIPT}",
        f"<nav><a href=/>Home</a><div>Loading…</div></nav>{SCRIPT}",
        f"<pre>Loading…</pre><p>The gauge says <b>Loading…</b> at first.</p>{SCRIPT}",
        f"<h2>Loading</h2>{PROSE}<table><tr><th>Berth<th>Use<tr><td>4<td>Loading</table>{SCRIPT}",
        "<div id=ad-top></div>" + FILL.format("document.getElementById('ad-top')"),
        "<p>Tables for <script>document.write(new Date().getFullYear())</script>.</p>",
        f"<div id=anchor></div><div class=clear></div><ul></ul>{SCRIPT}",
        f"<div data-src=/harbour.jpg></div><div class=share data-url=/tides></div>{SCRIPT}",
        f"<button hx-get=/week></button><div data-url=/week>This week is calm.</div>{SCRIPT}",
        "<script src=https://cdn.test/lib/app.3f9a2c1b.js></script>",
        f"<script src=https://ads.test/embed.js></script>{PROSE}",
        "<p class=sketchpad>See <a href=//sketchpad.test/a>the sketch</a>.</p>"
        "<script async src=https://sketchpad.test/embed.js></script>",
    ],
)
def test_a_whole_page_has_no_gap(provider_of, part):
    assert provider_of(among_prose(part)) == "http"
