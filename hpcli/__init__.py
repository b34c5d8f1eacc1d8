"""Harm and recovery for tabletop role-playing games. The public library is `hpcli.rules`."""

__version__ = "2.0.0"
