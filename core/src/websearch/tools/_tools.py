"""Running a tool call with a client."""

from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve, frozen

from websearch._call.checking import check_count, invalid
from websearch._client.asynchronous import AsyncClient
from websearch._client.blocking import Client
from websearch._errors import ErrorCode, WebError
from websearch._selection.rules import Selection
from websearch._settings.schema import Limits, ToolLimits
from websearch._settings.tables import shown
from websearch._values import FetchResult, Kind, SearchResult, TimeRange
from websearch.tools._arguments import read_arguments
from websearch.tools._definitions import (
    DEFINITIONS,
    FETCH,
    FOCUSED_CHARS,
    OUTLINE_CHARS,
    READ_CHARS,
    SEARCH,
    Definition,
    search_as_configured,
)
from websearch.tools._fetch_reply import fetch_reply, page_bytes, page_room
from websearch.tools._replies import ToolReply, failure
from websearch.tools._search_reply import passage_room, search_reply
from websearch.tools._vendors import Api, check_api, read_tool_call, tool_schema

Arguments = Mapping[str, Any] | str | None
OnReply = Callable[[ToolReply], object]


@frozen
class _Prepared:
    """A model's tool call, as the client's method of that `kind` takes it."""

    kind: Kind
    options: dict[str, Any]
    warnings: list[str]
    max_chars: int


class _Offer:
    """What both classes share: the tools on offer, a call's arguments, and its reply."""

    _client: AsyncClient | Client
    _on_reply: OnReply | None
    _cache: bool

    def schemas(self, api: Api, *, strict: bool = False) -> list[dict[str, Any]]:
        """The enabled tools in that API's format. `strict` is OpenAI's strict mode."""
        check_api(api, strict=strict)
        return [tool_schema(definition, api, strict=strict) for definition in self._offered()]

    def functions(self) -> list[Callable[..., Any]]:
        """The enabled tools as functions, for an agent framework."""
        return [each.described(getattr(self, each.name)) for each in self._offered()]

    def _offered(self) -> list[Definition]:
        # A tool that is on but cannot work stays, since its error tells the user what to mend.
        on = {
            kind: self._obstacle(kind) != ErrorCode.DISABLED for kind in (SEARCH.kind, FETCH.kind)
        }
        search = search_as_configured(self._limits()[0], self._selection(), can_read=on["fetch"])
        return [definition for definition in (search, FETCH) if on[definition.kind]]

    def _selection(self) -> Selection | None:
        try:
            return self._client.selection("search")
        except WebError:
            return None

    def _obstacle(self, kind: Kind) -> str | None:
        """The code with which a call would fail before any provider is asked."""
        try:
            self._client.selection(kind)
        except WebError as error:
            return error.code
        return None

    def _limits(self) -> tuple[Limits, ToolLimits]:
        try:
            config = self._client.config()
        except WebError:  # a call reports it
            return Limits(), ToolLimits()
        return config.limits, config.tools

    def _prepare(self, name: str, arguments: Arguments) -> _Prepared:
        if not isinstance(name, str) or name not in DEFINITIONS:
            raise invalid(f"There is no tool {shown(name)}. Use {' or '.join(DEFINITIONS)}.")
        values, warnings = read_arguments(DEFINITIONS[name], arguments)
        limits, reply_limits = self._limits()
        if name == SEARCH.name:
            values["query"] = values.pop("queries")
            room = min(passage_room(reply_limits.max_chars), limits.max_fetch_chars)
            usual = READ_CHARS
            _limit(values, "max_results", limits.max_results, warnings)
        else:
            room = min(page_room(reply_limits.max_chars), limits.max_fetch_chars)
            usual = FOCUSED_CHARS if values.keys() & {"focus", "find"} else room
            usual = OUTLINE_CHARS if values.get("outline") else usual
            values["part_bytes"] = page_bytes(reply_limits.max_chars)
        values.setdefault("max_chars", min(usual, room))
        _limit(values, "max_chars", room, warnings)
        # A later part must come from the copy that gave its offset.
        may_reuse = self._cache or bool(values.get("offset"))
        values["cache"] = not values.pop("fresh", False) and may_reuse
        return _Prepared(DEFINITIONS[name].kind, values, warnings, reply_limits.max_chars)

    def _reply(self, call: _Prepared, result: SearchResult | FetchResult) -> ToolReply:
        result = evolve(result, warnings=(*result.warnings, *call.warnings))
        if isinstance(result, FetchResult):
            return fetch_reply(result, call.options, call.max_chars)
        can_fetch = not self._obstacle("fetch")
        return search_reply(result, call.options, call.max_chars, can_fetch=can_fetch)

    def _failure(self, error: WebError) -> ToolReply:
        return failure(error, self._limits()[1].max_chars)

    def _announced(self, reply: ToolReply) -> ToolReply:
        if self._on_reply:
            self._on_reply(reply)
        return reply


