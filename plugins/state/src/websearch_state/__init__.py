"""Cache, counters, budgets and pacing, in SQLite or Redis."""

import websearch
from websearch_state._commands import COMMANDS
from websearch_state._middleware import State

__all__: list[str] = []


@websearch.hookimpl
def websearch_middleware() -> list[websearch.Middleware]:
    return [State()]


@websearch.hookimpl
async def websearch_meters(client: websearch.AsyncClient) -> list[websearch.Meter]:
    state: State = client.middleware("state")
    return await state.meters(client.context("state"))


@websearch.hookimpl
def websearch_commands() -> list[websearch.Command]:
    return COMMANDS
