"""One TOML document, in a file or in memory, edited without losing comments."""

import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

from websearch._errors import WebError
from websearch._settings.files import replace_file
from websearch._settings.schema import FORMAT_VERSION
from websearch._settings.tables import squashed

_MAX_BYTES = 256_000
Edits = Mapping[tuple[str, ...], Any]


class Document:
    def __init__(self, path: Path | None, origin: str, data: bytes = b"") -> None:
        self.path = path
        self.origin = str(path) if path else origin
        self._data = data

    def read(self) -> bytes:
        if self.path is None:
            return self._data
        try:
            with self.path.open("rb") as file:
                return file.read(_MAX_BYTES + 1)
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise self._damaged(
                f"cannot be read ({error.strerror}). Check its permissions"
            ) from None

    def write(self, data: bytes, *, private: bool) -> None:
        if self.path is None:
            self._data = data
        else:
            replace_file(self.path, data, private=private)

    def parse(self, data: bytes) -> dict[str, Any]:
        if len(data) > _MAX_BYTES:
            raise self._damaged(f"is larger than the limit of {_MAX_BYTES // 1000} kB. Shorten it")
        try:
            return tomllib.loads(data.decode("utf-8-sig"))
        except UnicodeDecodeError:
            problem = "is not UTF-8 text. Save it as UTF-8"
        except (ValueError, RecursionError) as error:
            problem = f'is not valid TOML: {error}. Correct that line; text needs "straight quotes"'
        raise self._damaged(problem)

    def edited(self, data: bytes, edits: Edits) -> bytes:
        """`data` with each path set to its value, or removed for None."""
        import tomlkit

        parsed = self.parse(data)
        text = data.decode("utf-8-sig")
        if "version" not in map(squashed, parsed):
            text = f"version = {FORMAT_VERSION}\n" + ("\n" + text if text else "")
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        for path, value in edits.items():
            _edit(document, path, value)
        return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()

    def _damaged(self, problem: str) -> WebError:
        return WebError("WEB_INVALID_CONFIG", f"{self.origin} {problem}.")


def _edit(table: MutableMapping[str, Any], path: Sequence[str], value: Any) -> None:
    name, *rest = path
    key = name if name in table else next((k for k in table if squashed(k) == squashed(name)), name)
    if not rest:
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    elif isinstance(table.get(key), MutableMapping):
        _edit(table[key], rest, value)
    elif value is not None:
        for inner in reversed(rest):
            value = {inner: value}
        table[key] = value


def as_toml(settings: Mapping[str, Any]) -> bytes:
    """A mapping from a program, so that it is read and saved just as a file is."""
    if not settings:
        return b""
    import tomlkit

    try:
        return tomlkit.dumps(_without_none(settings)).encode()
    except (TypeError, ValueError):
        message = "config= may hold only text, numbers, booleans, lists and mappings."
        raise WebError("WEB_INVALID_CONFIG", message) from None


def _without_none(table: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _without_none(value) if isinstance(value, Mapping) else value
        for key, value in table.items()
        if value is not None
    }
