"""The search for a win. Importing this file alone does not load Numba."""

from klondike.engine.rules import ANY, Supported

# The search treats twins as alike, which holds only if runs may be split and kings fill spaces.
SUPPORTED_RULES: Supported = {"draw": range(1, 8), "passes": ANY, "take_back": ANY}
