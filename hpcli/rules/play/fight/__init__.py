"""Taking turns: what a turn does, whose turn comes next, and the fight around them."""
