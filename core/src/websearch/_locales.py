"""Language and country codes, in one spelling. Both serve as converters for `setting`."""

import re

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}")


def language_tag(text: str | None) -> str | None:
    """Normalise `PT_br` to `pt-BR`, or raise ValueError."""
    if text is None:
        return None
    tag = text.strip().lower().replace("_", "-")
    if not _LANGUAGE.fullmatch(tag):
        raise ValueError("must be a code such as de or pt-BR")
    primary, *rest = tag.split("-")
    return "-".join([primary, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def country_code(text: str | None) -> str | None:
    """Normalise `uk` to `GB`, or raise ValueError."""
    if text is None:
        return None
    code = text.strip().upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise ValueError("must be a two-letter code such as DE")
    return "GB" if code == "UK" else code
