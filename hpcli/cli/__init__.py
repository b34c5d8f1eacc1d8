"""The command line: parse the command, load the party, apply a rule, save what changed, show it.

Each `commands_` module has a function for each of its commands, whose docstring is its help.
"""
