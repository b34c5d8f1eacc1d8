"""Advice on what would happen, found by playing the real rules for every roll of the dice."""
