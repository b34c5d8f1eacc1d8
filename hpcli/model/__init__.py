"""The data of the game: the records, how their fields are declared and read, and the dice."""
