"""The settings page: `websearch ui`."""

from typing import TYPE_CHECKING

import websearch

if TYPE_CHECKING:
    import argparse

__all__: list[str] = []


def _add_arguments(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument("--port", type=int, default=0, help="the port (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _run(args: "argparse.Namespace") -> None:
    from websearch_ui._server import serve

    serve(args.port, open_browser=not args.no_browser)


@websearch.hookimpl
def websearch_commands() -> list[websearch.Command]:
    return [
        websearch.Command(
            name="ui",
            help="Choose, configure and try providers in a browser.",
            run=_run,
            add_arguments=_add_arguments,
            examples=("websearch ui", "websearch ui --port 8765 --no-browser"),
        )
    ]
