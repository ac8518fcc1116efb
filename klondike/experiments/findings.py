"""The titles of plots. Each states a finding, and calls it clear only if a test does."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import permutations
from math import hypot

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from klondike.experiments.outcomes import WON
from klondike.experiments.statistics.intervals import Difference
from klondike.experiments.statistics.scale import Scale
from klondike.languages.catalogue import say

Test = Callable[[str, str], Difference]


def clear_leader(means: "pd.Series[float]", test: Test) -> str | None:
    """A lead is clear if the paired test tells the leader from each of the others."""
    best = str(means.idxmax())
    with suppress(ValueError):  # two groups of people with no deal in common
        if all(test(best, name).low > 0 for name in means.index.drop(best)):
            return best
    return None


def lead(means: "pd.Series[float]", test: Test, scale: Scale) -> str:
    if len(means) == 1:
        kind = "only_one"
    elif np.isclose(means, means.max(), rtol=1e-9, atol=0).sum() > 1:
        kind = "shared_lead"
    else:
        kind = "unclear_lead" if clear_leader(means, test) is None else "clear_lead"
    return scale.say(kind, name=means.idxmax(), value=scale.figure(means.max()))


def leads(leaders: Sequence[str], rule_sets: int, scale: Scale) -> str:
    """``leaders`` has the clear leader under each set of rules that has one."""
    best = max(leaders, key=leaders.count, default="")
    n = leaders.count(best)
    kind = "leads_always" if n == rule_sets else "leads_sometimes" if n else "leads_never"
    return scale.say(kind, name=best, n=n, total=rule_sets)


def dependence(table: pd.DataFrame, feature: str, scale: Scale) -> str:
    """The clearest gap between two groups of deals, with Bonferroni's correction for the search."""
    pairs = [p for _, own in table.groupby(level=0) for p in permutations(own.itertuples(), 2)]
    margins = [hypot(a.high - a.mean, b.mean - b.low) or np.inf for a, b in pairs]
    scores = [
        ndtri(0.975) * (b.mean - a.mean) / m for (a, b), m in zip(pairs, margins, strict=True)
    ]
    if not pairs or max(scores) < ndtri(1 - 0.05 / len(pairs)):
        return scale.say("does_not_depend", feature=feature)
    a, b = pairs[np.argmax(scores)]
    values = {"low": scale.figure(a.mean), "high": scale.figure(b.mean), "feature": feature}
    return scale.say(
        "depends", name=a.Index[0], at_low=str(a.Index[1]), at_high=str(b.Index[1]), **values
    )


def stopping_point(cards_by_rules: Iterable[NDArray[np.int32]]) -> str:
    """The median of the games not won, for each set of rules by itself."""
    not_won = [cards[cards < WON] for cards in cards_by_rules if cards.min() < WON]
    halves = {int(np.quantile(cards, 0.5, method="inverted_cdf")) for cards in not_won}
    if not halves:
        return say("results.all_won")
    kind = "half_stop" if len(halves) == 1 else "halves_stop"
    return say(f"results.{kind}", least=min(halves), n=max(halves))
