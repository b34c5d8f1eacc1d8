"""What happens: the rules of the game, each played on a `Scene`."""
