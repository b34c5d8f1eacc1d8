"""TOML text: parsing it, and changing a part of it with every other byte left alone."""
