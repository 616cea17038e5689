"""The one exception, and the codes on which callers route."""

from collections.abc import Iterable
from enum import StrEnum

from websearch._messages import Message, with_remedy
from websearch._values import Attempt


class ErrorCode(StrEnum):
    """Each member equals its name with `WEB_` in front. A plugin may use other strings as codes."""

    # The request
    INVALID_REQUEST = "WEB_INVALID_REQUEST"
    INVALID_URL = "WEB_INVALID_URL"
    BLOCKED_URL = "WEB_BLOCKED_URL"
    # Settings
    INVALID_CONFIG = "WEB_INVALID_CONFIG"
    CONFIG_CONFLICT = "WEB_CONFIG_CONFLICT"
    CONFIG_SAVE_FAILED = "WEB_CONFIG_SAVE_FAILED"
    DISABLED = "WEB_DISABLED"
    # Selection
    PROVIDER_CONFIGURED_MISSING = "WEB_PROVIDER_CONFIGURED_MISSING"
    PROVIDER_CONFIGURED_UNAVAILABLE = "WEB_PROVIDER_CONFIGURED_UNAVAILABLE"
    PROVIDER_UNAVAILABLE = "WEB_PROVIDER_UNAVAILABLE"
    PROVIDER_AMBIGUOUS = "WEB_PROVIDER_AMBIGUOUS"
    DUPLICATE_PROVIDER = "WEB_DUPLICATE_PROVIDER"
    # The provider
    PROVIDER_CREDENTIAL_MISSING = "WEB_PROVIDER_CREDENTIAL_MISSING"
    PROVIDER_AUTH = "WEB_PROVIDER_AUTH"
    PROVIDER_RATE_LIMITED = "WEB_PROVIDER_RATE_LIMITED"
    PROVIDER_QUOTA = "WEB_PROVIDER_QUOTA"
    PROVIDER_ERROR = "WEB_PROVIDER_ERROR"
    BUDGET_EXCEEDED = "WEB_BUDGET_EXCEEDED"
    # The page
    REDIRECT_BLOCKED = "WEB_REDIRECT_BLOCKED"
    FETCH_TOO_LARGE = "WEB_FETCH_TOO_LARGE"
    UNSUPPORTED_CONTENT_TYPE = "WEB_UNSUPPORTED_CONTENT_TYPE"
    PAGE_CHANGED = "WEB_PAGE_CHANGED"
    # The call
    TIMEOUT = "WEB_TIMEOUT"
    ABORTED = "WEB_ABORTED"
    # A server
    UNAUTHORIZED = "WEB_UNAUTHORIZED"
    FORBIDDEN = "WEB_FORBIDDEN"
    SERVER_BUSY = "WEB_SERVER_BUSY"
    SERVER_ERROR = "WEB_SERVER_ERROR"


class WebError(Exception):
    """A failure. Its `message` is the `cause`, followed by the `remedy` if there is one.

    `retry_after` is the seconds that the provider asked to wait, and begins a cooldown after a rate
    limit. `needs_javascript` sends the page to `fetch.renderer`.
    """

    def __init__(
        self,
        code: str,
        message: str,
        *,
        remedy: str | None = None,
        provider: str | None = None,
        retry_after: float | None = None,
        attempts: Iterable[Attempt] = (),
        needs_javascript: bool = False,
    ) -> None:
        if remedy or not isinstance(message, Message):
            message = with_remedy(message, remedy or "")
        super().__init__(code, message)
        self.code = code
        self.message: Message = message
        self.cause, self.remedy = message.cause, message.remedy or None
        self.provider = provider
        self.retry_after = retry_after
        self.attempts = tuple(attempts)
        self.needs_javascript = needs_javascript

    def __str__(self) -> str:
        return self.message
