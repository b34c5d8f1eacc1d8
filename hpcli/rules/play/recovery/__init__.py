"""What heals: magic, rests, meals, drinks, speeches and slaps."""
