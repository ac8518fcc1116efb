"""Intervals and tests for wins and losses. Every interval is at 95%."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest, norm


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Wilson's interval for a win rate."""
    interval = binomtest(wins, games).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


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
        p = "p < 0.0001" if self.p_value < 0.0001 else f"p = {self.p_value:.2g}"
        return (
            f"{self.first} minus {self.second}: {100 * self.estimate:+.2f} points "
            f"(95% interval {100 * self.low:+.2f} to {100 * self.high:+.2f}, {p})"
        )


def paired(first: str, second: str, won: NDArray[np.bool_], other: NDArray[np.bool_]) -> Difference:
    """Only deals that one wins and the other loses tell them apart.

    The test is McNemar's exact test. The interval is Agresti and Min's: half a deal is added to
    each cell of the two-by-two table, which keeps it honest when such deals are few.
    """
    ahead, behind, deals = int(np.sum(won & ~other)), int(np.sum(other & ~won)), len(won)
    p_value = float(binomtest(ahead, ahead + behind).pvalue) if ahead + behind else 1.0
    n = deals + 2
    centre = (ahead - behind) / n
    margin = float(norm.ppf(0.975)) * sqrt(((ahead + behind + 1) / n - centre**2) / n)
    low, high = max(centre - margin, -1.0), min(centre + margin, 1.0)
    estimate = (ahead - behind) / deals
    return Difference(first, second, estimate, low, high, p_value, ahead, behind, deals)
