"""The party's recoveries: rests, meals, drinks, speeches and slaps."""
