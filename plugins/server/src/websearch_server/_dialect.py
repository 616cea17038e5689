"""What a dialect is: some routes, the shape of what each is sent, and a form for errors."""

import codecs
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import parse_qsl

from attrs import frozen
from pydantic import BaseModel, Field, ValidationError

from websearch import ErrorCode, WebError
from websearch_server._service import Service

MAX_BATCH = 20
Urls = Annotated[list[str], Field(min_length=1, max_length=MAX_BATCH)]


@frozen
class Endpoint:
    """`answer` is given the request as a `model`, and returns JSON data.

    The request is a JSON body, or with `form` a query string and a form.
    """

    paths: Sequence[str]
    model: type[BaseModel]
    answer: Callable[[Any, Service], Awaitable[object]]
    form: bool = False

    def read(self, query: bytes, body: bytes) -> BaseModel:
        try:
            if self.form:
                fields = parse_qsl((query + b"&" + body).decode(), errors="strict")
                return self.model.model_validate(dict(fields))
            return self.model.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
        except UnicodeDecodeError:
            raise WebError(ErrorCode.INVALID_REQUEST, "The parameters must be in UTF-8.") from None
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]
        field = str(problem["loc"][0])[:60] if problem["loc"] else "The body"
        reason = problem["msg"].removeprefix("Value error, ")
        raise WebError(ErrorCode.INVALID_REQUEST, f"{field}: {reason}.")


@frozen
class Dialect:
    """`error` gives the body of a failure. `statuses` replaces those that its clients misread.

    `key` finds a token in a request's body. `not_offered` has routes of the vendor's that are
    refused with 400, since its clients do not show the message of a 404.
    """

    endpoints: Sequence[Endpoint]
    error: Callable[[WebError], object]
    statuses: Mapping[int, int] = {}
    key: Callable[[bytes], str | None] | None = None
    not_offered: tuple[str, ...] = ()


def rank_score(rank: int) -> float:
    """For hosts that sort by a score: 1.0 for the first result, and falling."""
    return round(1 - rank / 100, 2)
