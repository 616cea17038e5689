"""The clients, and the state that they keep."""
