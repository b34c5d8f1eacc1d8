"""Sentences, tables and JSON. The only place that knows rich, and only `terminal` imports it."""
