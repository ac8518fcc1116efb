"""Intervals for hands that are not independent: many players on a deal, many deals for a player.

Each player counts equally, or the quick would outvote the slow. The variance is a jackknife's:
what leaving out one deal does to the estimate, plus what leaving out one player does. With few
deals that can be far too small, so deals at the extremes are imagined too, as in Agresti's
intervals. How many was chosen by simulation, and docs/internals/statistics.md gives the coverage.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit  # Student's distribution, and its inverse

from klondike.experiments.statistics.intervals import Difference, paired, wilson

_IMAGINED = 0.25  # of a deal at each extreme


class Wins(NamedTuple):
    """An item for each hand. Players are numbered from 0, and deals in any way."""

    deal: NDArray[Any]
    player: NDArray[Any]
    won: NDArray[np.bool_]

    @property
    def independent(self) -> bool:
        """One player, once on each deal, as a strategy is."""
        return bool(np.ptp(self.player) == 0 and np.diff(np.sort(self.deal, kind="stable")).all())

    def where(self, chosen: NDArray[Any]) -> "Wins":
        return Wins(self.deal[chosen], self.player[chosen], self.won[chosen])


def rate(wins: Wins) -> tuple[float, float, float]:
    """The win rate of the average player, and its interval."""
    if wins.independent:
        return float(wins.won.mean()), *wilson(int(wins.won.sum()), len(wins.won))
    estimate, error, freedom = _jackknife(lambda w: _mean(w, w.won), [_in_order(wins)], lowest=0)
    margin = error * float(stdtrit(freedom, 0.975))
    return estimate, max(estimate - margin, 0), min(estimate + margin, 1)


def difference(first: str, second: str, ours: Wins, theirs: Wins) -> Difference:
    """How much more often one side wins than the other, on the deals that both have played."""
    if not np.array_equal(ours.deal, theirs.deal):
        ours, theirs = map(_in_order, _shared(ours, theirs))
    if not len(ours.deal):
        raise ValueError(f"{first!r} and {second!r} have no deal in common")
    if ours.independent and theirs.independent:
        return paired(first, second, ours.won, theirs.won)
    sign = -1 if (len(ours.deal), first) < (len(theirs.deal), second) else 1
    sides = [_in_order(ours), _in_order(theirs)][::sign]  # the larger side gives the weights
    gap, error, freedom = _jackknife(_mean_gap, sides, lowest=-1)
    margin = error * float(stdtrit(freedom, 0.975))
    low, high = max(sign * gap - margin, -1), min(sign * gap + margin, 1)
    p_value = 2 * float(stdtr(freedom, -abs(gap) / error))
    gaps = sign * _gaps(*sides)
    counts = int(np.sum(gaps == 1)), int(np.sum(gaps == -1)), len(np.unique(ours.deal))
    return Difference(first, second, sign * gap, low, high, p_value, *counts)


def _in_order(wins: Wins) -> Wins:
    """Sorted by deal, with the deals numbered from 0."""
    numbered = wins._replace(deal=np.unique(wins.deal, return_inverse=True)[1])
    return numbered.where(np.argsort(wins.deal, kind="stable"))


def _shared(ours: Wins, theirs: Wins) -> list[Wins]:
    return [a.where(np.isin(a.deal, b.deal)) for a, b in ((ours, theirs), (theirs, ours))]


def _gaps(ours: Wins, theirs: Wins) -> NDArray[np.float64]:
    """Each of our hands, less their share of wins on its deal."""
    shares = np.bincount(theirs.deal, theirs.won) / np.bincount(theirs.deal).clip(1)
    return np.asarray(ours.won - shares[ours.deal])


def _mean_gap(ours: Wins, theirs: Wins) -> float:
    ours, theirs = _shared(ours, theirs)
    return _mean(ours, _gaps(ours, theirs)) if len(ours.deal) else np.nan


def _weights(wins: Wins) -> NDArray[np.float64]:
    weights = 1 / np.bincount(wins.player)[wins.player]
    return np.asarray(weights / weights.sum())


def _mean(wins: Wins, values: NDArray[Any]) -> float:
    return float(_weights(wins) @ values)


def _jackknife(
    statistic: Callable[..., float], sides: list[Wins], lowest: int
) -> tuple[float, float, float]:
    """A statistic that runs from ``lowest`` to 1, its standard error and its degrees of freedom."""

    def spread(samples: list[list[Wins]]) -> float:
        values = [statistic(*rest) for rest in samples if all(len(side.deal) for side in rest)]
        return float(np.nanvar(values)) * (len(values) - 1) if len(values) > 1 else 0

    def without(player: int, side: Wins) -> list[Wins]:
        return [side.where(side.player != player) if s is side else s for s in sides]

    estimate = statistic(*sides)
    deals = 1 / float(np.sum(np.bincount(sides[0].deal, _weights(sides[0])) ** 2))  # in effect
    imagined = ((estimate - lowest) ** 2 + (1 - estimate) ** 2) * _IMAGINED / deals**2
    by_deal = spread([[s.where(s.deal != d) for s in sides] for d in np.unique(sides[0].deal)])
    parts = [(by_deal + imagined, deals + 3)]  # which are worth some degrees of freedom
    for side in sides:
        players = np.unique(side.player)
        parts.append((spread([without(p, side) for p in players]), len(players) - 1))
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / max(n, 1) for part, n in parts)  # Satterthwaite's
    return estimate, sqrt(variance), freedom
