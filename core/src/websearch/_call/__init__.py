"""The way of a call: check, select, attempt, clean."""
