"""The command line: parse the command, load the party, apply a rule, save what changed, show it."""
