"""Commands that plugins add."""

import contextlib
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from websearch._cli.console import Console
from websearch._cli.parsing import Commands, add_command
from websearch._client.blocking import Client
from websearch._client.view import View
from websearch._errors import WebError
from websearch._plugins.contracts import Command
from websearch._secrets import hide


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Down to the descriptor, since an imported C library does not go through `sys.stdout`."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        if sys.__stdout__:
            sys.__stdout__.flush()
        os.dup2(saved, 1)
        os.close(saved)


def load(client: Client) -> View:
    """Imports the plugins. Whatever they print meanwhile stays off standard output."""
    with _stdout_to_stderr():
        try:
            return client._runtime.view()
        except WebError:
            # The command says what is wrong. The settings page and the MCP server still start.
            return client._runtime.view_despite_mistakes()


def register(commands: Commands, view: View, console: Console) -> None:
    with _stdout_to_stderr():
        for name, plugin in view.catalog.plugins.items():
            try:
                for offered in plugin.hooks.websearch_commands() if plugin.hooks else ():
                    for command in offered:
                        _add(commands, command)
            except Exception as error:
                console.warnings([_failure(name, error, view)])


def _failure(plugin: str, error: Exception, view: View) -> str:
    return hide(f"The commands of the plugin {plugin} are left out: {error}", view.secrets())


def _add(commands: Commands, command: Command) -> None:
    def run(args: Namespace, client: Client, console: Console) -> int | None:
        with contextlib.redirect_stdout(console.stdout):
            return command.run(args)

    if command.name in commands.choices:
        raise ValueError(f'the command "{command.name}" exists already')
    parser = add_command(commands, command.name, run, command.help, *command.examples)
    if command.add_arguments is not None:
        command.add_arguments(parser)
