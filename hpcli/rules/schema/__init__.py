"""How declared fields are read from plain data and turned back into it. It knows no rule."""