class Tools(_Offer):
    """The two tools over a client, by default one with the user's settings.

    `cache=False` bypasses the cache, except when a call continues at an `offset`. `on_reply` is
    called with each `ToolReply`, which is useful when a framework keeps only the text.
    """

    def __init__(
        self,
        client: AsyncClient | None = None,
        *,
        cache: bool = True,
        on_reply: OnReply | None = None,
    ) -> None:
        if isinstance(client, Client):
            raise TypeError("Tools takes an AsyncClient. For a Client, use BlockingTools.")
        self._client = client or AsyncClient()
        self._cache, self._on_reply = cache, on_reply

    async def call(self, name: str, arguments: Arguments = None) -> ToolReply:
        """Run a tool with a model's arguments, a mapping or JSON. A failure is a reply too."""
        try:
            call = self._prepare(name, arguments)
            reply = self._reply(call, await getattr(self._client, call.kind)(**call.options))
        except WebError as error:
            reply = self._failure(error)
        return self._announced(reply)

    async def respond(self, tool_call: object) -> dict[str, Any]:
        """Run a tool call from OpenAI, Anthropic or Gemini, and return that API's tool result."""
        call = read_tool_call(tool_call)
        return call.answer(await self.call(call.name, call.arguments))

    @SEARCH.document
    async def web_search(
        self,
        queries: list[str],
        include_domains: list[str] | None = None,
        exclude_domains: list[str] | None = None,
        time_range: TimeRange | None = None,
        read: int | None = None,
        max_results: int | None = None,
        focus: str | None = None,
        max_chars: int | None = None,
    ) -> str:
        filters = include_domains, exclude_domains, time_range
        arguments = _named(SEARCH, queries, *filters, read, max_results, focus, max_chars)
        return (await self.call(SEARCH.name, arguments)).text

    @FETCH.document
    async def web_fetch(
        self,
        url: str,
        focus: str | None = None,
        offset: int | None = None,
        max_chars: int | None = None,
        fresh: bool | None = None,
        find: str | None = None,
        outline: bool | None = None,
    ) -> str:
        arguments = _named(FETCH, url, focus, offset, max_chars, fresh, find, outline)
        return (await self.call(FETCH.name, arguments)).text


class BlockingTools(_Offer):
    """A blocking `Tools` over a `Client`, with the same arguments and methods."""

    def __init__(
        self, client: Client | None = None, *, cache: bool = True, on_reply: OnReply | None = None
    ) -> None:
        if isinstance(client, AsyncClient):
            raise TypeError("BlockingTools takes a Client. For an AsyncClient, use Tools.")
        self._client = client or Client()
        self._cache, self._on_reply = cache, on_reply

    def call(self, name: str, arguments: Arguments = None) -> ToolReply:
        """See `Tools.call`."""
        try:
            call = self._prepare(name, arguments)
            reply = self._reply(call, getattr(self._client, call.kind)(**call.options))
        except WebError as error:
            reply = self._failure(error)
        return self._announced(reply)

    def respond(self, tool_call: object) -> dict[str, Any]:
        """See `Tools.respond`."""
        call = read_tool_call(tool_call)
        return call.answer(self.call(call.name, call.arguments))

    @SEARCH.document
    def web_search(
        self,
        queries: list[str],
        include_domains: list[str] | None = None,
        exclude_domains: list[str] | None = None,
        time_range: TimeRange | None = None,
        read: int | None = None,
        max_results: int | None = None,
        focus: str | None = None,
        max_chars: int | None = None,
    ) -> str:
        filters = include_domains, exclude_domains, time_range
        arguments = _named(SEARCH, queries, *filters, read, max_results, focus, max_chars)
        return self.call(SEARCH.name, arguments).text

    @FETCH.document
    def web_fetch(
        self,
        url: str,
        focus: str | None = None,
        offset: int | None = None,
        max_chars: int | None = None,
        fresh: bool | None = None,
        find: str | None = None,
        outline: bool | None = None,
    ) -> str:
        arguments = _named(FETCH, url, focus, offset, max_chars, fresh, find, outline)
        return self.call(FETCH.name, arguments).text


def _limit(values: dict[str, Any], name: str, most: int, warnings: list[str]) -> None:
    if name in values and check_count(name, values[name], 1) > most:
        values[name] = most
        warnings.append(f"{name} was lowered to {most}, the most that the user's settings allow.")


def _named(definition: Definition, *values: object) -> dict[str, object]:
    return {each.name: value for each, value in zip(definition.parameters, values, strict=True)}
