"""The filter with which one request gives a question, its answers and all their comments.

Only the API can make one. It never expires, so it is kept, which spares the day's quota.
"""

import contextlib
import json
import zlib

from attrs import frozen

from websearch import Context, ErrorCode, WebError
from websearch_stackexchange._api import Wrapper, ask, turn
from websearch_stackexchange._replies import FIELDS
from websearch_stackexchange._settings import Settings


@frozen
class Filter:
    filter: str


@frozen
class Filters(Wrapper):
    items: list[Filter]


async def filter_for(context: Context[Settings], known: dict[str, str]) -> str:
    name = (
        f"stackexchange-filter-{zlib.crc32((context.settings.base_url + FIELDS).encode()):x}.json"
    )
    file = context.state_dir and context.state_dir / name
    if file and name not in known:
        # As JSON, so that a file that is half written is not taken for whole.
        with contextlib.suppress(OSError, ValueError):
            known[name] = json.loads(file.read_bytes())
    if name in known:
        return known[name]
    async with turn(context):
        if name not in known:  # another call may have made it while this one waited
            params = {"base": "default", "include": FIELDS, "unsafe": "false"}
            if not (made := (await ask("filters/create", params, Filters, context)).items):
                raise WebError(ErrorCode.PROVIDER_ERROR, "stackexchange made no filter.")
            known[name] = made[0].filter
    if file:
        with contextlib.suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.write_text(json.dumps(known[name]), encoding="ascii")
    return known[name]
