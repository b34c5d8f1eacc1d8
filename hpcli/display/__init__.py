"""Sentences, tables and JSON. No other package uses rich, and it is loaded only to draw."""
