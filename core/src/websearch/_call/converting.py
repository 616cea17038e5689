"""Converting bytes that the caller holds, as if they had been downloaded."""

import httpx
from attrs import evolve

from websearch._call.cleaning import clean_page
from websearch._call.fetch import named_part
from websearch._call.supervision import supervised
from websearch._context.conversion import Converters
from websearch._context.failures import as_web_error, reworded
from websearch._context.snapshot import Snapshot
from websearch._urls import for_download
from websearch._values import FetchRequest, FetchResult

_NAME = "The converter"


async def converted(
    snapshot: Snapshot, data: bytes, content_type: str, request: FetchRequest, deadline: float
) -> FetchResult:
    response = httpx.Response(
        200,
        content=data,
        headers={"Content-Type": content_type},
        request=httpx.Request("GET", for_download(request.url)),
        extensions={"rendered": False},
    )
    work = Converters(snapshot.catalog, snapshot.context).convert(response, request, deadline)
    try:
        page = await supervised(work, _NAME, deadline)
    except Exception as error:
        failure = as_web_error(error, _NAME, snapshot.secrets())
    else:
        page = evolve(clean_page(page, request, "", ()), status_code=None)
        return await named_part(page, request.url)
    raise reworded(failure, failure.message, None)
