"""Text files that are not prose: source code, JSON, API descriptions and feeds."""
