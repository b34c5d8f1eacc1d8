"""Reports: the story so far, the difference between two parties, and what the players may know."""
