"""The lookahead strategy, and the hints that follow its plans."""
