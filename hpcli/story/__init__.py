"""The story: what is recorded of play, its recap, and what the players may know."""
