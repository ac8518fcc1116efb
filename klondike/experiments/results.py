"""The results of a comparison: tables, differences, plots and files."""

from __future__ import annotations

import csv
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.files import write_atomically
from klondike.engine.rules import Rules
from klondike.experiments import plots
from klondike.experiments.batches import same_deals
from klondike.experiments.statistics import Difference, paired, wilson
from klondike.experiments.storage import Record, decode, encode

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from klondike.experiments.verdicts import Verdicts


class Results:
    """How each strategy did on each deal. Made by ``compare`` and ``Results.load``."""

    def __init__(self, record: Record) -> None:
        self._record = record

    @property
    def rules(self) -> Rules:
        return self._record.rules

    @property
    def seed(self) -> int:
        """The seed of the strategies' random choices; ``autoplay`` needs it to repeat a game."""
        return self._record.seed

    @property
    def partial(self) -> bool:
        """Was the run interrupted? It then holds the deals that every strategy had finished."""
        return len(self._record.deals) < self._record.requested

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game: strategy, deal, won, foundation (cards there), moves and capped."""
        names, deals, outcomes = self._record.names, self._record.deals, self._record.outcomes
        foundation = outcomes[:, 0].flatten()
        codes = np.arange(len(names), dtype=np.int32).repeat(len(deals))
        columns = {
            "strategy": pd.Categorical.from_codes(codes, pd.Index(names)),
            "deal": np.tile(deals, len(names)),
            "won": foundation == 52,
            "foundation": foundation,
            "moves": outcomes[:, 1].flatten(),
            "capped": (outcomes[:, 2] == 1).ravel(),
        }
        return pd.DataFrame(columns, copy=False)

    def summary(self) -> pd.DataFrame:
        """A row per strategy: wins, the win rate with its 95% Wilson interval (low, high), mean
        cards on the foundations, mean moves, and how many games the move cap stopped.
        """
        rows = []
        for foundation, moves, capped in self._record.outcomes:
            games, wins = len(foundation), int(np.sum(foundation == 52))
            rate = (wins / games, *wilson(wins, games))
            rows.append((games, wins, *rate, foundation.mean(), moves.mean(), int(capped.sum())))
        columns = ["games", "wins", "win_rate", "low", "high", "foundation", "moves", "capped"]
        return pd.DataFrame(rows, pd.Index(self._record.names, name="strategy"), columns)

    def difference(self, first: str, second: str) -> Difference:
        """How much more often ``first`` wins than ``second``, deal for deal."""
        return paired(first, second, self._foundation(first) == 52, self._foundation(second) == 52)

    def plot(
        self, ax: Axes | None = None, *, ceiling: Verdicts | None = None, title: str | None = None
    ) -> Axes:
        """Win rates with intervals. ``ceiling``, from ``solve_many``, adds what can be won."""
        if ceiling is not None and not hasattr(ceiling, "winnable"):
            raise TypeError(f"ceiling must come from solve_many, not {ceiling!r}")
        if ceiling is not None and ceiling.rules != self.rules:
            raise ValueError(f"the ceiling is for {ceiling.rules}, the results for {self.rules}")
        return plots.win_rates(self.summary(), ceiling, self._basis(), ax, title)

    def plot_differences(
        self, baseline: str, ax: Axes | None = None, *, title: str | None = None
    ) -> Axes:
        """Each other strategy's paired difference from ``baseline``, with its interval."""
        others = [self.difference(n, baseline) for n in self._record.names if n != baseline]
        if not others:
            raise ValueError(f"there is no other strategy to set against {baseline!r}")
        return plots.differences(others, self._basis(), ax, title)

    def plot_foundations(self, ax: Axes | None = None, *, title: str | None = None) -> Axes:
        """How far games get: the share that reaches each number of cards on the foundations."""
        cards = {name: self._foundation(name) for name in self._record.names}
        return plots.foundations(cards, self._basis(), ax, title)

    def join(self, other: Results) -> Results:
        """The strategies of both runs together, so that they can be paired and plotted."""
        if not isinstance(other, Results):
            raise TypeError(f"only Results can be joined, not {other!r}")
        mine, theirs = self._record, other._record
        for setting in ("rules", "seed", "max_moves"):
            if (a := getattr(mine, setting)) != (b := getattr(theirs, setting)):
                raise ValueError(f"cannot pair results with different {setting}: ({a}) and ({b})")
        if not same_deals(mine.deals, theirs.deals):
            raise ValueError("cannot pair results on different deals, or deals in another order")
        if both := [name for name in mine.names if name in theirs.names]:
            raise ValueError(f"both results have a strategy called {both[0]!r}")
        versions = {*mine.package_version.split(", "), *theirs.package_version.split(", ")}
        return Results(
            replace(
                mine,
                names=mine.names + theirs.names,
                outcomes=np.concatenate([mine.outcomes, theirs.outcomes]),
                requested=max(mine.requested, theirs.requested),
                package_version=", ".join(sorted(versions)),
            )
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write every game, the rules, the seeds and the package's version, as JSON."""
        write_atomically(path, encode(self._record))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Results:
        try:
            return cls(decode(Path(path).expanduser().read_bytes()))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {path}: {error}") from None

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write ``games`` for a spreadsheet. A name that could run as a formula gets a ``'``."""
        names = [name if name[:1].isalnum() else f"'{name}" for name in self._record.names]
        games = Results(replace(self._record, names=names)).games
        text = games.to_csv(index=False, lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC)
        write_atomically(path, text.encode("utf-8-sig"))

    def _foundation(self, name: str) -> NDArray[np.int32]:
        if name not in (names := self._record.names):
            raise ValueError(f"there is no strategy called {name!r}, only {names}")
        cards: NDArray[np.int32] = self._record.outcomes[names.index(name), 0]
        return cards

    def _basis(self) -> str:
        return f"{plots.count_of(len(self._record.deals), self._record.requested)}; {self.rules}"

    def __repr__(self) -> str:
        width = max(map(len, self._record.names))
        lines = [self._basis()]
        for name, row in self.summary().iterrows():
            capped = f", {row.capped:,.0f} stopped by the move cap" if row.capped else ""
            interval = f"95% interval {row.low:.1%} to {row.high:.1%}"
            lines.append(f"{name:{width}}  wins {row.win_rate:6.1%}  ({interval}){capped}")
        return "\n".join(lines)
