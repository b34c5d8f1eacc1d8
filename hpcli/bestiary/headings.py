"""Another name for `fields.Headings`."""

from .fields import Headings

__all__ = ["Headings"]
