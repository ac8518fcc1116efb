"""What is kept of each game: an array of whole numbers by strategy, then by field, then by deal."""

FIELDS = ("foundation", "moves", "capped", "given_up")
FOUNDATION, MOVES, CAPPED, GIVEN_UP = range(len(FIELDS))  # cards there; a count; 0 or 1; 0 or 1

WON = 52  # cards on the foundations
UNRECORDED = -1  # GIVEN_UP, from a file that does not say
