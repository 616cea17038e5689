"""A loopback service in a process of its own, lean enough that the client is what is measured."""

import asyncio
import contextlib
import json
import multiprocessing
import ssl


def http_reply(body, content_type="application/json", status=200, extra=""):
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {content_type}\r\n{extra}"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def search_reply(query, link="https://site{}.example/tides/"):
    """Shaped like Tavily's, with five results of the usual length."""
    text = "High water comes twice a day, about fifty minutes later than on the day before. " * 6
    results = [
        {"url": link.format(rank), "title": query, "content": text, "score": 0.9}
        for rank in range(5)
    ]
    return http_reply(json.dumps({"query": query, "answer": None, "results": results}).encode())


async def _converse(answer, reader, writer):
    with contextlib.suppress(OSError, asyncio.IncompleteReadError), contextlib.closing(writer):
        while not writer.is_closing():
            head = await reader.readuntil(b"\r\n\r\n")
            length = head.lower().partition(b"content-length:")[2].partition(b"\r")[0]
            body = await reader.readexactly(int(length or 0))
            await answer(head.split(maxsplit=2)[1].decode(), body, reader, writer)


def _serve(make_answer, certificate, ports):
    async def listen():
        answer, tls = make_answer(), None
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
        server = await asyncio.start_server(
            lambda *streams: _converse(answer, *streams), "127.0.0.1", ssl=tls, backlog=2048
        )
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


@contextlib.contextmanager
def upstream(make_answer, certificate=None):
    """Gives the address. `make_answer()` returns `async answer(target, body, reader, writer)`."""
    spawning = multiprocessing.get_context("spawn")
    ports = spawning.SimpleQueue()
    process = spawning.Process(target=_serve, args=[make_answer, certificate, ports], daemon=True)
    process.start()
    try:
        yield f"{'https' if certificate else 'http'}://127.0.0.1:{ports.get()}"
    finally:
        process.kill()
        process.join()
