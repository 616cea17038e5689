"""Reading the files of a folder as if they were a site's pages."""

import hashlib
import os
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote

from attrs import evolve

import websearch
from websearch import AsyncClient, ErrorCode, FetchResult, WebError
from websearch_crawl import LeftOut, Page, Summary
from websearch_index._pages import PageStore

_PAGES = (".html", ".htm", ".xhtml")
_TEXTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt")
_DOCUMENTS = (
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".epub",
    ".ppt",
    ".pptx",
    ".odp",
    ".xls",
    ".xlsx",
    ".ods",
)
_NEVER = ("node_modules", "__pycache__")
_LINKS_OUT = "Links that lead out of the folder are not followed, such as {}."
# The most that any setting lets a converter take.
_MAX_BYTES = 100_000_000


class FolderRun:
    """As a crawl's `Run`. It converts the files that changed, and drops those that are gone."""

    def __init__(
        self,
        folder: Path,
        store: PageStore,
        *,
        url: str,
        max_pages: int,
        include: Sequence[str],
        exclude: Sequence[str],
    ) -> None:
        self._folder, self._store, self._base = folder, store, url
        self._max_pages, self._include, self._exclude = max_pages, include, exclude
        self._changes = Counter[str]()
        self._left_out: dict[str, LeftOut] = {}
        self._first_link_out: Path | None = None
        self._pages = self._read_all()

    @property
    def summary(self) -> Summary:
        added, changed, unchanged, gone = (
            self._changes[each] for each in ("added", "changed", "unchanged", "gone")
        )
        return Summary(
            pages=added + changed + unchanged,
            left_out=tuple(self._left_out.values()),
            warnings=(_LINKS_OUT.format(self._first_link_out),) if self._first_link_out else (),
            stopped=None,
            added=added,
            changed=changed,
            unchanged=unchanged,
            gone=gone,
        )

    def __aiter__(self) -> AsyncIterator[Page]:
        return self._pages

    async def aclose(self) -> None:
        await self._pages.aclose()

    async def _read_all(self) -> AsyncGenerator[Page]:
        files = {self._base + quote(os.fsencode(name)): name for name in self._names()}
        if not files:  # as the mount point of a disk that is not there
            cause = f"{self._folder} has no HTML, Markdown or document to read."
            raise WebError(ErrorCode.INVALID_REQUEST, cause, remedy="Name others with --include.")
        saved = set(self._store.urls())
        async with AsyncClient() as client:
            for number, url in enumerate(sorted(files, key=lambda url: url not in saved)):
                if number >= self._max_pages:
                    self._leave_out(LeftOut(reason="limit", count=1, example=files[url]))
                    continue
                try:
                    page = await self._read(client, self._folder / files[url], url)
                except (WebError, OSError) as error:
                    self._leave_out(LeftOut(reason="failed", count=1, example=files[url]))
                    page = Page(url=url, depth=0, error=_as_web_error(error))
                self._changes[page.change or ""] += 1
                yield page
        for url in sorted(saved - files.keys()):
            self._store.remove(url)
            self._changes["gone"] += 1
            yield Page(url=url, depth=0, change="gone")

    async def _read(self, client: AsyncClient, file: Path, url: str) -> Page:
        with file.open("rb") as opened:
            data = opened.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise WebError(ErrorCode.FETCH_TOO_LARGE, f"It has over {_MAX_BYTES:,} bytes.")
        # A later release may read the same file better.
        record = f"{websearch.__version__} {hashlib.sha256(data).hexdigest()}"
        saved = self._store.load(url)
        if saved and saved.record == record:
            result = FetchResult(url=url, content=saved.text)
            page = Page(url=url, depth=0, result=result, change="unchanged")
        else:
            result = evolve(await client.convert(data, url=url), fetched_at=datetime.now(UTC))
            page = Page(url=url, depth=0, result=result, change="changed" if saved else "added")
        self._store.save(page, record)
        return page

    def _names(self) -> Iterator[str]:
        """A folder that cannot be listed is an error, or its pages would seem to be gone."""
        for parent, folders, files in os.walk(self._folder, onerror=_refuse):
            folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NEVER)
            folders[:] = [each for each in folders if not self._leads_out(Path(parent, each))]
            pages = {Path(each).stem for each in files if each.lower().endswith(_PAGES)}
            for file in (Path(parent, each) for each in sorted(files) if not each.startswith(".")):
                name = file.relative_to(self._folder).as_posix()
                if why := self._why_left_out(file, name, pages):
                    self._leave_out(why)
                elif not self._leads_out(file):
                    yield name

    def _why_left_out(self, file: Path, name: str, pages: set[str]) -> LeftOut | None:
        ending = file.suffix.lower()
        if _matches(name, self._exclude) or (self._include and not _matches(name, self._include)):
            return LeftOut(reason="excluded", count=1, example=name)
        is_named = any(glob.lower().endswith(ending or name) for glob in self._include)
        if not file.is_file() or not (is_named or ending in (*_PAGES, *_TEXTS, *_DOCUMENTS)):
            return LeftOut(reason="asset", count=1, example=name)
        if ending in _TEXTS and file.stem in pages and not is_named:  # the source of that page
            return LeftOut(reason="duplicate", count=1, example=name)
        return None

    def _leads_out(self, path: Path) -> bool:
        """A link in someone else's repository must not put a private file into a model's reach."""
        if is_outside := not path.resolve().is_relative_to(self._folder):
            self._first_link_out = self._first_link_out or path
        return is_outside

    def _leave_out(self, one: LeftOut) -> None:
        earlier = self._left_out.get(one.reason)
        self._left_out[one.reason] = evolve(earlier, count=earlier.count + 1) if earlier else one


def _matches(name: str, globs: Sequence[str]) -> bool:
    """As in a crawl, `*` also crosses `/`, and a folder's name stands for all that is in it."""
    bare = (glob.strip().removeprefix("./").strip("/") for glob in globs)
    return any(fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*") for glob in bare)


def _refuse(error: OSError) -> None:
    cause = f"{error.filename} cannot be read: {error.strerror}. The index is as it was."
    raise WebError(ErrorCode.INVALID_REQUEST, cause)


def _as_web_error(error: WebError | OSError) -> WebError:
    if isinstance(error, WebError):
        return error
    return WebError(ErrorCode.PROVIDER_ERROR, f"It cannot be read: {error.strerror}.")
