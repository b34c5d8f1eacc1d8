"""What would happen: the rules of `play`, tried over every fall of the dice."""
