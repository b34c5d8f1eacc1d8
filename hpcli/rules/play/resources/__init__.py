"""What runs out and comes back: supplies, counters and time."""
