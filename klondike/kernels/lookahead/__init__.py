"""Playing ahead on imagined deals."""

from klondike.engine.rules import ANY, Supported

# For lookahead, hints, chance and review alike. It stands here so that asking loads no Numba.
SUPPORTED_RULES: Supported = {"draw": range(1, 8), "passes": ANY, "take_back": ANY}
