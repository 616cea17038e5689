"""The usual meaning of a vendor's error status, and the words for it."""

from websearch._context.keys import Access
from websearch._errors import ErrorCode
from websearch._messages import Message

TRY_ANOTHER_READER = Message("remedy.other-reader", "Check the URL, or try another fetch provider.")
_CODES = {
    401: ErrorCode.PROVIDER_AUTH,
    402: ErrorCode.PROVIDER_QUOTA,
    403: ErrorCode.PROVIDER_AUTH,
    429: ErrorCode.PROVIDER_RATE_LIMITED,
}
_CASES: dict[str, str] = {
    ErrorCode.PROVIDER_QUOTA: "quota",
    ErrorCode.PROVIDER_RATE_LIMITED: "rate",
    ErrorCode.INVALID_REQUEST: "request",
    ErrorCode.INVALID_URL: "url",
}
_WORDING = {
    "key": ("refused the key in {name}", 'Run "websearch keys set {id}" with a valid key.'),
    "no-key": ("refused access", 'Run "websearch keys set {id}" with a valid key.'),
    "keyless": ("refused access", 'Run "websearch keys set {id}", and set {name} to keyed.'),
    "access": ("refused access", "Check its settings."),
    "quota": ("has no quota left", "Add credit or wait for the quota to reset."),
    "rate": ("is limiting requests", "Wait, then try again."),
    "request": ("refused the request", "Change the request."),
    "url": ("declined the URL", TRY_ANOTHER_READER),
    "redirect": ("redirected the request", "Set providers.{id}.base_url to the final address."),
    "settings": ("refused the request", "Check the request and the settings of {id}."),
    "fault": ("failed", "Try again later."),
}


def code_of(status: int) -> str:
    return _CODES.get(status, ErrorCode.PROVIDER_ERROR)


def wording(code: str, status: int, access: Access) -> tuple[Message, Message]:
    """The cause and the remedy."""
    if code == ErrorCode.PROVIDER_AUTH:
        lacks = "keyless" if access.tier == "keyless" else "no-key" if access.variable else "access"
        case = "key" if access.key else lacks
    else:
        by_status = {3: "redirect", 4: "fault" if status == 408 else "settings"}
        case = _CASES.get(code) or by_status.get(status // 100, "fault")
    (verb, remedy), id_ = _WORDING[case], access.provider
    keyless = access.keyless_remedy() if case in ("quota", "rate") else None
    said = f"{{id}} {verb} (HTTP {{status}})."
    cause = Message(f"refusal.{case}", said, id=id_, status=status, name=access.key_name)
    return cause, keyless or Message(f"remedy.{case}", remedy, id=id_, name=access.tier_setting)
