"""What hurts: blows, defences, conditions and dying."""
