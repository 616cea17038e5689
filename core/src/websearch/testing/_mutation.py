"""Damaging a good reply, for the check that nothing but a result or a `WebError` comes out."""

from typing import Any

from attrs import evolve
from hypothesis import strategies as st

from websearch.testing._server import Reply

_JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=5), inner, max_size=2)
    ),
    max_leaves=3,
)


def mutations(reply: Reply) -> st.SearchStrategy[Reply]:
    if reply.json is not None:
        damaged = _mutated_json(reply.json).map(lambda data: evolve(reply, json=data))
    else:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        assert isinstance(body, bytes), "a good reply has json, text or bytes"
        place = st.integers(0, len(body))
        damaged = st.builds(
            lambda start, end, junk: evolve(reply, body=body[:start] + junk + body[end:]),
            place,
            place,
            st.binary(max_size=20),
        )
    statuses = st.sampled_from([200] * 4 + [400, 402, 404, 422, 429, 500])
    return st.builds(lambda each, status: evolve(each, status=status), damaged, statuses)


def _mutated_json(data: Any) -> st.SearchStrategy[Any]:
    """One value somewhere inside is replaced or removed."""
    if isinstance(data, dict) and data:
        return (
            st.sampled_from(list(data)).flatmap(
                lambda key: (
                    _mutated_json(data[key]).map(lambda value: {**data, key: value})
                    | st.just({k: v for k, v in data.items() if k != key})
                )
            )
            | _JUNK
        )
    if isinstance(data, list) and data:
        return _mutated_json(data[0]).map(lambda first: [first, *data[1:]]) | _JUNK
    return _JUNK
