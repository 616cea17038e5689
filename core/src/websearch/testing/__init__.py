"""Help for testing a provider. Install with the extra `testing`."""

import pytest

pytest.register_assert_rewrite("websearch.testing._conformance")

from websearch.testing._conformance import FetchConformance, SearchConformance  # noqa: E402
from websearch.testing._reference import settings_table  # noqa: E402
from websearch.testing._server import Reply, Request, StubServer  # noqa: E402

__all__ = [
    "FetchConformance",
    "Reply",
    "Request",
    "SearchConformance",
    "StubServer",
    "settings_table",
]
