"""What `websearch index` does: add, list, refresh and remove."""

import json
import re
import sys
from argparse import Namespace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from humanize import naturaldelta, naturalsize

from websearch import AsyncClient, WebError, to_json
from websearch_crawl import Page, crawl
from websearch_crawl.commands import Terminal, follow, options_of
from websearch_index._database import only_writer
from websearch_index._folder import FolderRun
from websearch_index._names import checked_address, checked_name, invalid, name_for
from websearch_index._pages import identity, page_store
from websearch_index._provider import Index, folder_of
from websearch_index._sites import ENDING, Holdings, Site, holdings

# What `add` was given: the crawl's options, with `url` and perhaps `folder`.
Origin = dict[str, Any]
_FREE = ("free", "self-hosted")
_UNFINISHED = "the run that read it ended early"
_LIMITED = "the run that read it reached --max-pages"


def run(args: Namespace) -> int:
    folder = folder_of(AsyncClient().context(Index.id))
    assert folder is not None, "the command line always has a state folder"
    action = {"add": _add, "list": _list, "refresh": _refresh, "remove": _remove}[args.action]
    return action(args, folder, holdings(folder))


def _add(args: Namespace, folder: Path, held: Holdings) -> int:
    origin = _origin(args)
    path = folder / (_name(args.name, origin["url"], held) + ENDING)
    earlier = next((site for site in held.sites if site.path == path), None)
    if earlier and ("folder" in earlier.origin) != ("folder" in origin):
        remedy = f'Run "websearch index remove {earlier.name}" first.'
        raise invalid(f"{earlier.name} was read from another kind of source.", remedy)
    status = _read(path, origin, earlier, refresh=False)
    for site in (each for each in holdings(folder).sites if each.path == path):
        _note(f"{site.name} has {site.pages:,} page{'s' * (site.pages != 1)}. To ask it:")
        _note(f'  websearch search "QUESTION" --include-domain {site.places[0]} --read 3')
    return status


def _origin(args: Namespace) -> Origin:
    options = options_of(args)
    if re.match(r"\s*\w+://", args.source):
        if args.url:
            raise invalid("--url is for a folder.", "Leave it out.")
        return options | {"url": str(checked_address(args.source))}
    if not (folder := Path(args.source).expanduser().resolve()).is_dir():
        remedy = "Give a folder, or a whole address such as https://example.org/docs/."
        raise invalid("That is neither a folder nor a web address.", remedy)
    if not args.url:
        remedy = "Add one, such as --url https://example.org/docs/. It need not exist."
        raise invalid("A folder's pages are cited under an address.", remedy)
    if args.depth is not None or args.provider or options["max_pages"] < 1:
        raise invalid("A folder takes only --include, --exclude and a --max-pages of 1 or more.")
    base = checked_address(args.url).copy_with(query=None, fragment=None)
    own = {name: options[name] for name in ("max_pages", "include", "exclude")}
    return own | {"url": f"{str(base).rstrip('/')}/", "folder": str(folder)}


def _name(given: str | None, url: str, held: Holdings) -> str:
    """One address has one copy, or a search could not tell which is meant."""
    name = None if given is None else checked_name(given)
    for site in held.sites:
        is_same = identity(site.origin["url"]) == identity(url)
        if is_same and name in (None, site.name):
            return site.name
        if is_same:
            raise invalid(f"That address is indexed as {site.name}.", "Leave out --name.")
    taken = {site.name: site for site in held.sites}
    if name in taken:
        raise invalid(f"{name} is the copy of {taken[name].places[0]}.", "Give another --name.")
    usual = name_for(checked_address(url))
    numbered = (f"{usual[:90]}-{number}" if number > 1 else usual for number in count(1))
    return name or next(each for each in numbered if each not in taken)


def _read(path: Path, origin: Origin, earlier: Site | None, *, refresh: bool) -> int:
    """Until the run ends, a new site is marked as unfinished, and a known one stays as it was."""
    options = dict(origin)
    terminal = Terminal(
        earlier.pages if earlier and refresh else None,
        refreshes=refresh,
        store="the index",
        to_update=f'run "websearch index refresh {path.stem}"',
    )
    # A run that was told to download everything does not bind the later ones.
    origin = {name: value for name, value in origin.items() if name != "cache"}
    with page_store(path) as store:
        pages: Any
        if source := options.pop("folder", None):
            pages = FolderRun(Path(source), store, **options)
        else:
            pages = crawl(store=store, prune=refresh, **options)
        if not earlier:
            store.describe(origin, _UNFINISHED)
        status = follow(pages, terminal, _show_change if refresh else _show)
        is_limited = any(each.reason == "limit" for each in pages.summary.left_out)
        if not status:
            store.describe(origin, _LIMITED if is_limited else None)
    if is_limited:
        _note(f"warning: The site has more than {origin['max_pages']:,} pages, the most to read.")
        _note('To go on, run "websearch index add" again with a higher --max-pages.')
    return status


