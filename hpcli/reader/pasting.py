"""Telling a pasted stat block from a command. It is defined in `prose.py`."""

from .prose import BOXES, is_hp_with_boxes, is_stat_block, is_stat_block_alone, join_wrapped

__all__ = ["BOXES", "is_hp_with_boxes", "is_stat_block", "is_stat_block_alone", "join_wrapped"]
