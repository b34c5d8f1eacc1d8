"""Another name for `sources.Batch`."""

from .sources import Batch

__all__ = ["Batch"]
