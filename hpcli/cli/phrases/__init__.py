"""Reading the arguments of a spelled-out command: where its names end, and what follows them.

Arguments that fit the party in more than one way are refused, with each reading.
"""
