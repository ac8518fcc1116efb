"""Intervals and tests for wins and losses, and the words for a difference. All are at 95%."""

from dataclasses import dataclass
from math import ceil, log10, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri  # scipy.stats would add a second to the first comparison

from klondike.languages.catalogue import Words, say

_Z = float(ndtri(0.975))


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Wilson's interval for a win rate."""
    centre, size = wins + _Z**2 / 2, games + _Z**2
    margin = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    low, high = (centre - margin) / size, (centre + margin) / size
    return low if wins else 0.0, high if wins < games else 1.0


class Scale(NamedTuple):
    """How a measure's figures are put in words. A share is in per cent, and its gaps in points."""

    name: str  # of the measure
    is_share: bool
    places: int = 1  # after the decimal point

    @property
    def factor(self) -> int:
        return 100 if self.is_share else 1

    def fine_enough(self, width: float) -> "Scale":
        """With the places for a rounded figure to stay inside an interval of this width."""
        needed = ceil(-log10(width / 2)) if width > 1e-9 and not self.is_share else 0
        return self._replace(places=max(self.places, needed))

    def figure(self, value: float) -> str:
        return Words().number(value, f"z,.{self.places}{'%' if self.is_share else 'f'}")

    def gap(self, value: float, places: int | None = None, sign: str = "+") -> str:
        """One that rounds to zero may lie on either side, so it gets no sign."""
        value, places = self.factor * value, places or self.places
        return Words().number(value, f"{sign if round(value, places) else '-'}z,.{places}f")

    def in_points(self, gap: str) -> str:
        return say("results.points", gap=gap) if self.is_share else gap

    def say(self, key: str, /, **values: object) -> str:
        """Wins have phrases of their own. The phrases for every other measure name it."""
        names = Words().text["measure_names"]
        measure = names.get(self.name or "unnamed", self.name)
        return say(f"{'wins' if self == WINS else 'measure'}.{key}", measure=measure, **values)


WINS = Scale("won", is_share=True)


@dataclass(frozen=True)
class Difference:
    """How much more often ``first`` wins than ``second`` on the same ``deals``.

    ``estimate`` lies in the 95% interval from ``low`` to ``high``; 0.01 is one point. ``p_value``
    is the chance of a gap this wide if the two were equally good. ``only_first`` counts the deals
    that the first won and the second did not, and ``only_second`` the reverse. For another measure,
    the figures are in its own units, and those two count the deals on which each side is higher.

    >>> results = klondike.compare([klondike.strategies.tips(), klondike.strategies.expert], 500)
    >>> results.difference("expert", "control").p_value < 0.05
    True
    """

    first: str
    second: str
    estimate: float
    low: float
    high: float
    p_value: float
    only_first: int
    only_second: int
    deals: int
    _scale: Scale = WINS

    def __repr__(self) -> str:
        digits = 4 if round(self.p_value, 3) == 0.05 else 2  # show which side of 0.05 it is on
        sign = "<" if self.p_value < 0.0001 else "="
        p = f"p {sign} {Words().number(max(self.p_value, 0.0001), f'.{digits}g')}"
        scale, places = self._scale, self._scale.places + 1
        nearest = scale.factor * min(abs(self.low), abs(self.high))
        while 1e-9 < nearest < 0.5 / 10**places:
            places += 1  # and which side of zero
        gap, low, high = (scale.gap(x, places) for x in (self.estimate, self.low, self.high))
        names = {"first": self.first, "second": self.second}
        return scale.say("difference", gap=scale.in_points(gap), low=low, high=high, p=p, **names)


def paired(first: str, second: str, won: NDArray[np.bool_], other: NDArray[np.bool_]) -> Difference:
    """Only deals that one wins and the other loses tell them apart.

    The interval is Tango's: every difference that the score test does not reject. At a difference
    of zero that test is McNemar's, so the interval leaves out zero just when p is below 0.05.
    """
    ahead, behind, deals = int(np.sum(won & ~other)), int(np.sum(other & ~won)), len(won)
    p_value = 2 * float(ndtr(-abs(ahead - behind) / sqrt(max(ahead + behind, 1))))
    low, high = -_upper_end(behind, ahead, deals), _upper_end(ahead, behind, deals)
    estimate = (ahead - behind) / deals
    return Difference(first, second, estimate, low, high, p_value, ahead, behind, deals)


def _upper_end(ahead: int, behind: int, deals: int) -> float:
    from scipy.optimize import brentq  # which is slow to load, and only a difference needs

    def excess(gap: float) -> float:
        """How far the lead that a true ``gap`` would give is beyond chance from the one seen."""
        b = (2 * deals - ahead + behind) * gap - ahead - behind
        root = sqrt(max(b**2 + 8 * deals * behind * gap * (1 - gap), 0))
        share_behind = (root - b) / (4 * deals)  # the likeliest, given that gap
        variance = deals * (2 * share_behind + gap * (1 - gap))
        return deals * gap - (ahead - behind) - _Z * sqrt(max(variance, 0))

    if ahead == deals:
        return 1.0
    return float(brentq(excess, (ahead - behind + 0.01) / deals, 1))
