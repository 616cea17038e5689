"""A Jupyter notebook as Markdown, since its JSON is mostly escapes and encoded pictures."""

import json
import re
from collections.abc import Iterator
from typing import Any

from websearch_github._markdown import escaped, fenced

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def notebook_markdown(data: bytes) -> str | None:
    """None if it is no notebook of version 4."""
    try:
        notebook = json.loads(data)
        language = notebook["metadata"].get("language_info", {}).get("name", "")
        language = re.sub(r"[^\w+#-]", "", language)
        return "\n\n".join(block for cell in notebook["cells"] for block in _cell(cell, language))
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return None


def _cell(cell: dict[str, Any], language: str) -> Iterator[str]:
    # Any text may also be a list of its lines.
    if (source := "".join(cell["source"])).strip():
        yield source if cell["cell_type"] == "markdown" else fenced(source, language)
    for output in cell.get("outputs", ()):
        forms = output.get("data", {})
        text = "".join(output.get("text") or forms.get("text/plain", ""))
        if text := text or "\n".join(output.get("traceback", ())):
            yield f"Output:\n\n{fenced(_COLOUR.sub('', text))}"
        if others := [form for form in forms if form != "text/plain"]:
            yield f"(Output as {escaped(', '.join(others))} is left out.)"
