"""The `websearch` program."""
