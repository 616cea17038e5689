"""The MCP server of websearch."""

import websearch
from websearch_mcp._command import COMMAND

__all__: list[str] = []


@websearch.hookimpl
def websearch_commands() -> list[websearch.Command]:
    return [COMMAND]
