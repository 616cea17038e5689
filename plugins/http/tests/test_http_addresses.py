"""Redirects, the address guard and proxies. Every address here leads to a server of the test's."""

import socket
import socketserver
import threading

import pytest

from websearch.testing import Reply, StubServer

TEXT = Reply(body="High water", headers={"Content-Type": "text/plain"})


def to(location, status=302):
    return Reply(status=status, headers={"Location": location})


def refresh(content, wrapper="{}"):
    tag = wrapper.format(f'<meta http-equiv="Refresh" content="{content}">')
    return Reply(body=f"{tag}<p>Moved on.</p>", headers={"Content-Type": "text/html"})


@pytest.fixture
def names(monkeypatch):
    """A resolver: each name gives its addresses in turn, and then the last one."""
    answers = {}

    def resolve(host, port, *_, **__):
        turns = answers[host]
        address = turns.pop(0) if len(turns) > 1 else turns[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return answers


@pytest.fixture
def connections(monkeypatch, server):
    """The addresses that were dialled. Whatever they are, the test's server is what answers."""
    dialled, connect = [], socket.socket.connect

    def divert(self, address):
        dialled.append(address[0])
        return connect(self, ("127.0.0.1", server.port))

    monkeypatch.setattr(socket.socket, "connect", divert)
    return dialled


def test_five_redirects_are_followed_across_hosts(fetch):
    with StubServer(TEXT) as other:
        hops = [to("/a/b", 301), to("c", 303), to("?d=1", 307), to("../e", 308)]
        page = fetch(*hops, to(f"{other.url}/end"))
    assert (page.url, page.content) == (f"{other.url}/end", "High water")


def test_a_sixth_redirect_is_not(refusal, server):
    assert "more than 5" in refusal("WEB_REDIRECT_BLOCKED", to("/page"))
    assert len(server.requests) == 6


def test_a_redirects_body_is_left_unread(fetch):
    never_sent = {"Location": "/next", "Content-Length": "99999999999"}
    assert fetch(Reply(status=302, headers=never_sent), TEXT).content == "High water"


def test_a_location_in_raw_utf8_is_followed(fetch, server):
    fetch(Reply(raw="HTTP/1.1 302 Found\r\nLocation: /café au lait\r\n\r\n".encode()), TEXT)
    assert server.requests[1].target == "/caf%C3%A9%20au%20lait"


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply(status=302), "WEB_PROVIDER_ERROR"),
        (to("http://[broken"), "WEB_PROVIDER_ERROR"),
        (to("http://127.0.0.1:99999/"), "WEB_PROVIDER_ERROR"),
        (to("mailto:tides@example.org"), "WEB_REDIRECT_BLOCKED"),
        (to("file:///no/such/file"), "WEB_REDIRECT_BLOCKED"),
        (lambda r: to(f"http://user:word@{r.headers['host']}/"), "WEB_BLOCKED_URL"),
    ],
)
def test_a_redirect_that_leads_nowhere_is_an_error(refusal, server, reply, code):
    refusal(code, reply)
    assert len(server.requests) == 1


def test_a_meta_refresh_is_a_redirect(fetch, refusal, server):
    assert fetch(refresh("0; URL=new/"), TEXT).url == f"{server.url}/new/"
    refusal("WEB_REDIRECT_BLOCKED", refresh("0; url=deeper/"))


def test_a_refresh_for_readers_without_scripts_is_followed(fetch, server):
    assert fetch(refresh("0;url=/a", "<noscript>{}</noscript>"), TEXT).url == f"{server.url}/a"


def test_cookies_last_for_one_chain_of_redirects_and_one_host(reader, server):
    def hop(location, **headers):
        return Reply(status=302, headers={"Location": location, **headers})

    elsewhere = server.url.replace("127.0.0.1", "localhost")
    server.reply(hop("/b", **{"Set-Cookie": "seen=1"}), hop(elsewhere), hop(server.url), TEXT)
    with reader(allow_networks=["127.0.0.1/32", "::1/128"]) as client:
        client.fetch(f"{server.url}/a")
        client.fetch(f"{server.url}/c")
    cookies = [request.headers.get("Cookie") for request in server.requests]
    assert cookies == [None, "seen=1", None, "seen=1", None]


@pytest.mark.parametrize(
    "reply",
    [
        refresh("1"),
        refresh("600;url=/logout"),
        refresh("0;url=/a", "<noscript>{}</noscript><p>" + "It has text of its own. " * 10),
    ],
)
def test_a_refresh_that_does_not_forward_is_left_alone(fetch, server, reply):
    assert "Moved on" in fetch(reply).content
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]"]
)
def test_loopback_is_refused_by_default_in_any_spelling(refusal, server, host):
    message = refusal("WEB_BLOCKED_URL", url=f"http://{host}:{server.port}/", allow_networks=[])
    assert "allow_networks" in message
    assert server.requests == []


@pytest.mark.parametrize("host", ["127.0.0.2", "inside.example"])
@pytest.mark.parametrize("forward", [to, lambda url: refresh(f"0;url={url}")])
def test_a_redirect_to_an_unlisted_address_is_refused(refusal, names, connections, host, forward):
    names["inside.example"] = ["127.0.0.2"]
    message = refusal("WEB_BLOCKED_URL", forward(f"http://{host}/"), TEXT)
    assert message.startswith(f"The page redirects. {host}")
    assert connections == ["127.0.0.1"]


def test_the_connection_goes_to_the_address_that_was_checked(fetch, names, connections):
    names["site.example"] = ["127.0.0.1", "127.0.0.2"]
    assert fetch(TEXT, url="http://site.example/").content == "High water"
    assert connections == ["127.0.0.1"]


def test_the_fake_ip_range_opens_for_names_only(fetch, refusal, names, connections):
    names["site.example"] = ["198.18.0.7"]
    assert "198.18.0.0/15" in refusal("WEB_BLOCKED_URL", url="http://site.example/")
    opened = {"allow_networks": ["198.18.0.0/15"]}
    refusal("WEB_BLOCKED_URL", url="http://198.18.0.7/", **opened)
    assert connections == []
    assert fetch(TEXT, url="http://site.example/", **opened).content == "High water"


class Socks(socketserver.StreamRequestHandler):
    """Agrees to any connection, and then answers in its place with the name that was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        name = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2]
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n" + name)


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_variable_works(fetch, scheme):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        env = {"ALL_PROXY": f"{scheme}://127.0.0.1:{proxy.server_address[1]}"}
        page = fetch(url="http://site.example/", env=env, allow_networks=[])
    assert page.content == "site.example"


@pytest.mark.parametrize("key", ["url", "configUrl"])
def test_the_guard_holds_for_what_swagger_ui_names(refusal, names, connections, key):
    names |= {"127.0.0.1": ["127.0.0.1"], "inside.test": ["127.0.0.2"]}
    page = (
        f"<div id=swagger-ui></div><script>SwaggerUIBundle({{{key}: '//inside.test/a'}})</script>"
    )
    said = refusal("WEB_BLOCKED_URL", Reply(body=page, headers={"Content-Type": "text/html"}))
    assert "API description from http://inside.test/a" in said
    assert connections == ["127.0.0.1"]
