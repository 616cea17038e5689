"""Choosing the reader for a file, and sending its HTML in parts that are quick to write out."""

import importlib.util
from collections.abc import Iterable

from ..output import MAX_CHARS, RefusalError, send

# Tags take room, but seldom three times as much as the text.
_MAX_HTML_CHARS = 4 * MAX_CHARS


def read_office(data: bytes, signature: str) -> None:
    if not importlib.util.find_spec("anydoc"):
        raise RefusalError("extra")
    _send_parts(_blocks(data, signature))


def _blocks(data: bytes, signature: str) -> Iterable[str]:
    """Each format's libraries are imported only for a file of that format."""
    import anydoc

    from .package import Package
    from .tree import Writer, read_tree

    package = Package(data) if signature == "zip" else None
    kind = "rtf" if signature == "rtf" else anydoc.format_from_bytes(data)
    match kind:
        case "docx" if package:
            from .docx import read_docx

            return read_docx(package)
        case "pptx" if package:
            from .pptx import read_pptx

            return read_pptx(package)
        case "ods" if package:
            from .ods import read_ods

            return read_ods(package)
        case "odt" | "odp" if package:
            from .opendocument import read_opendocument

            return read_opendocument(package, kind)
        case "epub" if package:
            from .epub import read_epub

            return read_epub(package)
        case "xlsx" if package and package.main_part().endswith(".bin"):
            from .cells import read_shown_cells

            return read_shown_cells(data)
        case "xlsx" if package:
            from .xlsx import read_xlsx

            return read_xlsx(package, data)
        case "xlsx":
            from .xls import read_xls

            return read_xls(data)
        case "doc":
            from .doc import read_doc

            return read_doc(data)
        case "ppt":
            from .ppt import read_ppt

            return read_ppt(data)
        case "rtf":
            from .rtf import read_rtf

            return read_rtf(data)
    return Writer(read_tree(data, kind)).write()


def _send_parts(blocks: Iterable[str]) -> None:
    from .marks import SLIDE
    from .tables import CONTINUED, PIECE_CHARS

    html, slide, total = "", 0, 0

    def flush() -> None:
        send(html=html, slide=slide, continues=html.startswith(CONTINUED))

    for block in blocks:
        if block.startswith((SLIDE, CONTINUED)) or len(html) > PIECE_CHARS:
            flush()
            html = ""
        if block.startswith(SLIDE):
            slide = int(block[1:])
        elif (total := total + len(block)) > _MAX_HTML_CHARS:
            html += block[: _MAX_HTML_CHARS - total]
            send(note="long")
            break
        else:
            html += block
    flush()
