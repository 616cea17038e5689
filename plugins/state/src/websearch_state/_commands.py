"""`websearch cache clear` and `websearch resume`."""

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from websearch import AsyncClient, Client, Command, ErrorCode, WebError

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from websearch_state._store import Store


@contextlib.contextmanager
def _configured_store() -> Iterator["Store"]:
    from websearch_state._access import open_store
    from websearch_state._settings import url_origin
    from websearch_state._store import StoreError

    context = AsyncClient(plugins=["state"]).context("state")
    store = open_store(context.settings.url, url_origin(context), context.state_dir)
    try:
        with contextlib.closing(store):
            yield store
    except StoreError as error:
        raise WebError(ErrorCode.PROVIDER_ERROR, str(error), provider="state") from None


def _cache_arguments(parser: "ArgumentParser") -> None:
    parser.add_argument("action", choices=["clear"], help="counts and budgets stay as they are")


def _clear_cache(args: "Namespace") -> None:
    with _configured_store() as store:
        removed = store.clear_cache()
    print(f"Removed {removed:,} cached result{'' if removed == 1 else 's'}.", file=sys.stderr)


def _resume_arguments(parser: "ArgumentParser") -> None:
    parser.add_argument("id", metavar="ID", type=str.lower, help="the provider")


def _resume(args: "Namespace") -> None:
    if not (args.id.isascii() and args.id.isprintable()):
        raise WebError(
            ErrorCode.INVALID_REQUEST, 'That is no id. "websearch providers" lists them.'
        )
    with Client(plugins=["state"]) as client:
        ended = client.resume(args.id)
    print(f"{args.id} {'may be asked again' if ended else 'had no cooldown'}.", file=sys.stderr)


COMMANDS = [
    Command(
        name="cache",
        help="Remove the cached searches and pages.",
        run=_clear_cache,
        add_arguments=_cache_arguments,
        examples=("websearch cache clear",),
    ),
    Command(
        name="resume",
        help="End a provider's cooldown after a rate limit or a spent quota.",
        run=_resume,
        add_arguments=_resume_arguments,
        examples=("websearch resume brave",),
    ),
]
