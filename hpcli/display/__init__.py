"""Sentences, tables and JSON.

Here only `terminal.py` and `panes.py` import rich, and they are loaded only to draw. Elsewhere it
is used for the shell's styles, and for the progress bar of an import.
"""
