"""What the core sees. All else is imported with the first call."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from websearch import (
    Call,
    Context,
    ErrorCode,
    FetchResult,
    Meter,
    Proceed,
    SearchResult,
    SharedState,
    WebError,
)
from websearch_state._settings import Settings, misspelt_providers, url_origin

if TYPE_CHECKING:
    from websearch_state._session import Session


class State:
    id = "state"
    priority = 100
    settings_class = Settings

    def __init__(self) -> None:
        # By the URL and its origin, which may change while calls still use the former store.
        self._sessions: dict[tuple[str | None, str], Session] = {}

    def _session(self, context: Context[Settings]) -> "Session":
        key = context.settings.url, url_origin(context)
        if key not in self._sessions:
            from websearch_state._session import Session

            self._sessions.setdefault(key, Session(*key, context.state_dir))
        return self._sessions[key]

    async def wrap(
        self, call: Call, context: Context[Settings], proceed: Proceed
    ) -> SearchResult | FetchResult:
        return await self._session(context).serve(call, context, proceed)

    def shared_state(self, context: Context[Settings]) -> SharedState:
        return self._session(context).sharing(context)

    async def meters(self, context: Context[Settings]) -> list[Meter]:
        from websearch_state._reports import meters

        return await meters(self._session(context), context.settings)

    def notices(self, context: Context[Settings], accounts: Mapping[str, str]) -> dict[str, str]:
        from websearch_state._reports import notices

        return notices(self._session(context), context.settings, accounts)

    def resume(self, context: Context[Settings], provider: str) -> bool:
        from websearch_state._store import StoreError

        try:
            return self._session(context).resume(provider)
        except StoreError as error:
            raise WebError(ErrorCode.PROVIDER_ERROR, str(error), provider=self.id) from None

    def warnings(self, context: Context[Settings], provider_ids: Collection[str]) -> Iterable[str]:
        return misspelt_providers(context.settings, provider_ids)

    async def aclose(self) -> None:
        for session in list(self._sessions.values()):
            await session.aclose()
