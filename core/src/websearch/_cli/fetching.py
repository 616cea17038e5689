"""The command that reads pages: one, or many at once."""

import json
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from websearch import Client, FetchResult, WebError, to_json
from websearch._cli.calls import match_summary
from websearch._cli.console import Console
from websearch._cli.files import local_file
from websearch._cli.parsing import Commands, add_call_flags, add_command
from websearch._errors import ErrorCode
from websearch._secrets import hide_url_credentials
from websearch._text import age_of

_AT_ONCE = 8


def register(commands: Commands) -> None:
    fetch = add_command(
        commands,
        "fetch",
        _fetch,
        "Read pages or documents as Markdown.",
        "websearch fetch https://example.org/manual",
        'websearch fetch https://example.org/manual --focus "reset the device" --max-chars 4000',
        "websearch fetch https://example.org/manual --outline",
        "websearch fetch https://example.org/manual --offset 100000",
        "websearch fetch ./report.pdf#page=3",
        "websearch fetch - --all --json < urls.txt",
    )
    option = fetch.add_argument
    option("url", metavar="URL", nargs="+", help="or a file, or - for a URL on each input line")
    option("--focus", metavar="TEXT", help="only the passages that best answer this")
    option("--find", metavar="TEXT", help="every place where this exact text stands")
    option("--outline", action="store_true", help="the headings, and the pages that it leads to")
    option("--offset", metavar="N", type=int, help="start at this character")
    option("--max-chars", metavar="N", type=int, help="at most limits.max_fetch_chars")
    option("--all", action="store_true", help="the whole text, however long")
    option("--raw", action="store_true", help="the HTML itself")
    option("--links", action="store_true", help="also every link of the page")
    option("--fail", action="store_true", help="exit with 1 if a page answers 400 or above")
    option("--max-age", metavar="SECONDS", type=float, help="refuse an older cached copy")
    option("--no-store", action="store_true", help="keep no copy of the page")
    add_call_flags(fetch)


def _fetch(args: Namespace, client: Client, console: Console) -> int:
    if args.all and (args.focus or args.max_chars is not None):
        remedy = "Leave out either it, or --focus and --max-chars."
        raise WebError(ErrorCode.INVALID_REQUEST, "--all gives the whole text.", remedy=remedy)
    if len(args.url) > 1 or args.url == ["-"]:
        return _fetch_many(args, client, console)
    page = _read(args.url[0], args, client)
    console.warnings(page.warnings)
    if args.json:
        console.json(to_json(page))
    else:
        _show(page, args, console)
    return int(args.fail and _is_error_page(page))


def _fetch_many(args: Namespace, client: Client, console: Console) -> int:
    """In the order given. One failure costs its own line, and makes the exit status 1."""
    failed = False
    for url, outcome in _outcomes(list(_urls(args.url)), args, client):
        if isinstance(outcome, WebError):
            console.note(f"error: {hide_url_credentials(url)}: {outcome} [{outcome.code}]", "red")
            data, failed = {"error": to_json(outcome)}, True
        else:
            console.warnings([f"{outcome.url}: {warning}" for warning in outcome.warnings])
            data, failed = to_json(outcome), failed or (args.fail and _is_error_page(outcome))
        if args.json:
            console.line(json.dumps({"requestedUrl": hide_url_credentials(url), **data}))
        elif isinstance(outcome, FetchResult):
            console.line(f"==> {outcome.url} <==", "bold")
            _show(outcome, args, console)
            console.line()
        console.stdout.flush()
    return int(failed)


def _urls(given: list[str]) -> Iterator[str]:
    for each in given:
        if each != "-":
            yield each
            continue
        try:
            lines = [line.strip("\ufeff \t\r\n") for line in sys.stdin or ()]
        except UnicodeDecodeError:
            raise WebError(ErrorCode.INVALID_REQUEST, "The input is not UTF-8 text.") from None
        if not (urls := [line for line in lines if line and not line.startswith("#")]):
            raise WebError(
                ErrorCode.INVALID_REQUEST, "The input has no URL. Give one on each line."
            )
        yield from urls


def _outcomes(
    urls: list[str], args: Namespace, client: Client
) -> Iterator[tuple[str, FetchResult | WebError]]:
    """Only a few pages are read ahead, so that memory does not grow with the list."""

    def outcome(url: str) -> tuple[str, FetchResult | WebError]:
        try:
            return url, _read(url, args, client)
        except WebError as error:
            return url, error

    threads = ThreadPoolExecutor(_AT_ONCE)
    ahead: deque[Future[tuple[str, FetchResult | WebError]]] = deque()
    try:
        for url in urls:
            ahead.append(threads.submit(outcome, url))
            if len(ahead) > 4 * _AT_ONCE:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _read(url: str, args: Namespace, client: Client) -> FetchResult:
    names = "focus", "find", "outline", "offset", "max_chars", "raw", "links", "timeout"
    options = {name: getattr(args, name) for name in names} | {"whole": args.all}
    # A list on the input may have come from a page, which must not choose files to read.
    if url in args.url and (file := local_file(url)):
        if args.provider:
            remedy = "Leave out --provider."
            raise WebError(ErrorCode.INVALID_REQUEST, "A file is read here.", remedy=remedy)
        return client.convert(file.data, url=file.url, **options)
    return client.fetch(
        url,
        provider=args.provider,
        cache=not args.no_cache,
        max_age=args.max_age,
        store=not args.no_store,
        **options,
    )


def _is_error_page(page: FetchResult) -> bool:
    return (page.status_code or 200) >= 400


def _show(page: FetchResult, args: Namespace, console: Console) -> None:
    details = [page.status_code and f"HTTP {page.status_code}", page.provider]
    details += [f"cached {age_of(page.fetched_at)} ago"] if page.cached and page.fetched_at else []
    heading = f"{page.title} - " if page.title else ""
    about = ", ".join(map(str, filter(None, details)))
    console.note(
        f"{heading}{page.url}" + (f" ({about})" if about else ""),
        "yellow" if _is_error_page(page) else "dim",
    )
    if page.match:
        console.note(match_summary(page))
    if page.matches is not None:
        console.note(f"{page.matches} match{'' if page.matches == 1 else 'es'}.")
    if page.content or page.matches is None:
        console.line(page.content.removesuffix("\n"))
    if page.links and args.links:
        console.line("\nLinks:", "bold")
        for link in page.links:
            console.line(f"{link.url} {link.text}".rstrip())
    _show_ways_on(page, args, console)


def _show_ways_on(page: FetchResult, args: Namespace, console: Console) -> None:
    if args.focus and not args.outline and page.offset + len(page.content) == page.total_chars:
        console.note("--focus cut nothing, since the whole text fits. Lower --max-chars.")
        return
    for url in dict.fromkeys(passage.url for passage in page.passages):
        console.note(f"From {url}")
    if args.outline and not page.outline:
        console.note("The page has no headings.")
    elif page.outline and page.truncated and not args.outline:
        from websearch._passages.outline import outline_lines

        for line in ["Outline in short, with sizes:", *outline_lines(page.outline, page.url)]:
            console.note(line)
    if page.next_offset is not None:
        console.note(
            f"{page.total_chars} characters in all. Go on with --offset {page.next_offset}"
        )
