"""Importing monsters: a reader for each format gives stat blocks, which then become sheets."""
