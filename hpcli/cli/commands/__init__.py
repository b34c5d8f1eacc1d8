"""A function for each command, whose docstring is its help. `cli/catalogue.py` lists them."""
