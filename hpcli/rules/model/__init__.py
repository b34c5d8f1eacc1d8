"""The data of the game: the party, its house rules, and the states that follow from them."""
