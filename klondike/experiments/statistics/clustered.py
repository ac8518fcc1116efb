"""Intervals for any measure, and for games that are not independent, such as those of a class.

Each player counts equally, or the quick would outvote the slow. The variance is a jackknife's:
what leaving out one deal does to the estimate, plus what leaving out one player does. With few
deals that can be far too small, so deals at the extremes are imagined too, as in Agresti's
intervals. How many was chosen by simulation, and docs/internals/statistics.md gives the coverage.
"""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit  # Student's distribution, and its inverse

from klondike.experiments.statistics.intervals import Difference, paired, wilson

_IMAGINED = 0.25  # of a deal at each extreme
_IMAGINED_FOR_A_MEAN = 1  # which, unlike a gap, may be as lopsided as Vegas money


class Sample(NamedTuple):
    """An item for each game. Players are numbered from 0, and deals in any way."""

    deal: NDArray[Any]
    player: NDArray[Any]
    value: NDArray[Any]  # numbers, or booleans such as whether the game was won
    extremes: tuple[float, float] = (0, 1)  # of what a game's value could have been
    weight: float = 1  # in a contrast
    bounds: tuple[float, float] = (-inf, inf)  # that no value can pass, as no share can 0 and 1

    @property
    def is_share(self) -> bool:
        return bool(self.value.dtype == bool)

    @property
    def independent(self) -> bool:
        """One player, once on each deal, as a strategy is."""
        return bool(np.ptp(self.player) == 0 and np.diff(np.sort(self.deal, kind="stable")).all())

    def where(self, chosen: NDArray[Any]) -> "Sample":
        deal, player, value = self.deal[chosen], self.player[chosen], self.value[chosen]
        return self._replace(deal=deal, player=player, value=value)


def mean(sample: Sample) -> tuple[float, float, float]:
    """The mean of the average player, and its interval."""
    if sample.is_share and sample.independent:
        return float(sample.value.mean()), *wilson(int(sample.value.sum()), len(sample.value))
    imagined = _IMAGINED if sample.is_share else _IMAGINED_FOR_A_MEAN
    return _student(_in_order([sample]), imagined)[:3]


def contrast(first: str, second: str, sides: Sequence[Sample]) -> Difference:
    """The weighted sum of the sides, on the deals that all have played, as "first minus second"."""
    if not all(np.array_equal(side.deal, sides[0].deal) for side in sides):
        sides = _in_order(_shared(sides))
    if not len(sides[0].deal):
        raise ValueError(f"{first!r} and {second!r} have no deal in common")
    by_weight = {side.weight: side.value for side in sides if side.is_share and side.independent}
    if len(sides) == 2 and set(by_weight) == {1, -1}:
        return paired(first, second, by_weight[1], by_weight[-1])
    sides = sorted(_in_order(sides), key=lambda side: -len(side.deal))  # the largest gives weights
    figures = _student(sides, _IMAGINED if len(sides) > 1 else _IMAGINED_FOR_A_MEAN)
    sums, deals = _sums(sides).round(12), int(sides[0].deal[-1]) + 1
    return Difference(first, second, *figures, int(np.sum(sums > 0)), int(np.sum(sums < 0)), deals)


def _shared(sides: Sequence[Sample]) -> list[Sample]:
    """Each side's games on the deals that all have played."""
    return [a.where(np.all([np.isin(a.deal, b.deal) for b in sides], axis=0)) for a in sides]


def _in_order(sides: Sequence[Sample]) -> list[Sample]:
    """Each sorted by deal, with the deals numbered from 0."""
    sides = [side.where(np.argsort(side.deal, kind="stable")) for side in sides]
    return [s._replace(deal=np.cumsum(np.diff(s.deal, prepend=s.deal[:1]) != 0)) for s in sides]


def _sums(sides: Sequence[Sample]) -> NDArray[np.float64]:
    """Each game of the first side, with the other sides' means on its deal, all weighted."""
    sums: NDArray[np.float64] = sides[0].weight * sides[0].value.astype(float)
    for side in sides[1:]:
        means = np.bincount(side.deal, side.value) / np.bincount(side.deal).clip(1)
        sums += side.weight * means[sides[0].deal]
    return sums


def _weights(sample: Sample) -> NDArray[np.float64]:
    weights = 1 / np.bincount(sample.player)[sample.player]
    return np.asarray(weights / weights.sum())


def _estimate(sides: Sequence[Sample]) -> float:
    """Whole numbers add up exactly, so every processor rounds a mean such as 4.615 alike."""
    totals, games = np.bincount(sides[0].player, _sums(sides)), np.bincount(sides[0].player)
    return fmean(totals[games > 0] / games[games > 0])


def _jackknife(sides: list[Sample]) -> tuple[float, list[tuple[float, float]]]:
    """The variance from the deals; and from each side's players, with its degrees of freedom."""
    if all(side.independent for side in sides):  # the same, without leaving each deal out
        return float(_sums(sides).var()) / max(len(sides[0].deal) - 1, 1), []

    def spread(samples: list[list[Sample]]) -> float:
        values = [_estimate(rest) for rest in map(_shared, samples) if len(rest[0].deal)]
        return float(np.var(values)) * (len(values) - 1) if len(values) > 1 else 0

    by_player: list[tuple[float, float]] = []
    for side in sides:
        players = np.unique(side.player)
        rests = [[s.where(s.player != p) if s is side else s for s in sides] for p in players]
        by_player.append((spread(rests), len(players) - 1))
    by_deal = spread([[s.where(s.deal != d) for s in sides] for d in np.unique(sides[0].deal)])
    return by_deal, by_player


def _student(sides: list[Sample], imagined: float) -> tuple[float, float, float, float]:
    """The weighted sum of the sides' means, the ends of its interval, and its p-value."""
    estimate = _estimate(sides)
    ranges = [np.sort(side.weight * np.array([side.extremes, side.bounds])) for side in sides]
    extremes, bounds = np.sum(ranges, axis=0)
    deals = 1 / float(np.sum(np.bincount(sides[0].deal, _weights(sides[0])) ** 2))  # in effect
    by_deal, by_player = _jackknife(sides)
    by_deal += float(np.sum((extremes - estimate) ** 2)) * imagined / deals**2
    parts = [(by_deal, deals + 3), *by_player]  # imagined deals are worth some degrees of freedom
    variance = sum(part for part, _ in parts)
    if not variance:  # the measure is the same in every game
        return estimate, estimate, estimate, float(estimate == 0)
    freedom = variance**2 / sum(part**2 / max(n, 1) for part, n in parts)  # Satterthwaite's
    margin = sqrt(variance) * float(stdtrit(freedom, 0.975))
    limits = extremes if sides[0].is_share else bounds
    low, high = np.clip([estimate - margin, estimate + margin], *limits).tolist()
    return estimate, low, high, 2 * float(stdtr(freedom, -abs(estimate) / sqrt(variance)))
