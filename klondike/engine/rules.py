"""The options that players choose before a game."""

import reprlib
from collections.abc import Hashable
from dataclasses import dataclass

from klondike.support.validation import whole_number

MAX_PASSES = 1_000_000


@dataclass(frozen=True)
class Rules:
    """How many cards a draw turns, how many trips through the stock are allowed (the first
    included; None is unlimited), and whether a foundation's top card may return to a column.
    """

    draw: int = 1
    passes: int | None = None
    take_back: bool = True

    def __post_init__(self) -> None:
        draw = whole_number(self.draw, "draw", 1, 3, "1 or 3")
        if draw == 2:
            raise ValueError("draw must be 1 or 3, not 2")
        object.__setattr__(self, "draw", draw)
        if self.passes is not None:
            accepted = f"a whole number from 1 to {MAX_PASSES:,}, or None for no limit"
            passes = whole_number(self.passes, "passes", 1, MAX_PASSES, accepted)
            object.__setattr__(self, "passes", passes)
        if not isinstance(self.take_back, Hashable) or self.take_back not in (True, False):
            raise TypeError(f"take_back must be True or False, not {reprlib.repr(self.take_back)}")
        object.__setattr__(self, "take_back", bool(self.take_back))

    def __str__(self) -> str:
        passes = {None: "unlimited passes", 1: "1 pass"}.get(self.passes, f"{self.passes} passes")
        return f"draw {self.draw}, {passes}{'' if self.take_back else ', no take-back'}"


def as_rules(rules: Rules | None) -> Rules:
    if rules is None:
        return Rules()
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, such as Rules(draw=3), not {reprlib.repr(rules)}")
    return rules
