"""What every provider that talks HTTP must do, as tests that its own suite inherits."""

import asyncio
import contextlib
import itertools
import json
import logging
import socket
import traceback
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar
from unittest import mock

import hypothesis
import pytest

import websearch
from websearch import AsyncClient, Client, ErrorCode, WebError
from websearch._plugins.loading import Plugin
from websearch._values import Kind
from websearch.testing._mutation import mutations
from websearch.testing._server import Reply, Request, StubServer

KEY = "conformance-key-5f3a9c1e7b"
_URL = "https://example.org/tides"
_TITLE = "Reading tide tables"
_TEXT = "High water comes twice a day, and about fifty minutes later than on the day before."
_JSON = {"Content-Type": "application/json"}


class _Conformance:
    # The module or object with the hooks.
    plugin: ClassVar[object]
    # The id under test.
    provider: ClassVar[str]
    # Its table in config.toml. `base_url` and, if it takes one, `api_key` are added.
    settings: ClassVar[Mapping[str, Any]] = {}
    # The statuses that mean something unusual for this vendor.
    error_codes: ClassVar[Mapping[int, str]] = {}

    # The page to fetch, for a provider that reads only its own site.
    url: ClassVar[str] = _URL

    _kind: ClassVar[Kind]

    @pytest.fixture
    def server(self) -> Iterator[StubServer]:
        with StubServer() as server:
            yield server

    def _arguments(self, server: StubServer) -> dict[str, Any]:
        loaded = Plugin("conformance", lambda: type(self).plugin).load()
        assert loaded.problem is None, loaded.problem
        keyed = any(each.id == self.provider and each.api_key_env for each in loaded.components)
        table = {"base_url": server.url, **({"api_key": KEY} if keyed else {}), **self.settings}
        config = {"providers": {self.provider: table}}
        return {"config": config, "plugins": [type(self).plugin], "env": {}}

    def _call(self, client: Client | AsyncClient, **options: Any) -> Any:
        subject = "tide tables" if self._kind == "search" else self.url
        return getattr(client, self._kind)(subject, provider=self.provider, **options)

    def _good(self) -> Reply:
        raise NotImplementedError

    def _result(self, server: StubServer, reply: Any, **options: Any) -> Any:
        server.reply(reply)
        with Client(**self._arguments(server)) as client:
            return self._call(client, **options)

    def _error(self, server: StubServer, reply: Any, **options: Any) -> WebError:
        with pytest.raises(WebError) as caught:
            self._result(server, reply, **options)
        assert server.requests, f"the provider never asked the server: {caught.value}"
        _assert_foreseen(caught.value)
        return caught.value

    @pytest.mark.parametrize(
        "body", ["", "{}", "[]", "null", '{"results": [', '{"unexpected": true}', "<html>Hi</html>"]
    )
    def test_a_malformed_reply_is_an_error(self, server: StubServer, body: str) -> None:
        assert self._error(server, Reply(body=body, headers=_JSON)).code == ErrorCode.PROVIDER_ERROR

    @pytest.mark.parametrize(
        ("status", "usual"),
        [
            (401, ErrorCode.PROVIDER_AUTH),
            (429, ErrorCode.PROVIDER_RATE_LIMITED),
            (500, ErrorCode.PROVIDER_ERROR),
            (503, ErrorCode.PROVIDER_ERROR),
        ],
    )
    def test_an_error_status_has_its_code(
        self, server: StubServer, status: int, usual: str
    ) -> None:
        error = self._error(server, Reply(status=status, body="refused " * 2000))
        assert (error.code, error.provider) == (self.error_codes.get(status, usual), self.provider)
        assert len(error.message) < 1000, "shorten the vendor's text with context.quote()"

    def test_a_huge_reply_is_refused(self, server: StubServer) -> None:
        error = self._error(server, Reply(body=itertools.repeat(b" " * 65536, 400), headers=_JSON))
        assert error.message.includes("reply.too-large"), error

    def test_a_redirect_is_not_followed(self, server: StubServer) -> None:
        with StubServer(self._good()) as elsewhere:
            self._error(server, Reply(status=307, headers={"Location": elsewhere.url}))
            assert elsewhere.requests == []

    def test_a_slow_reply_times_out_and_is_dropped(self, server: StubServer) -> None:
        server.reply(Reply(delay=60))
        with Client(**self._arguments(server)) as client:
            with pytest.raises(WebError) as caught:
                self._call(client, timeout=0.5)
            assert caught.value.code == ErrorCode.TIMEOUT
            server.wait_until(lambda: server.open_connections == 0, seconds=3)

    def test_cancellation_stops_the_request(self, server: StubServer) -> None:
        async def cancel() -> None:
            async with AsyncClient(**self._arguments(server)) as client:
                call = asyncio.create_task(self._call(client))
                await asyncio.to_thread(server.wait_until, lambda: server.requests)
                call.cancel()
                with pytest.raises(asyncio.CancelledError):
                    await call
                await asyncio.to_thread(server.wait_until, lambda: not server.open_connections, 3)

        server.reply(Reply(delay=60))
        asyncio.run(cancel())

    @pytest.mark.parametrize("status", [200, 401, 500])
    def test_the_key_never_leaks(
        self,
        server: StubServer,
        status: int,
        caplog: pytest.LogCaptureFixture,
        capfd: pytest.CaptureFixture[str],
    ) -> None:
        def echo(request: Request) -> Reply:
            text = f"{KEY} in {request.target} {dict(request.headers)} {request.body!r}"
            return Reply(status=status, json={"error": text}, headers={"X-Echo": KEY})

        caplog.set_level(logging.DEBUG)
        error = self._error(server, echo)
        seen = [*traceback.format_exception(error), repr(error), repr(error.attempts)]
        seen.append(json.dumps(websearch.to_json(self._result_or_error(server, self._good()))))
        if "api_key" not in self._arguments(server)["config"]["providers"][self.provider]:
            pytest.skip(f"{self.provider} takes no key")
        assert KEY not in "".join([*seen, caplog.text, *capfd.readouterr()])

    def _result_or_error(self, server: StubServer, reply: Reply) -> object:
        try:
            return self._result(server, reply)
        except WebError as error:
            return error

    def test_the_availability_check_stays_offline(self, server: StubServer) -> None:
        client = Client(**self._arguments(server))
        with contextlib.ExitStack() as stack:
            doors = [
                stack.enter_context(mock.patch.object(owner, name, side_effect=OSError))
                for owner, name in [
                    (socket.socket, "connect"),
                    (socket.socket, "connect_ex"),
                    (socket, "getaddrinfo"),
                    (socket, "gethostbyname"),
                ]
            ]
            rows = [row for row in client.providers() if row.id == self.provider]
        assert not any(door.called for door in doors), "unavailable_reason() used the network"
        assert {row.status for row in rows} == {"available"}, rows[0].reason

    def test_every_attribute_is_spelt_and_typed_as_the_core_reads_it(
        self, server: StubServer
    ) -> None:
        with Client(**self._arguments(server)) as client:
            rows = [row for row in client.providers() if row.id == self.provider]
        assert [warning for row in rows for warning in row.warnings] == []

    def test_a_damaged_reply_never_crashes_the_provider(self, server: StubServer) -> None:
        @hypothesis.settings(
            max_examples=40,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(mutations(self._good()))
        def check(reply: Reply) -> None:
            outcome = self._result_or_error(server, reply)
            if isinstance(outcome, WebError):
                _assert_foreseen(outcome)
            json.dumps(websearch.to_json(outcome), ensure_ascii=False).encode()

        check()


def _assert_foreseen(error: WebError) -> None:
    assert not error.message.includes("plugin.crashed"), f"it crashed: {error}"


class SearchConformance(_Conformance):
    """The same suite and attributes as `FetchConformance`, for a search provider."""

    _kind = "search"

    def results(self, url: str, title: str) -> Reply:
        """The vendor's reply with this one result."""
        raise NotImplementedError

    def empty(self) -> Reply:
        """The vendor's reply when nothing matches."""
        raise NotImplementedError

    def expected_url(self, url: str, title: str) -> str:
        """The address of that result. Override it if the provider builds one from a title or id."""
        return url

    def _good(self) -> Reply:
        return self.results(_URL, _TITLE)

    def test_results_come_back(self, server: StubServer) -> None:
        sources = self._result(server, self._good()).sources
        assert [source.title for source in sources] == [_TITLE]
        assert sources[0].url == self.expected_url(_URL, _TITLE), (
            "if the provider builds its own addresses, override expected_url()"
        )

    def test_no_hits_is_an_empty_result(self, server: StubServer) -> None:
        assert self._result(server, self.empty()).sources == ()


class FetchConformance(_Conformance):
    """A pytest suite for a fetch provider. Subclass it as `TestSomething`."""

    _kind = "fetch"

    def page(self, url: str, text: str) -> Reply:
        """The vendor's reply for a page with this text."""
        raise NotImplementedError

    def expected_content(self, text: str) -> str:
        """The content of that page. Override it if the provider writes a page around the text."""
        return text

    def _good(self) -> Reply:
        return self.page(self.url, _TEXT)

    def test_the_page_comes_back(self, server: StubServer) -> None:
        page = self._result(server, self._good())
        assert (page.url, page.content.strip()) == (self.url, self.expected_content(_TEXT))

    def test_an_empty_page_is_never_silent(self, server: StubServer) -> None:
        outcome: Any = self._result_or_error(server, self.page(self.url, ""))
        if isinstance(outcome, WebError):
            _assert_foreseen(outcome)
        else:
            assert outcome.content.strip() == self.expected_content("")
            assert outcome.content.strip() or outcome.warnings
