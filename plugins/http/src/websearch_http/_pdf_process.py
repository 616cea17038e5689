"""A program that reads a PDF on standard input and writes one line of JSON for each page.

The first line is {"title", "pages"} or {"error"}. It is run by path, and imports nothing of ours.
"""

import contextlib
import json
import sys

_MAX_MEMORY_BYTES = 400_000_000
# Ends a process whose parent died before it could do so.
_MAX_CPU_SECONDS = 60
_MAX_CHARS = 9_500_000


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        for name, limit in [
            (resource.RLIMIT_AS, _MAX_MEMORY_BYTES),
            (resource.RLIMIT_CPU, _MAX_CPU_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError, OSError):  # a lower limit is in force already
                resource.setrlimit(name, (limit, limit))


def _say(value: object) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    import pypdfium2  # type: ignore[import-untyped]

    data = sys.stdin.buffer.read()
    _limit_resources()
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        _say({"error": "encrypted" if error.err_code in locked else "damaged"})
        return
    title = ""
    with contextlib.suppress(UnicodeError):
        title = document.get_metadata_value("Title")
    _say({"title": title, "pages": len(document)})
    room = _MAX_CHARS
    for index in range(len(document)):
        try:
            with contextlib.closing(document[index]) as page:
                text = page.get_textpage().get_text_range()
        except pypdfium2.PdfiumError:
            _say(None)
            continue
        if (room := room - len(text)) < 0:
            return
        _say(text)


if __name__ == "__main__":
    main()
