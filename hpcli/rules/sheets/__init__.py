"""Sheets as data: reading, repairing, editing and asking about them."""
