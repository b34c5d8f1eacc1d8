"""What the reader is told about the world. It is defined in `fit.py`."""

from .fit import Context, OptionShape

__all__ = ["Context", "OptionShape"]
