"""The reference table for a README, from the settings class itself."""

import json
from typing import Any

from websearch import Setting
from websearch._settings.fields import fields_of


def settings_table(settings_class: type) -> str:
    """A Markdown table of the settings, for a README."""
    rows = [_row(field.setting) for field in fields_of(settings_class).values()]
    return "\n".join(["| Setting | Default | Meaning |", "| --- | --- | --- |", *rows])


def _code(value: Any) -> str:
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`"


def _row(setting: Setting) -> str:
    default = "none" if setting.default is None else _code(setting.default)
    notes = [setting.description]
    if setting.choices:
        notes.append(f"One of {', '.join(map(_code, setting.choices))}.")
    if setting.minimum is not None and setting.maximum is not None:
        notes.append(f"{setting.minimum} to {setting.maximum}.")
    if setting.env:
        notes.append(f"Variable `{setting.env}`.")
    meaning = " ".join(filter(None, notes)).replace("|", "\\|")
    return f"| `{setting.name}` | {'required' if setting.required else default} | {meaning} |"
