"""Another name for `sheets.character_sheet`."""

from .sheets import character_sheet

__all__ = ["character_sheet"]
