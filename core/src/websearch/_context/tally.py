"""A few numbers that a provider keeps between calls and processes, such as credits used."""

import asyncio
import atexit
import functools
import hashlib
import json
import logging
import os
import sys
import weakref
from pathlib import Path

from websearch._settings.files import locked, replace_file

_VERSION = 1
_FLUSH_SECONDS = 1.0
_unflushed: "weakref.WeakSet[Tally]" = weakref.WeakSet()


class Tally:
    """`context.tally`: named numbers that last until the provider's key changes.

    They are for display: writes are batched for a second, and a failed write is only logged.
    """

    def __init__(self, state_dir: Path | None, provider: str, key: str | None) -> None:
        self._path = state_dir and state_dir / "tallies" / f"{provider}.json"
        self.owner = hashlib.sha256(f"{provider}\0{key}".encode()).hexdigest()[:12]
        self._set: dict[str, float] = {}
        self._added: dict[str, float] = {}
        self._timer_loop: asyncio.AbstractEventLoop | None = None

    def read(self) -> dict[str, float]:
        return _applied(self._load() or {}, self._set, self._added)

    def set(self, **values: float) -> None:
        self._set.update(values)
        for name in values:
            self._added.pop(name, None)
        self._flush_soon()

    def add(self, name: str, amount: float) -> None:
        self._added[name] = self._added.get(name, 0) + amount
        self._flush_soon()

    def _flush_soon(self) -> None:
        loop = asyncio.get_running_loop()
        if self._path is not None and self._timer_loop is not loop:
            self._timer_loop = loop
            _unflushed.add(self)
            loop.call_later(_FLUSH_SECONDS, self._flush)
            _flush_when_worker_ends(os.getpid())

    def _load(self) -> dict[str, float] | None:
        """None for a file of a newer format, which is left alone."""
        if self._path is None:
            return {}
        try:
            saved = json.loads(self._path.read_bytes())
            if saved["version"] != _VERSION:
                return None
            values = saved["values"] if saved["owner"] == self.owner else {}
            return {name: value + 0 for name, value in values.items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}

    def _flush(self) -> None:
        self._timer_loop = None
        if self._path is None or not (self._set or self._added):
            return
        try:
            with locked(self._path):
                if (saved := self._load()) is not None:
                    values = _applied(saved, self._set, self._added)
                    document = {"version": _VERSION, "owner": self.owner, "values": values}
                    replace_file(self._path, json.dumps(document).encode(), durable=False)
                    self._set, self._added = {}, {}
        except OSError as error:
            logging.getLogger("websearch").info("%s was not saved: %s", self._path, error)


def _applied(
    saved: dict[str, float], assigned: dict[str, float], added: dict[str, float]
) -> dict[str, float]:
    values = saved | assigned
    return values | {name: values.get(name, 0) + amount for name, amount in added.items()}


@functools.cache
def _flush_when_worker_ends(process: int) -> None:
    """A worker of multiprocessing skips `atexit`."""
    if util := sys.modules.get("multiprocessing.util"):
        util.Finalize(None, flush_tallies, exitpriority=0)


@atexit.register
def flush_tallies() -> None:
    for tally in list(_unflushed):
        tally._flush()