def _show(page: Page, terminal: Terminal) -> None:
    terminal.problems(page)


def _show_change(page: Page, terminal: Terminal) -> None:
    terminal.problems(page)
    if page.change not in (None, "unchanged"):
        terminal.result(f"{page.change}\t{page.url}")


def _refresh(args: Namespace, folder: Path, held: Holdings) -> int:
    """One site's failure does not keep the others from their turn."""
    if args.name:
        held = _only(args.name, held)
    if not held.sites and not held.failures:
        raise invalid("The index has no site yet.", 'Run "websearch index add URL".')
    status = _report(held)
    for site in held.sites:
        _note(f"Refreshing {site.name}.")
        try:
            status |= _read(site.path, _with_provider(site, args.provider), site, refresh=True)
        except WebError as error:
            _note(f"error: {site.name} was not refreshed. {error} [{error.code}]")
            status = 1
    return status


def _with_provider(site: Site, named: str | None) -> Origin:
    """Naming a provider that bills was consent to one run."""
    if "folder" in site.origin:
        return site.origin
    if (saved := site.origin["provider"]) and not named:
        rows = (
            row
            for row in AsyncClient().providers()
            if (row.id, row.kind) == (saved.strip().lower(), "fetch")
        )
        if not any(row.metadata.billing in _FREE or row.free_without_key for row in rows):
            cause = f"It was read with {saved}, which may bill for each page."
            raise invalid(cause, f"Add --provider {saved}, or name a free one.")
    return site.origin | {"provider": named or saved}


def _remove(args: Namespace, folder: Path, held: Holdings) -> int:
    held = _only(args.name, held)
    for name in [*(site.name for site in held.sites), *held.failures]:
        # The journal goes too, or it would be taken for that of the next file of this name.
        with only_writer(folder / f"{name}{ENDING}"):
            for ending in (ENDING, f"{ENDING}-journal"):
                (folder / f"{name}{ending}").unlink(missing_ok=True)
        _note(f"Removed {name}.")
    return 0


def _only(name: str, held: Holdings) -> Holdings:
    name = name.strip().lower()
    sites = [site for site in held.sites if site.name.lower() == name]
    failures = {each: error for each, error in held.failures.items() if each.lower() == name}
    if not sites and not failures:
        names = ", ".join([*(site.name for site in held.sites), *held.failures]) or "none"
        raise invalid(f"The index has no site of that name. It has: {names}.")
    return Holdings(sites, failures)


def _list(args: Namespace, folder: Path, held: Holdings) -> int:
    if args.json:
        print(json.dumps([_as_json(site) for site in held.sites], indent=2))
    elif held.sites:
        rows = [("NAME", "PAGES", "SIZE", "AGE", "SITE"), *map(_as_row, held.sites)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
    elif not held.failures:
        _note('The index has no site yet. Run "websearch index add URL".')
    for site in held.sites:
        if site.gap:
            _note(f"warning: {site.name} lacks pages, as {site.gap}.")
    return _report(held)


def _as_row(site: Site) -> tuple[str, ...]:
    age = naturaldelta(datetime.now(UTC) - site.fetched_at)
    return site.name, f"{site.pages:,}", naturalsize(site.size), age, ", ".join(site.places)


def _as_json(site: Site) -> object:
    return to_json(
        {
            "name": site.name,
            "url": site.origin["url"],
            "folder": site.origin.get("folder"),
            "sites": site.places,
            "pages": site.pages,
            "bytes": site.size,
            "fetchedAt": site.fetched_at,
            "complete": site.gap is None,
            "path": site.path,
        }
    )


def _report(held: Holdings) -> int:
    for error in held.failures.values():
        _note(f"error: {error} [{error.code}]")
    return int(bool(held.failures))


def _note(text: str) -> None:
    print(text, file=sys.stderr)
