"""What a student may ask of the games: a measure of each game, and a feature of each deal."""

import reprlib
from collections import defaultdict
from collections.abc import Callable
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from klondike.engine.deals import Deal, as_deal
from klondike.engine.score import vegas
from klondike.experiments.outcomes import WON
from klondike.experiments.statistics.clustered import Sample
from klondike.experiments.statistics.scale import Scale
from klondike.support.validation import one_of

Measure = str | Callable[[pd.DataFrame], ArrayLike]
Feature = Callable[[Deal], Any]
Samples = dict[str, Sample]

MOST_GROUPS = 20


def name_of(asked: Measure | Feature) -> str:
    """A column's or a function's name. A lambda has none."""
    name = asked if isinstance(asked, str) else getattr(asked, "__name__", "")
    return "" if name == "<lambda>" else name


def measured(
    measure: Measure, games: pd.DataFrame, counted: NDArray[np.bool_], wins: Samples
) -> tuple[Samples, Scale]:
    """The samples with this measure in place of wins. They hold the ``counted`` games, in order.

    The measure is also asked about the same games as if all were won, and as if none sent a card
    up. That tells an interval what a few deals may have missed, such as a win in Vegas.
    """
    values = _values(measure, games, len(counted))[counted]
    if missing := np.sum(~np.isfinite(values)):
        raise ValueError(
            f"the measure is missing or infinite for {missing:,} games. Every game needs a "
            "number, which fillna can give: to leave some out would compare different deals"
        )
    imagined = [games.assign(won=cards == WON, foundation=cards) for cards in (0, WON)]
    possible = np.array([values, *(_values(measure, g, len(counted))[counted] for g in imagined)])
    possible = np.where(np.isfinite(possible), possible, values).astype(float)
    samples, end, is_share = {}, 0, values.dtype == bool
    for name, sample in wins.items():
        own = slice(end, end := end + len(sample.deal))
        extremes = (0, 1) if is_share else (possible[:, own].min(), possible[:, own].max())
        samples[name] = sample._replace(value=values[own], extremes=extremes)
    places = 1 if is_share else max(1, 2 - floor(log10(np.ptp(possible) or 10)))
    return samples, Scale(name_of(measure), is_share, places)


def _values(measure: Measure, games: pd.DataFrame, count: int) -> NDArray[Any]:
    """Booleans or floats, in the order in which the games were played."""
    if callable(measure):
        values: Any = measure(games.copy())
    else:
        columns = games.select_dtypes(["number", "bool"]).columns.difference(["deal"])
        column = one_of(measure, "measure, if it is no function,", [*columns, "vegas"])
        values = games[column] if column in games else games["foundation"].map(vegas)
    if np.shape(values) != (count,):
        raise TypeError(
            f"a measure must give a number for each of the {count:,} games, as "
            f"lambda games: games.moves / 10 does, not {reprlib.repr(values)}"
        )
    values = pd.Series(values, games.index).sort_index().convert_dtypes()
    if not pd.api.types.is_numeric_dtype(values):
        raise TypeError(f"a measure must give numbers, not such as {reprlib.repr(values.iloc[0])}")
    is_share = pd.api.types.is_bool_dtype(values) and not values.hasnans
    return np.asarray(values.to_numpy(bool if is_share else float))


def split(samples: Samples, deals: NDArray[Any], by: Feature) -> dict[tuple[str, Any], Sample]:
    """Each sample's part for each value of the feature. ``deals`` are those of all their games."""
    if not callable(by):
        raise TypeError(f"by must be a function of a Deal, not {reprlib.repr(by)}")
    groups = defaultdict(list)
    numbers = np.concatenate([sample.deal for sample in samples.values()])
    for number, deal in dict(zip(numbers.tolist(), deals, strict=True)).items():
        value = by(as_deal(deal))
        if not pd.api.types.is_scalar(value) or pd.isna(value):
            raise TypeError(
                f"by must return one number, text or True or False, but for {as_deal(deal)!r} "
                f"it returned {reprlib.repr(value)}"
            )
        groups[value].append(number)
        if len(groups) > MOST_GROUPS:
            raise ValueError(
                f"by gives more than {MOST_GROUPS} groups, which is the limit. Put its values "
                "into bins: value // 10 * 10 gives 0 for 0 to 9, 10 for 10 to 19, and so on"
            )
    parts = {
        (name, value): sample.where(np.isin(sample.deal, groups[value]))
        for name, sample in samples.items()
        for value in sorted(groups, key=lambda value: (isinstance(value, str), value))
    }
    return {key: part for key, part in parts.items() if len(part.deal)}
