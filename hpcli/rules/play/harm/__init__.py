"""Harm and its healing: blows, defences, conditions, dying and magic."""
