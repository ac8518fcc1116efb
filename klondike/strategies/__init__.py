"""Ready-made strategies. Each is a function of ``(view, rng)``: a move, or None to give up."""

from klondike.strategies.sampling import lookahead
from klondike.strategies.simple import expert, random, tips

__all__ = ["expert", "lookahead", "random", "tips"]
