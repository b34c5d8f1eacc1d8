"""The party file and the encounter files, and the TOML that they are written in."""
