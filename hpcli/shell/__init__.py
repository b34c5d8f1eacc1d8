"""`hp shell`: the same lines without `hp`, under a table that stays in place."""
