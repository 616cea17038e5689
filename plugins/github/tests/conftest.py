import pytest
from site_stub import Site

from websearch.testing import Reply


@pytest.fixture
def site(server):
    site = Site(server, "github", Reply(status=404, json={"message": "Not Found"}))
    site.table["raw_url"] = f"{site.root}/raw"
    return site
