"""Importing monsters. A module for each format names a monster's fields, and the rest is shared.

`sources` picks the reader and labels the fields, `conversion` makes a sheet of them, and
`importing` writes its entry.
"""
