"""Reading declared fields from plain data, and turning them back into it. No game rule is here."""
