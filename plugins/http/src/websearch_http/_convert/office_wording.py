"""What is said about an Office file or book whose text may mislead or be incomplete."""

from websearch import Message
from websearch_http._documents.output import MAX_CHARS


def warnings_for(notes: dict[str, str]) -> list[str]:
    cases = {
        "long": (
            "office.long",
            "Only the start of the document was kept: the limit is {limit} characters.",
        ),
        "time": (
            "office.time",
            "Only the start of the document was read: the time limit was reached. Raise "
            "limits.timeout for more.",
        ),
        "failed": (
            "office.failed",
            "Only the start of the document was read: the rest is damaged, or too complex to "
            "read within the limit of memory.",
        ),
        "damaged": (
            "office.damaged",
            "The document is damaged at {detail}, so text may be missing.",
        ),
        "damaged end": (
            "office.damaged-end",
            "The document is damaged at its end, so text may be missing.",
        ),
        "no pages": (
            "office.no-pages",
            "Only PDFs and slides have pages to ask for, so this is the whole document.",
        ),
        "hidden": (
            "office.hidden",
            "The workbook has hidden sheets, rows or columns, which are included.",
        ),
        "merged": (
            "office.merged",
            "A number in a merged cell is repeated in each row and column that it spans.",
        ),
        "formulas": (
            "office.formulas",
            'Some formulas were saved without a value. Their cells say "no saved value".',
        ),
        "zeros": (
            "office.zeros",
            "Every formula of a sheet was saved with the value 0, so they may never have been "
            "calculated.",
        ),
        "empty formulas": (
            "office.empty-formulas",
            "Some formulas were saved with an empty value, so they may never have been "
            "calculated. Their cells are blank.",
        ),
        "shown cells": (
            "office.shown-cells",
            "Any hidden cells, notes and links of this workbook are left out, and a negative "
            "number that is shown only in red lacks its sign.",
        ),
        "ppt": (
            "office.ppt",
            "In a PPT file, a slide's boxes come in the order in which they were stacked, and a"
            " table may come as a list of its cells.",
        ),
        "changes": (
            "office.changes",
            "The document has tracked changes, which are shown as accepted.",
        ),
        "unmarked": (
            "office.unmarked",
            "Hidden text, or text that a tracked change deletes, may be included without a mark.",
        ),
        "symbols": (
            "office.symbols",
            "Some symbols are in a font that is not known. Each is written as \ufffd.",
        ),
        "symbol font": (
            "office.symbol-font",
            "Any text in the Symbol font or Wingdings is misread in this format: µg may read as"
            ' "mg".',
        ),
        "raised": (
            "office.raised",
            "Some superscripts or subscripts could not be marked: 10^4 may read as 104.",
        ),
        "comments": ("office.comments", "Any comments in the document are left out."),
        "margins": ("office.margins", "Any page headers and footers are left out."),
    }
    return [
        Message(*said, detail=notes[note], limit=f"{MAX_CHARS:,}")
        for note, said in cases.items()
        if note in notes
    ]
