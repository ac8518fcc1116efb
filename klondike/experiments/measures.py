"""Any measure of the games, such as wins or money: its means, by any feature, and its gaps."""

import reprlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import floor, inf, log10
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from klondike.engine.deals import Deal, as_deal
from klondike.engine.score import vegas
from klondike.experiments.groups import Group
from klondike.experiments.outcomes import WON
from klondike.experiments.parallel.batches import deal_numbers
from klondike.experiments.statistics.clustered import Sample, contrast, mean
from klondike.experiments.statistics.intervals import WINS, Difference, Scale
from klondike.languages.catalogue import Words
from klondike.support.validation import one_of

Measure = str | Callable[[pd.DataFrame], ArrayLike]
Feature = Callable[[Deal], Any]

MOST_GROUPS = 20
_BOUNDS = {"foundation": (0, WON), "vegas": (vegas(0), vegas(WON)), "moves": (0, inf)}


@dataclass(frozen=True, eq=False)
class Measured:
    """A measure of each counted game, by name. A deal has the same number in all the samples."""

    groups: Mapping[str, Group]
    samples: dict[str, Sample]
    scale: Scale

    @classmethod
    def wins(cls, groups: Mapping[str, Group]) -> "Measured":
        tables, samples = [group.counted for group in groups.values()], {}
        numbers = deal_numbers(*(rows["deal"].to_numpy() for rows in tables))
        for name, rows, n in zip(groups, tables, numbers, strict=True):
            samples[name] = Sample(n, rows["player"].cat.codes.to_numpy(), rows["won"].to_numpy())
        return cls(groups, samples, WINS)

    def means(self, by: Feature | None = None) -> pd.DataFrame:
        """A row for each name or, with ``by``, for each name and each value of that feature."""
        parts = self.samples if by is None else self._split(by)
        rows = [(len(s.value), s.value.sum(), *mean(s)) for s in parts.values()]
        table = pd.DataFrame(rows, pd.Index([*parts]), ["games", "wins", "mean", "low", "high"])
        return table.rename_axis(["strategy", name_of(by) or "feature"] if by else ["strategy"])

    def difference(self, first: str, second: str) -> Difference:
        return self.contrast([(first, 1), (second, -1)])

    def contrast(self, terms: Sequence[tuple[str, float]]) -> Difference:
        """It is called the names with a weight above zero, minus those with one below."""
        if unknown := [name for name, _ in terms if name not in self.samples]:
            raise ValueError(f"there is no strategy called {unknown[0]!r}, only {[*self.samples]}")
        sides = [self.samples[name]._replace(weight=w) for name, w in sorted(terms)[::-1] if w]
        first, second = (_sum([(name, sign * w) for name, w in terms]) for sign in (1, -1))
        return replace(contrast(first, second, sides), _scale=self.scale)

    def replaced(self, measure: Measure, games: pd.DataFrame) -> "Measured":
        """The same games by another measure.

        It is also asked about them as if all were won, and as if all were stuck at once. That
        tells an interval what a few deals may have missed, such as a win in Vegas.
        """
        counted = np.concatenate([group.rows["counted"] for group in self.groups.values()])
        of_all = _values(measure, games)
        values = of_all[counted]
        if missing := np.sum(~np.isfinite(values)):
            raise ValueError(
                f"the measure is missing or infinite for {missing:,} games. Every game needs a "
                "number, which fillna can give: to leave some out would compare different deals"
            )
        if callable(measure):
            _check_any_order(measure, games, of_all)
        possible = [values.astype(float)]
        for extreme in (
            {"won": True, "foundation": WON},
            {"won": False, "foundation": 0, "moves": 1},
        ):
            with suppress(Exception):  # a measure need not make sense of games that nobody played
                imagined = _values(measure, games.assign(**extreme))[counted]
                possible.append(np.where(np.isfinite(imagined), imagined, values))
        samples, is_share, start = {}, values.dtype == bool, 0
        bounds = (-inf, inf) if callable(measure) else _BOUNDS.get(measure, (-inf, inf))
        for name, sample in self.samples.items():
            own = slice(start, start + len(sample.deal))
            start, seen = own.stop, np.concatenate([each[own] for each in possible])
            extremes = (0, 1) if is_share else (seen.min(), seen.max())
            samples[name] = sample._replace(value=values[own], extremes=extremes, bounds=bounds)
        places = 1 if is_share else max(1, 2 - floor(log10(np.ptp(possible) or 10)))
        name = name_of(measure)
        if callable(measure) and name in ("won", *Words().text["measure_names"]):
            name += "()"  # or it would be taken for the kit's own
        return Measured(self.groups, samples, Scale(name, is_share, places))

    def _split(self, by: Feature) -> dict[Any, Sample]:
        if not callable(by):
            raise TypeError(f"by must be a function of a Deal, not {reprlib.repr(by)}")
        numbers = np.concatenate([sample.deal for sample in self.samples.values()]).tolist()
        deals = np.concatenate([group.counted["deal"] for group in self.groups.values()])
        members = defaultdict[Any, list[int]](list)
        for number, deal in dict(zip(numbers, deals, strict=True)).items():
            value = by(as_deal(deal))
            if not pd.api.types.is_scalar(value) or pd.isna(value):
                found = f"{reprlib.repr(value)}, as it did for {as_deal(deal)!r}"
                raise TypeError(f"by must return one number, text, True or False, not {found}")
            members[value].append(number)
            if len(members) > MOST_GROUPS:
                raise ValueError(
                    f"by gives more than {MOST_GROUPS} groups, which is the limit. Put its values "
                    "into bins: value // 10 * 10 gives 0 for 0 to 9, 10 for 10 to 19, and so on"
                )
        return {
            (name, value): sample.where(chosen)
            for name, sample in self.samples.items()
            for value in sorted(members, key=lambda value: (isinstance(value, str), value))
            if (chosen := np.isin(sample.deal, members[value])).any()
        }


