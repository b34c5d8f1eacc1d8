"""What is told: the story, the difference between two parties, and what the players may know."""
