"""The commands about providers: providers, use, disable and usage."""

from argparse import Namespace
from typing import get_args

from websearch import ErrorCode, Meter, WebError, to_json
from websearch._cli.console import Console
from websearch._cli.parsing import Commands, add_command, add_json_flag, add_kind_flag
from websearch._cli.provider_list import show_provider, show_providers
from websearch._client.blocking import Client
from websearch._settings.tables import shown, suggestion
from websearch._values import KINDS, Kind, Strategy


def register(commands: Commands) -> None:
    providers = add_command(
        commands,
        "providers",
        _providers,
        "List the providers, and say which serve and why.",
        "websearch providers",
        "websearch providers ID",
        "websearch providers --json",
    )
    providers.add_argument("id", metavar="ID", nargs="?", help="all about this one")
    add_json_flag(providers)

    use = add_command(
        commands,
        "use",
        _use,
        "Put providers in front of the saved order.",
        "websearch use ID",
        "websearch use FIRST SECOND --strategy failover",
        "websearch use --fetch ID",
        "websearch use --reset",
    )
    use.add_argument("ids", metavar="ID", nargs="*")
    use.add_argument("--strategy", type=str.lower, choices=get_args(Strategy))
    use.add_argument("--reset", action="store_true", help="forget the saved order and strategy")
    add_kind_flag(use)

    disable = add_command(
        commands,
        "disable",
        _disable,
        'Stop a provider from serving, until "use" names it again.',
        "websearch disable ID",
        "websearch disable ID --fetch",
    )
    disable.add_argument("id", metavar="ID")
    add_kind_flag(disable)

    usage = add_command(
        commands, "usage", _usage, "Show quotas, budgets and attempts.", "websearch usage --json"
    )
    add_json_flag(usage)


def _providers(args: Namespace, client: Client, console: Console) -> None:
    rows = client.providers()
    if args.id:
        known = {row.id for row in rows}
        rows = tuple(row for row in rows if row.id == args.id.strip().lower())
        if not rows:
            message = f"There is no provider {shown(args.id)}. {suggestion(args.id, sorted(known))}"
            raise WebError(ErrorCode.PROVIDER_CONFIGURED_MISSING, message)
    console.warnings([*client.warnings(), *(warning for r in rows for warning in r.warnings)])
    if args.json:
        console.json(to_json(rows))
    elif args.id:
        show_provider(rows, client, console)
    elif rows:
        show_providers(rows, client, console)
    else:
        console.note("No providers are installed. Install one from the plugins folder with pip.")


def _use(args: Namespace, client: Client, console: Console) -> None:
    if not (args.ids or args.strategy or args.reset):
        message = 'Name a provider, a --strategy or --reset. "websearch providers" lists the ids.'
        raise WebError(ErrorCode.INVALID_REQUEST, message)
    client.use(*args.ids, kind=args.kind, strategy=args.strategy, reset=args.reset)
    routing = client.config().routing(args.kind)
    saved = f"Saved {args.kind} order: {', '.join(routing.order or ())}"
    if routing.order is None:
        saved = f"No {args.kind} order is saved"
    console.note(f"{saved} (strategy {routing.strategy}).", None)
    _say_who_serves(client, args.kind, console)


def _disable(args: Namespace, client: Client, console: Console) -> None:
    client.disable(args.id, kind=args.kind)
    console.note(f"{args.id} is disabled for {args.kind}.", None)
    for kind in set(KINDS) - {args.kind}:
        if any(row.id == args.id.lower() and row.kind == kind for row in client.providers()):
            console.note(f"Its {kind} side is disabled separately.")
    _say_who_serves(client, args.kind, console)


def _say_who_serves(client: Client, kind: Kind, console: Console) -> None:
    try:
        selection = client.selection(kind)
    except WebError as error:
        console.warnings([error.message])
    else:
        console.warnings(selection.warnings)
        console.note(f"In use: {', '.join(selection.providers)}.", None)


def _usage(args: Namespace, client: Client, console: Console) -> int:
    meters = client.usage()
    if args.json:
        console.json(to_json(meters))
    elif not meters:
        console.note("No plugin has usage figures yet.")
    else:
        rows = [
            (
                meter.provider,
                meter.label,
                _amount(meter),
                f"{meter.resets_at:%Y-%m-%d %H:%M %Z}".strip() if meter.resets_at else "",
                _note(meter),
            )
            for meter in meters
        ]
        console.table([("PROVIDER", "METER", "AMOUNT", "RESETS", "NOTE"), *rows])
    return 1 if any(meter.error for meter in meters) else 0


def _note(meter: Meter) -> str:
    age = f"As of {meter.as_of:%Y-%m-%d %H:%M %Z}".strip() + "." if meter.as_of else None
    failure = meter.error and f"Failed: {meter.error}"
    return " ".join(filter(None, [failure, age, meter.note]))


def _amount(meter: Meter) -> str:
    numbers = [f"{number:,.10g}" for number in (meter.used, meter.limit) if number is not None]
    unit = meter.unit.removesuffix("s") if numbers[-1:] == ["1"] else meter.unit
    used = " used" if meter.used is not None and meter.limit is not None else ""
    return f"{' of '.join(numbers)} {unit}{used}" if numbers else ""
