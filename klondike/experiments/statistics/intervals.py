"""Intervals and tests for wins and losses. Every interval is at 95%."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri  # scipy.stats would add a second to the first comparison

_Z = float(ndtri(0.975))


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Wilson's interval for a win rate."""
    centre, size = wins + _Z**2 / 2, games + _Z**2
    margin = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    low, high = (centre - margin) / size, (centre + margin) / size
    return low if wins else 0.0, high if wins < games else 1.0


@dataclass(frozen=True)
class Difference:
    """How much more often ``first`` wins than ``second`` on the same deals; 0.01 is one point."""

    first: str
    second: str
    estimate: float
    low: float
    high: float
    p_value: float  # the chance of a gap this wide if the two were equally good
    only_first: int  # deals won by the first and not by the second
    only_second: int
    deals: int

    def __repr__(self) -> str:
        digits = 4 if round(self.p_value, 3) == 0.05 else 2  # show which side of 0.05 it is on
        p = "p < 0.0001" if self.p_value < 0.0001 else f"p = {self.p_value:.{digits}g}"
        return (
            f"{self.first} minus {self.second}: {100 * self.estimate:+.2f} points "
            f"(95% interval {100 * self.low:+.2f} to {100 * self.high:+.2f}, {p})"
        )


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
