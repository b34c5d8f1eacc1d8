"""Amounts such as `2d6+3`: reading them, rolling them, and their exact odds."""
