"""config.toml and credentials.toml: reading, checking and saving."""
