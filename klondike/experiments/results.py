"""The results of a comparison: tables, differences, plots and files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.deals import Deal
from klondike.engine.rules import Rules
from klondike.experiments import people, plots
from klondike.experiments.joining import joined
from klondike.experiments.outcomes import CAPPED, FOUNDATION, GIVEN_UP, MOVES, UNRECORDED, WON
from klondike.experiments.parallel.batches import caption, distinct, places
from klondike.experiments.statistics import clustered
from klondike.experiments.statistics.intervals import Difference, paired, wilson
from klondike.experiments.storage import Record, encode, read
from klondike.experiments.verdicts import Verdicts
from klondike.strategies.autoplay import MISSING_RETURN
from klondike.support.files import write_atomically
from klondike.support.spreadsheets import as_cell, write_csv

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Results:
    """How each strategy, or group of people, did on each deal."""

    def __init__(
        self,
        record: Record,
        ceiling: Verdicts | None = None,
        problems: dict[str, str] | None = None,
    ) -> None:
        self._record = record
        self.ceiling = ceiling  # what ``plot`` shows unless it is given another
        self.problems = problems or {}  # why each of some files was left out

    @classmethod
    def from_games(cls, games: Mapping[str, people.Games]) -> Results:
        """Results of games that are already played, by name; ``join`` sets strategies beside them.

        A name has a list of games, the table of ``klondike.hands()``, or either for each player.
        """
        return cls(Record.of_people(*people.gather(games)))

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

    @property
    def deals(self) -> int:
        """How many distinct deals the statistics rest on."""
        return int(self._counted.shape[-1])

    @property
    def caption(self) -> str:
        """The number of deals and the rules, in words, for the label of a table or plot."""
        return caption(self.deals, len(self._record.deals), self._record.requested, self.rules)

    @property
    def given_up(self) -> pd.Series[int]:
        """By strategy, in how many games it returned None though the game was not lost."""
        rows = self._counted[:, GIVEN_UP]
        counts = [None if row[0] == UNRECORDED else row.sum() for row in rows]
        groups = self._record.groups.values()
        counts[:0] = [sum(hand.end == "given up" for hand in hands) for hands in groups]
        return pd.Series(pd.array(counts, "Int64"), self._index, name="given_up")

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game: strategy, deal, won, foundation (cards there), moves and capped."""
        names, deals, outcomes = self._record.names, self._record.deals, self._record.outcomes
        foundation = outcomes[:, FOUNDATION].flatten()
        codes = np.arange(len(names), dtype=np.int32).repeat(len(deals))
        columns = {
            "strategy": pd.Categorical.from_codes(codes, pd.Index(names)),
            "deal": np.tile(deals, len(names)),
            "won": foundation == WON,
            "foundation": foundation,
            "moves": outcomes[:, MOVES].flatten(),
            "capped": (outcomes[:, CAPPED] == 1).ravel(),
        }
        games = pd.DataFrame(columns, copy=False)
        if not self._record.hands:
            return games
        games = pd.concat([people.table(self._record.hands), *[games] * bool(names)])
        kinds = {"strategy": pd.CategoricalDtype(self._index)}
        return games.fillna("").astype(kinds).reset_index(drop=True)

    def summary(self) -> pd.DataFrame:
        """A row per strategy: wins, the win rate with its 95% Wilson interval (low, high), mean
        cards on the foundations, mean moves, and how many games the move cap stopped. A repeated
        deal counts once, here and in every interval and plot. With people, it also says how many
        hands were aided, restarted and unfinished.
        """
        rows = []
        for outcomes in self._counted:
            foundation, moves, capped = outcomes[FOUNDATION], outcomes[MOVES], outcomes[CAPPED]
            games, wins = len(foundation), int(np.sum(foundation == WON))
            rate = (wins / games, *wilson(wins, games))
            rows.append((games, wins, *rate, foundation.mean(), moves.mean(), int(capped.sum())))
        columns = ["games", "wins", "win_rate", "low", "high", "foundation", "moves", "capped"]
        if not self._record.hands:
            return pd.DataFrame(rows, self._index, columns)
        groups = [people.summary(hands, self._places) for hands in self._record.groups.values()]
        none = dict.fromkeys(groups[0], 0)
        programs = [none | dict(zip(columns, row, strict=True)) for row in rows]
        return pd.DataFrame(groups + programs, self._index)

    def difference(self, first: str, second: str) -> Difference:
        """How much more often ``first`` wins than ``second``, deal for deal."""
        if self._record.hands:
            return clustered.difference(first, second, self._wins(first), self._wins(second))
        return paired(
            first, second, self._foundation(first) == WON, self._foundation(second) == WON
        )

    def plot(
        self, ax: Axes | None = None, *, ceiling: Verdicts | None = None, title: str | None = None
    ) -> Axes:
        """Win rates with intervals. ``ceiling``, from ``solve_many``, adds what can be won."""
        ceiling = self.ceiling if ceiling is None else ceiling
        if ceiling is not None and not isinstance(ceiling, Verdicts):
            raise TypeError(f"ceiling must come from solve_many, not {ceiling!r}")
        if ceiling is not None and ceiling.rules != self.rules:
            raise ValueError(f"the ceiling is for {ceiling.rules}, the results for {self.rules}")
        return plots.win_rates(self.summary(), ceiling, self.caption, ax, title)

    def plot_differences(
        self, baseline: str, ax: Axes | None = None, *, title: str | None = None
    ) -> Axes:
        """Each other strategy's paired difference from ``baseline``, with its interval."""
        others = [self.difference(n, baseline) for n in self._record.everyone if n != baseline]
        if not others:
            raise ValueError(f"there is no other strategy to set against {baseline!r}")
        return plots.differences(others, self.caption, ax, title)

    def plot_foundations(self, ax: Axes | None = None, *, title: str | None = None) -> Axes:
        """How far games get: the share that reaches each number of cards on the foundations."""
        cards = {name: self._foundation(name) for name in self._record.everyone}
        return plots.foundations(cards, self.caption, ax, title)

    def join(self, other: Results) -> Results:
        """The strategies of both runs together, so that they can be paired and plotted."""
        if not isinstance(other, Results):
            raise TypeError(f"only Results can be joined, not {other!r}")
        return Results(
            joined(self._record, other._record),
            self.ceiling or other.ceiling,
            self.problems | other.problems,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write every game, the rules, the seeds and the package's version, as JSON."""
        write_atomically(path, encode(self._record))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Results:
        try:
            return cls(read(Path(path).expanduser()))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {path}: {error}") from None

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write ``games`` for a spreadsheet. A name that could run as a formula gets a ``'``."""
        names = [as_cell(name) for name in self._record.names]
        hands = tuple(
            hand._replace(group=as_cell(hand.group), player=as_cell(hand.player))
            for hand in self._record.hands
        )
        games = Results(replace(self._record, names=names, hands=hands)).games
        write_csv(games, path)

    def _foundation(self, name: str) -> NDArray[np.int32]:
        if hands := self._record.groups.get(name):
            return np.array([hand.foundation for hand in hands if hand.counted], np.int32)
        if name not in (names := self._record.names):
            raise ValueError(f"there is no strategy called {name!r}, only {self._record.everyone}")
        cards: NDArray[np.int32] = self._counted[names.index(name), FOUNDATION]
        return cards

    def _wins(self, name: str) -> clustered.Wins:
        if hands := self._record.groups.get(name):
            return people.wins(hands, self._places)
        deal = np.arange(len(self._record.deals))[distinct(self._record.deals)]
        return clustered.Wins(deal, np.zeros_like(deal), self._foundation(name) == WON)

    @cached_property
    def _places(self) -> dict[Deal, int]:
        return places(self._record.deals)

    @cached_property
    def _counted(self) -> NDArray[np.int32]:
        """The outcomes of the distinct deals."""
        return self._record.outcomes[..., distinct(self._record.deals)]

    @property
    def _index(self) -> pd.Index[str]:
        return pd.Index(self._record.everyone, name="strategy")

    def __repr__(self) -> str:
        width = max(map(len, self._record.everyone))
        lines = [self.caption]
        rows = zip(self.summary().iterrows(), self.given_up.fillna(0), strict=True)
        for (name, row), given_up in rows:
            ends = f", {row.capped:,.0f} stopped by the move cap" if row.capped else ""
            ends += f", {given_up:,} given up" if given_up else ""
            if hands := self._record.groups.get(str(name)):
                ends = f"\n{'':{width}}  from {people.remarks(hands)}"
            interval = f"95% interval {row.low:.1%} to {row.high:.1%}"
            lines.append(f"{name:{width}}  wins {row.win_rate:6.1%}  ({interval}){ends}")
        if self.ceiling:
            lines.append(f"With every card known, {self.ceiling.share:.1%} of these can be won.")
        lines += [f"Left out {file}: {why}" for file, why in self.problems.items()]
        return "\n".join(lines + missing_returns(self._record))


def missing_returns(record: Record) -> list[str]:
    """A question about each strategy that never made a move."""
    return [
        f"Strategy {name!r} gave up every game before its first move. {MISSING_RETURN}"
        for name, outcomes in zip(record.names, record.outcomes, strict=True)
        if outcomes[GIVEN_UP].max() > 0 and not outcomes[MOVES].any()
    ]
