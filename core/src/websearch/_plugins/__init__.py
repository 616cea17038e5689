"""Finding plugins, and what the core and a plugin give each other."""
