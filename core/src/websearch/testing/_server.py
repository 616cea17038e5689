"""A real HTTP server on loopback that answers as a test tells it to."""

import contextlib
import json
import select
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

import httpx
from attrs import field, frozen


@frozen(kw_only=True)
class Request:
    """A request as the server received it. `target` is the path with its query string."""

    method: str
    target: str
    headers: httpx.Headers
    body: bytes

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@frozen(kw_only=True)
class Reply:
    """What the server answers: `json`, or a `body`, which is chunked if it is an iterable.

    `delay` is in seconds. `raw` replaces the whole answer, and then the connection closes.
    """

    json: Any = None
    body: str | bytes | Iterable[bytes] = b""
    status: int = 200
    headers: Mapping[str, str] = field(factory=dict)
    delay: float = 0
    raw: bytes | None = None


_Answer = Reply | Callable[[Request], Reply]


class StubServer:
    """A loopback HTTP server at `url`, for a `with` block. `requests` lists what it received."""

    def __init__(self, *replies: _Answer, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Request] = []
        self._replies = list(replies)
        self._lock = threading.Lock()
        self._connections: set[socket.socket] = set()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stub = self
        if tls is not None:
            self._server.socket = tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def reply(self, *replies: _Answer) -> None:
        """Answer with these in turn, and with the last one from then on."""
        with self._lock:
            self._replies = list(replies)

    @property
    def open_connections(self) -> int:
        return len(self._connections)

    def wait_until(self, condition: Callable[[], object], seconds: float = 10) -> None:
        """Block until `condition()` is true, or fail the test."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"still not true after {seconds} s"
            time.sleep(0.005)

    def _answer(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            if not self._replies:
                return Reply(status=500, body="The test set no reply.")
            answer = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        return answer if isinstance(answer, Reply) else answer(request)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
        for connection in self._connections.copy():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Server(ThreadingHTTPServer):
    stub: StubServer
    request_queue_size = 1024

    def server_bind(self) -> None:
        # The inherited one looks up the machine's name.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.server.stub._connections.add(self.connection)
        try:
            with contextlib.suppress(OSError):  # the client hung up, as many tests intend
                super().handle()
        finally:
            self.server.stub._connections.discard(self.connection)

    def _serve(self) -> None:
        request = Request(
            method=self.command,
            # `self.path` has its leading slashes folded into one.
            target=self.requestline.split()[1],
            headers=httpx.Headers(self.headers.items(), encoding="latin-1"),
            body=self.rfile.read(int(self.headers.get("content-length", 0))),
        )
        reply = self.server.stub._answer(request)
        if reply.delay and select.select([self.connection], [], [], reply.delay)[0]:
            self.close_connection = True
        elif reply.raw is not None:
            self.wfile.write(reply.raw)
            self.close_connection = True
        else:
            self._send(reply)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = _serve  # noqa: N815

    def _send(self, reply: Reply) -> None:
        body = reply.body if reply.json is None else json.dumps(reply.json)
        body = body.encode() if isinstance(body, str) else body
        headers = httpx.Headers({} if reply.json is None else {"Content-Type": "application/json"})
        if isinstance(body, bytes):
            headers["Content-Length"] = str(len(body))
        else:
            headers["Transfer-Encoding"] = "chunked"
        headers.update(httpx.Headers(reply.headers, encoding="utf-8"))
        self.send_response_only(reply.status)
        for name, value in headers.raw:
            self.send_header(name.decode(), value.decode("latin-1"))
        self.end_headers()
        if isinstance(body, bytes):
            self.wfile.write(body)
            return
        for chunk in filter(None, body):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: Any) -> None:
        pass
