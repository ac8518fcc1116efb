"""How many deals a tournament has, and how much time and memory each entry."""

from klondike.support.validation import as_seconds

DEALS, SECONDS, MEGABYTES = 20_000, 60, 1000
LOAD_SECONDS = 30  # at the least
FEWEST_DEALS, THINKING_SECONDS = 100, 200


def deals_to_suit(seconds_per_game: float | None) -> int:
    """As many as fit into ``THINKING_SECONDS``, from ``FEWEST_DEALS`` to ``DEALS``."""
    if seconds_per_game is None:
        return DEALS
    return round(min(max(THINKING_SECONDS / as_seconds(seconds_per_game), FEWEST_DEALS), DEALS))
