"""The local file that an argument of `websearch fetch` names."""

import re
from pathlib import Path
from typing import NamedTuple

from websearch import ErrorCode, WebError

# The most that any setting lets a converter take. It also ends the reading of an endless device.
_MAX_BYTES = 100_000_000
_PATH = re.compile(r"\.{0,2}[/\\]|[A-Za-z]:\\")


class LocalFile(NamedTuple):
    data: bytes
    url: str


def local_file(argument: str) -> LocalFile | None:
    """None for any URL but `file:`, and for a word that is no file and does not look like one."""
    if re.match(r"(?i)\s*(?!file:)[a-z]+://", argument):
        return None
    try:
        name, mark, fragment = _parts(argument)
        if not (name and Path(name).exists()) and not _PATH.match(name):
            return None
        with Path(name).open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        cause = f"{argument} cannot be read: {error.strerror}."
        raise WebError(ErrorCode.INVALID_REQUEST, cause) from None
    if len(data) > _MAX_BYTES:
        cause = f"{name} is larger than the limit of {_MAX_BYTES // 1_000_000} MB."
        raise WebError(ErrorCode.FETCH_TOO_LARGE, cause)
    return LocalFile(data, Path(name).resolve().as_uri() + mark + fragment)


def _parts(argument: str) -> tuple[str, str, str]:
    """The file's name, `#` and the fragment. A name may have a `#` of its own."""
    if argument.startswith("file:/"):
        from urllib.request import url2pathname

        address, mark, fragment = argument.partition("#")
        return url2pathname(re.sub(r"^file:(//(localhost)?(?=/))?", "", address)), mark, fragment
    if "#" not in argument or Path(argument).exists():
        return argument, "", ""
    return argument.rpartition("#")
