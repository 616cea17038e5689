"""The arguments of `websearch index`. Its work is imported when it runs."""

from argparse import ArgumentParser, Namespace

from websearch import Command

_MAX_PAGES = 5000


def _arguments(parser: ArgumentParser) -> None:
    from websearch_crawl.commands import add_options

    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str) -> ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary)

    add = action("add", "Read a site or a folder into the index, or go on with one.")
    add.add_argument("source", metavar="URL|FOLDER", help="the start page, or a folder of files")
    add.add_argument("--url", metavar="BASE", help="for a folder: the address to cite it under")
    add.add_argument("--name", help="for refresh and remove; by default, made from the address")
    add_options(add, _MAX_PAGES)
    add.set_defaults(max_pages=_MAX_PAGES)

    listing = action("list", "Show each site with its pages, size and age.")
    listing.add_argument("--json", action="store_true", help="print JSON, for scripts")

    refresh = action("refresh", "Update the pages that have changed, and drop those that are gone.")
    refresh.add_argument("name", metavar="NAME", nargs="?", help="default: every site")
    refresh.add_argument("--provider", metavar="ID", help="needed again for one that may bill")

    remove = action("remove", "Delete a site's copy.")
    remove.add_argument("name", metavar="NAME")


def _run(args: Namespace) -> int:
    from websearch_index._actions import run

    return run(args)


COMMAND = Command(
    name="index",
    help="Keep whole sites on this machine, and search them offline.",
    run=_run,
    add_arguments=_arguments,
    examples=(
        "websearch index add https://docs.python.org/3/",
        "websearch index add ./manual --url https://example.org/manual/",
        'websearch search "copy a folder" --include-domain docs.python.org/3/ --read 3',
    ),
)
