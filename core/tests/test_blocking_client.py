"""The blocking client works wherever Python code can be."""

import asyncio
import gc
import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_plugins import Fake, Rest, client_with, found, raises

from websearch.testing import Reply

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX signals")


def echo(request):
    return Reply(json={"hits": [f"https://example.org/{request.query['q']}"]})


def python(server, code):
    start = "from fake_plugins import *; import os\nclient = client_with(Rest(), env=os.environ)\n"
    return subprocess.Popen(
        [sys.executable, "-c", start + textwrap.dedent(code)],
        env={**os.environ, "REST_BASE_URL": server.url},
        stdout=subprocess.PIPE,
        text=True,
    )


async def test_it_works_inside_a_running_event_loop():
    loop = asyncio.get_running_loop()
    assert client_with(Fake("fake")).search("tides").sources
    assert asyncio.get_running_loop() is loop


def test_many_threads_each_get_their_own_answer(server):
    server.reply(echo)
    with client_with(Rest(), env={"REST_BASE_URL": server.url}) as client:
        with ThreadPoolExecutor(16) as pool:
            results = list(pool.map(client.search, map(str, range(100))))
        assert [r.sources[0].url for r in results] == [
            f"https://example.org/{n}" for n in range(100)
        ]


def test_the_deadline_holds_against_a_provider_that_blocks_the_loop():
    released = threading.Event()
    with raises("WEB_TIMEOUT"):
        client_with(Fake("stuck", lambda _: released.wait() and found())).search("a", timeout=0.1)
    released.set()


@pytest.mark.parametrize("closed", [True, False])
def test_a_closed_or_forgotten_client_leaves_no_thread_or_connection(server, closed):
    server.reply(echo)
    before = set(threading.enumerate())
    client = client_with(Rest(), env={"REST_BASE_URL": server.url})
    client.search("tides")
    if closed:
        client.close()
    else:
        del client
        gc.collect()
    server.wait_until(lambda: not server.open_connections and set(threading.enumerate()) <= before)


@posix_only
def test_parent_and_child_both_work_after_a_fork(server):
    server.reply(echo)
    code = """
        client.search("before")
        if child := os.fork():
            os.waitpid(child, 0)
        print(client.search("parent" if child else "child").sources[0].url, flush=True)
        client.close()
    """
    printed, _ = python(server, code).communicate(timeout=60)
    assert printed.split() == ["https://example.org/child", "https://example.org/parent"]


@posix_only
def test_ctrl_c_cancels_the_request_and_the_client_goes_on(server):
    server.reply(Reply(delay=60), echo)
    code = """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            client.search("slow")
        except KeyboardInterrupt:
            print(client.search("next").sources[0].url, flush=True)
            signal.pause()
    """
    with python(server, code) as process:
        try:
            server.wait_until(lambda: server.requests, 30)
            process.send_signal(signal.SIGINT)
            assert process.stdout.readline() == "https://example.org/next\n"
            server.wait_until(lambda: server.open_connections == 1)
        finally:
            process.kill()
