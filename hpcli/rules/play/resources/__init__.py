"""What runs out and comes back: supplies and counters."""
