"""Running slow work in a limited child process, which is killed when its call ends."""

import contextlib
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from websearch import ErrorCode, Message, WebError

T = TypeVar("T")
_PAGE_MEMORY_MB, _PAGE_CPU_SECONDS = 450, 60
_POLL_SECONDS = 0.05
_SCRIPT = Path(__file__).with_name("child.py")
# A child reads hostile input, so it gets no keys: only these variables are passed on.
_INHERITED = (
    # For Python and its libraries to start.
    *("PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "PYTHONUTF8"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "SYSTEMROOT", "WINDIR"),
    *("LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "TEMP", "TMP"),
    # To find tesseract and its languages.
    *("PATH", "TESSDATA_PREFIX"),
)
# Each thread of a native library reserves address space, which counts against the memory limit.
_ONE_THREAD = {"TOKIO_WORKER_THREADS": "1", "RAYON_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


class Output(NamedTuple):
    """What a child wrote. `timed_out` says that it was killed for taking too long."""

    written: bytes
    timed_out: bool


def call_in_child(work: Callable[[], T], cancelled: threading.Event) -> T:
    limits = {"RLIMIT_DATA": _PAGE_MEMORY_MB << 20, "RLIMIT_CPU": _PAGE_CPU_SECONDS}
    output = run_child(__name__, stdin=pickle.dumps(work), limits=limits, cancelled=cancelled)
    try:
        outcome: T | Exception = pickle.loads(output.written)
    except (EOFError, pickle.UnpicklingError):
        message = Message(
            "http.page-limits",
            "The page could not be read within {megabytes} MB of memory and {seconds} seconds.",
            "Fetch a more specific page.",
            megabytes=_PAGE_MEMORY_MB,
            seconds=_PAGE_CPU_SECONDS,
        )
        raise WebError(ErrorCode.FETCH_TOO_LARGE, message) from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def main() -> None:
    """The child's side of `call_in_child`."""
    if sys.platform != "win32":
        os.nice(5)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # a library's prints would spoil the pickle
            outcome = pickle.load(sys.stdin.buffer)()
    except MemoryError:
        raise
    except Exception as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


def run_child(
    module: str,
    *arguments: str,
    stdin: bytes,
    limits: Mapping[str, int],
    cancelled: threading.Event,
    deadline: float = math.inf,
    seconds_a_line: float = math.inf,
) -> Output:
    """Run the module's `main(*arguments)` in a child. Return what it wrote before it ended.

    It is killed when `cancelled` is set, at `deadline` by `time.monotonic()`, or when a line of
    its output takes too long. A CPU limit in `limits` ends it even if this process has died.
    """
    # With the plugin's folder on the path, `_documents` can be imported without `websearch`.
    paths = filter(None, [str(_SCRIPT.parents[1]), *map(str, sys.path)])
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    lines, last_line_at, finished = [], time.monotonic(), threading.Event()
    overdue = threading.Event()
    with subprocess.Popen(
        [sys.executable, "-P", str(_SCRIPT), module, json.dumps(limits), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**inherited, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(paths)},
        start_new_session=True,
    ) as process:

        def kill_when_due() -> None:
            while not finished.wait(_POLL_SECONDS) and not cancelled.is_set():
                if time.monotonic() > min(deadline, last_line_at + seconds_a_line):
                    overdue.set()
                    break
            if sys.platform == "win32":
                process.kill()
            else:  # the whole group, with any tesseract that the child started
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)

        watcher = threading.Thread(target=kill_when_due, daemon=True)
        watcher.start()
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            with contextlib.suppress(OSError), process.stdin:  # it may have ended already
                process.stdin.write(stdin)
            for line in process.stdout:
                last_line_at = time.monotonic()
                lines.append(line)
        finally:
            finished.set()
            watcher.join()  # before the process is reaped, and its id is free for another
    return Output(b"".join(lines), overdue.is_set())
