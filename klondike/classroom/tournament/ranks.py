"""Ranks that claim no more than the games show."""

from itertools import combinations

import pandas as pd

from klondike.experiments.results import Results

LEVEL = 0.05


def ranks(results: Results) -> "pd.Series[int]":
    """For each strategy, one more than the number that clearly beat it.

    Every pair takes the paired test, with Holm's correction: the chance that any of them is told
    apart by luck alone is at most ``LEVEL``.
    """
    names = results.summary().index
    pairs = sorted(
        (results.difference(*pair) for pair in combinations(names, 2)), key=lambda d: d.p_value
    )
    places = dict.fromkeys(names, 1)
    for passed, pair in enumerate(pairs):
        if pair.p_value >= LEVEL / (len(pairs) - passed):
            break
        places[pair.second if pair.estimate > 0 else pair.first] += 1
    return pd.Series(places, name="rank")
