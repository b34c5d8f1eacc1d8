"""Another name for `sources.read_pasted`."""

from .sources import read_pasted

__all__ = ["read_pasted"]
