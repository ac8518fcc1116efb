"""The titles of plots. Each states a finding, and calls it clear only if a test does."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import permutations
from math import hypot
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from klondike.experiments.measures import Measured
from klondike.experiments.outcomes import WON
from klondike.experiments.plots import Place
from klondike.experiments.statistics.intervals import Scale
from klondike.languages.catalogue import say


def lead(measured: Measured, table: pd.DataFrame, places: Mapping[str, Place]) -> str:
    """Who leads: of all or, where the names stand in groups, under each set of rules."""
    scale, means = measured.scale, table["mean"]
    best = str(means.idxmax())
    if places[best][1]:
        rows = [own for _, own in means.groupby(lambda name: places[name][0])]
        leaders = [places[str(own.idxmax())][1] for own in rows if _is_clear(measured, own)]
        best = max(leaders, key=leaders.count, default="")
        n = leaders.count(best)
        kind = "leads_always" if n == len(rows) else "leads_sometimes" if n else "leads_never"
        return scale.say(kind, name=best, n=n, total=len(rows))
    if len(means) == 1:
        kind = "only_one"
    elif np.isclose(means, means.max(), rtol=1e-9, atol=0).sum() > 1:
        kind = "shared_lead"
    else:
        kind = "clear_lead" if _is_clear(measured, means) else "unclear_lead"
    if kind == "clear_lead" and scale.name == "vegas" and table["high"].max() < 0:
        return say("results.loses_least", name=best, value=scale.figure(-means.max()))
    return scale.say(kind, name=best, value=scale.figure(means.max()))


def _is_clear(measured: Measured, means: "pd.Series[float]") -> bool:
    """A lead is clear if the paired test tells the leader from each of the others."""
    best = str(means.idxmax())
    with suppress(ValueError):  # two groups of people with no deal in common
        return all(measured.difference(best, name).low > 0 for name in means.index.drop(best))
    return False


def dependence(table: pd.DataFrame, scale: Scale) -> str:
    """The clearest gap between two groups of deals, with Bonferroni's correction for the search."""
    pairs: list[Any] = []
    for _, own in table.groupby(level=0):
        pairs += permutations(own.itertuples(), 2)
    feature = table.index.names[1]
    if not pairs or max(map(_score, pairs)) < ndtri(1 - 0.05 / len(pairs)):
        return scale.say("does_not_depend", feature=feature)
    a, b = max(pairs, key=_score)
    (name, at_low), (_, at_high) = map(str, a.Index), map(str, b.Index)
    low, high = scale.figure(a.mean), scale.figure(b.mean)
    values = {"low": low, "high": high, "at_low": at_low, "at_high": at_high}
    return scale.say("depends", name=name, feature=feature, **values)


def _score(pair: tuple[Any, ...]) -> float:
    """By how many standard errors the second row is above the first, as in Newcombe's method."""
    a, b = pair
    return float(ndtri(0.975) * (b.mean - a.mean) / (hypot(a.high - a.mean, b.mean - b.low) or 1))


def stopping_point(cards_by_rules: Iterable[NDArray[np.int32]]) -> str:
    """The median of the games not won, for each set of rules by itself."""
    not_won = [cards[cards < WON] for cards in cards_by_rules if cards.min() < WON]
    halves = {int(np.quantile(cards, 0.5, method="inverted_cdf")) for cards in not_won}
    if not halves:
        return say("results.all_won")
    kind = "half_stop" if len(halves) == 1 else "halves_stop"
    return say(f"results.{kind}", least=min(halves), n=max(halves))
