"""The players' page, and its server. All that comes in here is already fit for the players."""
