"""Which creatures a typed name means."""