def _values(measure: Measure, games: pd.DataFrame) -> NDArray[Any]:
    """Booleans or floats, in the order of the rows."""
    if callable(measure):
        try:
            values: Any = measure(games.copy())
        except Exception as error:
            error.add_note(
                "A measure is given the whole table of games at once, as in "
                "lambda games: games.moves / 10. For a function of a Deal, write by="
            )
            raise
    else:
        columns = games.select_dtypes(["number", "bool"]).columns.difference(["deal"])
        column = one_of(measure, "measure, if it is no function,", [*columns, "vegas"])
        values = games[column] if column in games else games["foundation"].map(vegas)
    if np.shape(values) != (len(games),):
        raise TypeError(
            f"a measure must give a number for each of the {len(games):,} games, as "
            f"lambda games: games.moves / 10 does, not {reprlib.repr(values)}"
        )
    values = pd.Series(values, games.index).convert_dtypes()
    if not pd.api.types.is_numeric_dtype(values):
        raise TypeError(f"a measure must give numbers, not {reprlib.repr(values.iloc[0])}")
    is_share = pd.api.types.is_bool_dtype(values) and not values.hasnans
    return np.asarray(values.to_numpy(bool if is_share else float))


def _check_any_order(measure: Measure, games: pd.DataFrame, values: NDArray[Any]) -> None:
    """A merge or a sort may return the rows in another order, and nothing in them shows it."""
    backwards = _values(measure, games[::-1].reset_index(drop=True))[::-1]
    if not np.allclose(values, backwards, equal_nan=True):
        raise ValueError(
            "the measure gives a game another number when the rows are in another order. Work it "
            "out from the table that it is given, in its order, as games.merge(other, 'left') does"
        )


def name_of(asked: object) -> str:
    """A column's or a function's name. A lambda has none."""
    name = asked if isinstance(asked, str) else getattr(asked, "__name__", "")
    return "" if name == "<lambda>" else name


def _sum(terms: list[tuple[str, float]]) -> str:
    parts = [name if w == 1 else f"{Words().number(w, 'g')} × {name}" for name, w in terms if w > 0]
    return f"({' + '.join(parts)})" if len(parts) > 1 else "".join(parts) or "0"
