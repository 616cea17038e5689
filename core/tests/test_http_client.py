"""`context.http` keeps httpx's contract, and its connections hold up."""

import asyncio
import logging
import socket
import subprocess
import sys
import threading
from datetime import timedelta

import httpx
import pytest
from fake_plugins import Rest, async_client_with

from websearch.testing import Reply


@pytest.fixture
async def http():
    async with async_client_with(Rest(), env={"REST_API_KEY": "a-paid-key"}) as client:
        yield client.context("rest").http


async def test_a_requests_own_timeout_holds(http, server):
    server.reply(Reply(delay=60))
    with pytest.raises(httpx.ReadTimeout):
        await http.get(server.url, timeout=0.05)


async def test_every_step_of_an_auth_flow_runs_and_fires_the_hooks(http, server):
    class TwoSteps(httpx.Auth):
        requires_response_body = True

        def auth_flow(self, request):
            request.headers["Token"] = (yield request).text
            yield request

    async def note(event):
        events.append(type(event).__name__)

    events = []
    http.event_hooks = {"request": [note], "response": [note]}
    server.reply(Reply(status=401, body="granted"), Reply(body="tides"))
    response = await http.get(server.url, auth=TwoSteps())
    assert (response.text, len(response.history)) == ("tides", 1)
    assert server.requests[1].headers["token"] == "granted"
    assert events == ["Request", "Response"] * 2
    assert response.elapsed > timedelta(0)


@pytest.mark.parametrize("charset", ["latin-1", "gbk", "utf-8"])
async def test_a_location_keeps_its_bytes(http, server, charset):
    path = "/é".encode(charset)
    server.reply(Reply(raw=b"HTTP/1.0 302 Found\r\nServer: \xe9\r\nLocation: %b\r\n\r\n" % path))
    location = (await http.get(server.url)).headers["location"]
    assert location == "/" + "".join(f"%{byte:02X}" for byte in path[1:])


async def test_no_url_or_header_is_logged(http, server, caplog):
    caplog.set_level(logging.DEBUG)
    server.reply(Reply(status=302, headers={"Location": "/private-too"}))
    await http.get(f"{server.url}/private")
    assert "private" not in caplog.text


async def test_a_connection_closed_while_the_loop_was_blocked_is_not_reused(http):
    answered, closed = threading.Event(), threading.Event()

    def serve():
        for _ in range(2):
            with listener.accept()[0] as connection:
                connection.recv(10_000)
                connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\ntides")
                answered.wait(10)
            closed.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(asyncio.to_thread(serve))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        await http.post(url)
        answered.set()
        assert closed.wait(10)  # blocks the loop, as the program did
        assert (await http.post(url)).text == "tides"
        await serving


MANY_HOSTS = """
import asyncio, resource, socket, sys
from fake_plugins import Getter, async_client_with

look_up = socket.getaddrinfo
socket.getaddrinfo = lambda host, *rest, **options: look_up("127.0.0.1", *rest, **options)
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

async def main():
    async def work():
        for number in numbers:
            await client.fetch(f"http://site{number}.example:{sys.argv[1]}/")

    numbers = iter(range(600))
    config = {"providers": {"getter": {"allow_networks": ["127.0.0.1/32"]}}}
    async with async_client_with(Getter(), config=config) as client:
        await asyncio.gather(*(work() for _ in range(60)))

asyncio.run(main())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file descriptors")
def test_many_hosts_do_not_use_up_the_file_descriptors(server):
    server.reply(Reply(body="tides"))
    subprocess.run([sys.executable, "-c", MANY_HOSTS, str(server.port)], check=True)
    assert len(server.requests) == 600


async def test_names_that_hang_hold_up_no_other(server, monkeypatch):
    look_up, over = socket.getaddrinfo, threading.Event()

    def resolver(host, *rest, **options):
        assert host == "localhost" or over.wait(60)
        return look_up("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    server.reply(Reply(body="tides"))
    async with async_client_with(Rest()) as client:
        get = client.context("rest").http.get
        hung = asyncio.gather(*(get(server.url.replace("127.0.0.1", "a.test")) for _ in range(40)))
        quick = asyncio.create_task(get(server.url.replace("127.0.0.1", "localhost")))
        done, _ = await asyncio.wait([hung, quick], return_when=asyncio.FIRST_COMPLETED)
        over.set()
        assert done == {quick}
        await hung


async def test_one_callers_requests_do_not_use_up_anothers_connections(server, monkeypatch):
    monkeypatch.setattr("websearch._network.pool._MAX_PER_ROUTE", 1)
    server.reply(Reply(body="tides"))
    async with async_client_with(Rest()) as client:
        http = client.context("rest").http
        async with http.stream("GET", server.url), asyncio.timeout(60):
            with client.on_behalf_of("ada"):
                assert (await http.get(server.url)).text == "tides"
