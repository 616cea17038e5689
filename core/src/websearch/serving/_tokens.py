"""tokens.json, beside config.toml. docs/server.md gives its format."""

import contextlib
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from websearch import ErrorCode, WebError
from websearch._settings.files import locked, replace_file, user_folders

Entries = dict[str, dict[str, Any]]
_VERSION = 1
# Such a name is a bare key in config.toml, for its budget.
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def _digest(token: bytes) -> str:
    """A token has 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token).hexdigest()


class Tokens:
    """The named tokens in tokens.json, and a `nameless` one from the environment `variable`.

    Once the file has been seen, `required` stays true, so deleting it does not open the server.
    """

    def __init__(self, variable: str | None = None) -> None:
        self.path = user_folders(os.environ)[0] / "tokens.json"
        self.variable = variable
        self.nameless = os.environ.get(variable, "").strip() if variable else ""
        self.required = bool(self.nameless)
        self._data: bytes | None = None
        self._entries: Entries = {}
        self._names: dict[str, str] = {}

    def read(self) -> Entries:
        """Read the file again."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            data = None
        except OSError as error:
            self.required = True
            raise self._unusable(f"cannot be read: {error.strerror}", "Check its owner.") from None
        self.required |= data is not None
        if data != self._data:
            self._entries = {} if data is None else self._parse(data)
            self._names = {entry["sha256"]: name for name, entry in self._entries.items()}
            self._data = data
        return self._entries

    def name_of(self, token: bytes) -> str | None:
        """The token's name, as of the last `read`."""
        return self._names.get(_digest(token))

    def is_for_metrics(self, name: str) -> bool:
        """Whether this token may see the others' names, as of the last `read`."""
        return self._entries.get(name, {}).get("metrics") is True

    def add(self, name: str, *, metrics: bool = False) -> str:
        """Create and return a token. Only its hash is stored."""
        if not _NAME.fullmatch(name):
            message = "A name has up to 64 letters (a to z), digits, - or _, such as open-webui."
            raise WebError(ErrorCode.INVALID_REQUEST, message)
        token = f"ws_{secrets.token_urlsafe(32)}"
        with self._changing() as entries:
            if name in entries:
                remedy = f'To replace it, run "websearch tokens remove {name}".'
                raise WebError(ErrorCode.INVALID_REQUEST, f"{name} has a token.", remedy=remedy)
            created = f"{datetime.now(UTC):%Y-%m-%d}"
            entries[name] = {"sha256": _digest(token.encode()), "created": created}
            if metrics:
                entries[name]["metrics"] = True
        return token

    def remove(self, name: str) -> None:
        with self._changing() as entries:
            if entries.pop(name, None) is None:
                # The name is not repeated, as it may be the token itself.
                remedy = '"websearch tokens list" shows the names.'
                raise WebError(ErrorCode.INVALID_REQUEST, "No token has that name.", remedy=remedy)

    def _parse(self, data: bytes) -> Entries:
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            document = json.loads(data)
            if document["version"] != _VERSION:
                raise self._unusable(f"is not of version {_VERSION}", "Upgrade websearch.")
            entries: Entries = document["tokens"]
            if all(
                _NAME.fullmatch(name) and type(entry["sha256"]) is type(entry["created"]) is str
                for name, entry in entries.items()
            ):
                return entries
        raise self._unusable("is damaged", "Restore it, or delete it and add the tokens again.")

    def _unusable(self, problem: str, remedy: str) -> WebError:
        return WebError(ErrorCode.INVALID_CONFIG, f"{self.path} {problem}.", remedy=remedy)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Entries]:
        try:
            with locked(self.path.resolve()):  # replicas may link to one file on a shared volume
                entries = dict(self.read())
                yield entries
                text = json.dumps({"version": _VERSION, "tokens": entries}, indent=2)
                replace_file(self.path, f"{text}\n".encode(), private=True)
        except OSError as error:
            cause = f"{self.path} could not be saved: {error.strerror or error}."
            remedy = "Check the folder's permissions and free space, then try again."
            raise WebError(ErrorCode.CONFIG_SAVE_FAILED, cause, remedy=remedy) from None
