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
        "drawings": (
            "office.drawings",
            "Any charts, text boxes, page headers and footers of this workbook are left out.",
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
        "symbols": (
            "office.symbols",
            "Some symbols are in a font that is not known. Each is written as \ufffd.",
        ),
        "looks": (
            "office.looks",
            "The formatting of some text could not be read. There, 10^4 may read as 104 and µg as"
            ' "mg", and hidden text, deleted text and check marks are not marked.',
        ),
        "body only": (
            "office.body-only",
            "Any comments, text boxes, page headers and footers are left out.",
        ),
        "fields": (
            "office.fields",
            "The document has checkboxes, drop-down lists or symbols that are stored as fields. "
            "Their values are left out.",
        ),
    }
    return [
        Message(*said, detail=notes[note], limit=f"{MAX_CHARS:,}")
        for note, said in cases.items()
        if note in notes
    ]
