"""The chance of a win from what the player knows, and the review of a played game."""
