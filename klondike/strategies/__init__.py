"""Ready-made strategies. Each is a function of ``(view, rng)``: a move, or None to give up."""

from klondike.strategies.builtin import expert, random, tips
from klondike.strategies.planning.lookahead import lookahead

__all__ = ["expert", "lookahead", "random", "tips"]
