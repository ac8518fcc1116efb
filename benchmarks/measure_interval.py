"""How often an interval for Vegas money holds the truth: python -m benchmarks.measure_interval

Real games fill a pool, whose means are the truth. Each trial takes deals from the pool at random.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from klondike import Rules, compare, strategies
from klondike.engine.score import vegas
from klondike.experiments.statistics.clustered import Sample, contrast, mean

EXTREMES = vegas(0), vegas(52)


def pool(deals: int, rules: Rules) -> NDArray[np.float64]:
    """The gains of each combination of the tips, by player and then by deal. The control is 0."""
    players = {str(on): strategies.tips(*on) for on in product([False, True], repeat=3)}
    games = compare(players, deals, rules, progress=False).games
    return games["foundation"].map(vegas).to_numpy(float).reshape(len(players), deals)


def coverage(gains: NDArray[np.float64], deals: int, students: int, trials: int) -> list[float]:
    """For the mean, by the usual formula and by ours; for a difference; and for a contrast.

    The first side is a class of players from the pool, who all play the same deals. With one
    student, it is the player with all three tips.
    """
    rng, means = np.random.default_rng(0), gains.mean(axis=1)
    truth = means.mean() if students > 1 else means[-1]
    player, deal = np.divmod(np.arange(students * deals), deals)
    held = []
    for _ in range(trials):
        played = gains[:, rng.integers(gains.shape[1], size=deals)]
        values = played[rng.integers(len(gains), size=students) if students > 1 else -1].ravel()
        sides = [Sample(deal, player, values, EXTREMES)]
        for row, weight in enumerate([-1, -1, 1]):
            sides.append(Sample(deal[:deals], player[:deals], played[row], EXTREMES, weight))
        _, low, high = mean(sides[0])
        gap, double = contrast("", "", sides[:2]), contrast("", "", sides)
        held.append(
            (
                abs(values.mean() - truth) <= 1.96 * values.std(ddof=1) / np.sqrt(len(values)),
                low <= truth <= high,
                gap.low <= truth - means[0] <= gap.high,
                double.low <= truth - means[0] - means[1] + means[2] <= double.high,
            )
        )
    return [float(share) for share in np.mean(held, axis=0)]


if __name__ == "__main__":
    pools = [pool(20_000, rules) for rules in (Rules(3, passes=3), Rules(1, passes=1))]
    for students, deals in (1, 10), (1, 30), (1, 100), (1, 1000), (10, 30), (10, 100):
        shares = [
            coverage(gains, deals, students, 4000 if students == 1 else 300) for gains in pools
        ]
        cells = [f"{three:.1%} and {one:.1%}" for three, one in zip(*shares, strict=True)]
        print(f"| {students} | {deals:,} | {' | '.join(cells)} |", flush=True)
