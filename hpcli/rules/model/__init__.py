"""What there is: the party, its house rules, and the states that follow from them."""
