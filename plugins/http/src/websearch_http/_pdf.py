"""The text of a PDF.

PDFium runs in a process of its own for each file. It is not thread-safe, and a small file can
keep it busy for minutes, take gigabytes or crash it; a process can be limited and ended.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from websearch import FetchResult, WebError
from websearch_http._download import Download
from websearch_http._threads import in_thread

_MAX_SECONDS = 10
# The pages read so far have to reach the caller before its deadline.
_SHARE_OF_TIME_LEFT = 0.8
_POLL_SECONDS = 0.05
# PDFium ends lines with CR LF, and marks where it joined a hyphenated word.
_MARKS = str.maketrans("", "", "\r\x00\x02\ufffe")
_PROBLEMS = {
    "encrypted": "The PDF is encrypted and needs a password. Look for an open copy.",
    "damaged": "The PDF is damaged and cannot be read. Look for another copy.",
    "images": "The PDF has no text: its pages are scans, drawings or blank. It needs OCR, "
    "which http does not do.",
    "complex": "The PDF is damaged or too complex: no text could be read from it within the "
    "limits of time and memory. Look for another copy.",
}


async def read_pdf(download: Download, time_left: Callable[[], float]) -> FetchResult:
    abandoned = threading.Event()

    def work() -> FetchResult:
        seconds = min(time_left() * _SHARE_OF_TIME_LEFT, _MAX_SECONDS)
        deadline = time.monotonic() + seconds
        lines = _run_reader(download.body, deadline, abandoned)
        if len(lines) < 2 and seconds < _MAX_SECONDS and time.monotonic() >= deadline:
            message = "No time was left to read the PDF. Try again, or raise limits.timeout."
            raise WebError("WEB_TIMEOUT", message)
        return _result(download, lines)

    try:
        return await in_thread("pdf", work)
    finally:
        abandoned.set()


def _run_reader(pdf: bytes, deadline: float, abandoned: threading.Event) -> list[bytes]:
    """The whole lines that the reader wrote before it ended, or was ended."""
    with subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("_pdf_process.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
    ) as process:

        def end_when_due() -> None:
            while not abandoned.wait(_POLL_SECONDS) and time.monotonic() < deadline:
                pass
            process.kill()

        threading.Thread(target=end_when_due, daemon=True).start()
        output, complaints = process.communicate(pdf)
    if process.returncode == 1 and not output and complaints.strip():
        cause = complaints.decode(errors="replace").strip().splitlines()[-1][:200]
        message = f"The PDF reader did not start: {cause}. Reinstall websearch-http."
        raise WebError("WEB_PROVIDER_ERROR", message)
    return output.split(b"\n")[:-1]


def _result(download: Download, lines: list[bytes]) -> FetchResult:
    header, *pages = [json.loads(line) for line in lines] or [{"error": "complex"}]
    if "error" in header:
        raise _unreadable(header["error"])
    total, damaged = header["pages"], pages.count(None)
    texts = {
        number: text
        for number, page in enumerate(pages, start=1)
        if (text := (page or "").translate(_MARKS).strip())
    }
    cut_short = len(pages) < total
    if not texts:
        raise _unreadable("complex" if cut_short else "damaged" if damaged else "images")
    warnings = []
    if cut_short:
        warnings.append(
            f"Only the first {len(pages):,} of the PDF's {total:,} pages were read: "
            "it reached the limit of time, memory or text."
        )
    if damaged:
        warnings.append(f"Damaged pages are missing from the PDF's text: {damaged:,} of {total:,}.")
    if textless := len(pages) - len(texts) - damaged:
        warnings.append(f"Pages with no text, blank or scanned: {textless:,} of {total:,}.")
    marked = (f"[Page {number}]\n{text}" for number, text in texts.items())
    return FetchResult(
        url=download.url,
        status_code=download.status,
        title=header["title"] or None,
        content="\n\n".join(marked) if total > 1 else texts[1],
        format="text",
        truncated=cut_short,
        warnings=warnings,
    )


def _unreadable(problem: str) -> WebError:
    unsupported = problem in ("encrypted", "images")
    code = "WEB_UNSUPPORTED_CONTENT_TYPE" if unsupported else "WEB_PROVIDER_ERROR"
    return WebError(code, _PROBLEMS[problem])
