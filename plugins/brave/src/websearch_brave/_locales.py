"""Brave takes closed lists of languages and countries, and refuses the whole search otherwise."""

_LANGUAGES = (
    "ar eu bn bg ca zh-hans zh-hant hr cs da nl en en-gb et fi fr gl de gu he hi hu is it jp kn ko "
    "lv lt ms ml mr nb pl pt-br pt-pt pa ro ru sr sk sl es sv ta te th tr uk vi"
)
_COUNTRIES = (
    "ALL AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES "
    "SE CH TW TR GB US"
)
_LANGUAGE_CODES = {code: code for code in _LANGUAGES.split()} | {
    "ja": "jp",
    "no": "nb",
    "nn": "nb",
    "pt": "pt-pt",
    "zh": "zh-hans",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
    "zh-mo": "zh-hant",
}
_COUNTRY_CODES = {code: code for code in _COUNTRIES.split()} | {"UK": "GB"}


def language_code(tag: str) -> str | None:
    parts = tag.lower().replace("_", "-").split("-")
    return _LANGUAGE_CODES.get("-".join(parts[:2])) or _LANGUAGE_CODES.get(parts[0])


def country_code(code: str) -> str | None:
    """Also takes a locale, such as `de-AT`."""
    return _COUNTRY_CODES.get(code.upper().replace("_", "-").rpartition("-")[2])
