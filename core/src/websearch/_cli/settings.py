"""The commands about stored settings: config and keys."""

import getpass
import json
import sys
from argparse import SUPPRESS, Namespace
from typing import Any

from websearch import ErrorCode, Setting, WebError, to_json
from websearch._cli.console import Console
from websearch._cli.parsing import Commands, add_command, add_json_flag
from websearch._client.blocking import Client
from websearch._secrets import HIDDEN
from websearch._settings.tables import loose_name, shown, suggestion

_MAX_KEY_INPUT = 10_000
_SOURCES = {"config": "config.toml", "credentials": "credentials.toml", None: "not set"}


def register(commands: Commands) -> None:
    config = add_command(
        commands,
        "config",
        None,
        "Show or change settings.",
        "websearch config get",
        "websearch config set limits.max_results 20",
        "websearch config set providers.ID.base_url https://search.example.org",
        "websearch config unset limits.max_results",
    ).add_subparsers(required=True, metavar="get|set|unset|path")
    get = add_command(config, "get", _get, "Show one setting, one table, or everything.")
    get.add_argument("name", metavar="NAME", nargs="?")
    add_json_flag(get)
    set_ = add_command(config, "set", _set, "Save a setting. Write a list as a,b.")
    set_.add_argument("name", metavar="NAME")
    set_.add_argument("value", metavar="VALUE")
    add_command(config, "unset", _unset, "Restore a default.").add_argument("name", metavar="NAME")
    add_command(config, "path", _path, "Show where config.toml is.")

    keys = add_command(
        commands,
        "keys",
        None,
        "Store API keys. A key is never shown again.",
        "websearch keys set ID",
        "websearch keys set ID < key.txt",
        "websearch keys list",
    ).add_subparsers(required=True, metavar="set|list|remove")
    set_key = add_command(keys, "set", _set_key, "Store a key, from a prompt or standard input.")
    set_key.add_argument("id", metavar="ID", help="a provider, or the name of a key's variable")
    # Taken only to refuse it: argparse would print the key back as an unknown argument.
    set_key.add_argument("stray", nargs="*", help=SUPPRESS)
    add_json_flag(add_command(keys, "list", _list_keys, "Show which keys are set, and where."))
    add_command(keys, "remove", _remove_key, "Remove a stored key.").add_argument(
        "id", metavar="ID"
    )


def _value(setting: Setting) -> Any:
    return HIDDEN if setting.secret and setting.source != "default" else setting.value


def _get(args: Namespace, client: Client, console: Console) -> None:
    values = {
        f"{table}.{setting.name}".lstrip("."): _value(setting)
        for table, settings in client.settings().items()
        for setting in settings
    }
    if args.name:
        wanted = loose_name(args.name) + "."
        below = {name: v for name, v in values.items() if loose_name(name).startswith(wanted)}
        if not below:
            _show_one(_lookup(args.name, values), args, console)
            return
        values = below
    if args.json:
        console.json(values)
    else:
        for name, value in values.items():
            console.line(f"{name} = {'(not set)' if value is None else _as_text(value)}")


def _lookup(name: str, values: dict[str, Any]) -> Any:
    """One setting, or one entry of a setting that is a table."""
    by_name = {loose_name(each): value for each, value in values.items()}
    setting, _, entry = name.rpartition(".")
    if loose_name(name) in by_name:
        return by_name[loose_name(name)]
    if isinstance(table := by_name.get(loose_name(setting)), dict):
        return table.get(entry)
    near = [each for each in values if each.startswith(f"{setting}.")] or values
    message = f"{shown(name)} is not a setting. {suggestion(name, near)}"
    raise WebError(ErrorCode.INVALID_CONFIG, message)


def _as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _show_one(value: Any, args: Namespace, console: Console) -> None:
    if args.json:
        console.json(value)
    elif value is None:
        console.note(f"{args.name} is not set.")
    else:
        console.line(value if isinstance(value, str) else _as_text(value))


def _set(args: Namespace, client: Client, console: Console) -> None:
    client.save({args.name: args.value})
    console.note(f"Saved {args.name} in {client.config_path}.", None)


def _unset(args: Namespace, client: Client, console: Console) -> None:
    client.save({args.name: None})
    console.note(f"{args.name} has its default again.", None)


def _path(args: Namespace, client: Client, console: Console) -> None:
    console.line(str(client.config_path))


def _set_key(args: Namespace, client: Client, console: Console) -> None:
    if args.stray:
        raise WebError(
            ErrorCode.INVALID_REQUEST,
            "A key on the command line would stay in the shell's history. Run "
            '"websearch keys set ID" alone and paste it at the prompt, or pipe it in.',
        )
    variable = client.key_variable(args.id)
    client.set_key(variable, _read_key(variable))
    console.note(f"Stored {variable}.", None)
    for each in client.keys():
        if each.variable == variable and each.source == "config":
            console.warnings(
                [f"The key of {each.provider} in config.toml outranks the stored key."]
            )


def _read_key(variable: str) -> str:
    try:
        if sys.stdin is not None and sys.stdin.isatty():
            return getpass.getpass(f"{variable} (hidden): ")
        return sys.stdin.read(_MAX_KEY_INPUT) if sys.stdin else ""
    except (EOFError, UnicodeDecodeError):
        return ""


def _remove_key(args: Namespace, client: Client, console: Console) -> None:
    variable = client.key_variable(args.id)
    users = [each.provider for each in client.keys() if each.variable == variable]
    client.remove_key(variable)
    console.note(f"{variable} is not in credentials.toml any more.", None)
    for each in client.keys():
        if each.provider in users and each.source:
            place = _SOURCES.get(each.source, "the environment")
            name = "" if each.variable == variable else f", under the name {each.variable}"
            console.warnings([f"The key of {each.provider} in {place} still applies{name}."])


def _list_keys(args: Namespace, client: Client, console: Console) -> None:
    statuses = client.keys()
    if args.json:
        console.json(to_json(statuses))
    else:
        rows = [(s.provider, s.variable, _SOURCES.get(s.source, "environment")) for s in statuses]
        console.table([("PROVIDER", "VARIABLE", "KEY"), *rows])
