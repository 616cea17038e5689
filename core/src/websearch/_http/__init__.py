"""The HTTP client that providers receive."""
