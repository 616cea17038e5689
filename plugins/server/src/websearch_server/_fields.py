"""Requests in another app's format, of which no field is dropped in silence."""

from collections.abc import Collection, Iterator, Mapping
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

_MAX_NAMED = 40
_MAX_NAME_CHARS = 60


class Fields(BaseModel):
    """The declared fields are applied. Any other that has a value is named by `warnings`."""

    model_config = ConfigDict(extra="allow")

    # Fields that are not applied, each with the value that asks for what we do anyway.
    usual: ClassVar[Mapping[str, object]] = {}
    # Fields that have no bearing on the results.
    harmless: ClassVar[Collection[str]] = ()

    def warnings(self, **unmet: object) -> list[str]:
        """`unmet` says of declared fields whether this request's value could not be applied."""
        names = [*(name for name, is_unmet in unmet.items() if is_unmet), *self._not_applied()]
        shown = [name[:_MAX_NAME_CHARS] for name in names[:_MAX_NAMED]]
        shown += ["and more"] if names[_MAX_NAMED:] else []
        return [f"These fields were not applied: {', '.join(shown)}."] if names else []

    def _not_applied(self) -> Iterator[str]:
        for name, value in (self.model_extra or {}).items():
            if name not in self.harmless and value not in (None, "", [], {}, self.usual.get(name)):
                yield name
        for name, field in type(self).model_fields.items():
            value = getattr(self, name)
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, Fields):
                    yield from (f"{field.alias or name}.{inner}" for inner in part._not_applied())
