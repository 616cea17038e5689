"""`web_search` and `web_fetch`, as tools for a model."""

from websearch.tools._replies import ToolReply
from websearch.tools._tools import BlockingTools, Tools

__all__ = ["BlockingTools", "ToolReply", "Tools"]
