"""Importing monsters: a reader for each outside format gives stat blocks, and one step makes them sheets."""
