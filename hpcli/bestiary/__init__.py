"""Importing monsters. A module for each format names a monster's fields, and the rest is shared."""
