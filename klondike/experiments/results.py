"""The results of a comparison: tables, differences, plots and files."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from klondike.engine.rules import Rules
from klondike.experiments import findings, plots, storage
from klondike.experiments.groups import PERSONAL, Games, Group, of_people
from klondike.experiments.measures import Feature, Measure, Measured, name_of
from klondike.experiments.outcomes import UNRECORDED
from klondike.experiments.parallel.batches import (
    batch_of,
    caption,
    deal_numbers,
    distinct,
    has_positions,
)
from klondike.experiments.statistics.intervals import WINS, Difference
from klondike.experiments.verdicts import Verdicts
from klondike.languages.catalogue import Words, say
from klondike.support.files import FilePath
from klondike.support.notices import notice
from klondike.support.spreadsheets import as_cell, write_csv

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Results:
    """How each strategy, set of rules or group of people did on each deal. Made by ``compare``.

    ``ceiling`` is what ``plot`` shows as winnable, or None. ``problems`` says why each of a
    challenge's files was left out. Each plot takes ``ax`` and ``title``, and returns its axes.

    >>> results = klondike.compare([klondike.strategies.tips(), klondike.strategies.expert], 100)
    >>> results.summary().games.to_dict()
    {'control': 100, 'expert': 100}
    """

    def __init__(
        self,
        groups: Mapping[str, Group],
        run: storage.Run,
        ceiling: Verdicts | None = None,
        problems: dict[str, str] | None = None,
    ) -> None:
        self._groups = dict(sorted(groups.items(), key=lambda pair: not pair[1].is_people))
        self._run, self.ceiling, self.problems = run, ceiling, problems or {}
        self._has_people = any(group.is_people for group in groups.values())

    @classmethod
    def from_games(cls, games: Mapping[str, Games | Mapping[str, Games]]) -> Results:
        """Results of games that are already played, by name; ``join`` sets strategies beside them.

        A name has a list of games, the table of ``klondike.hands()``, or either for each player.
        The games of one name must have the same rules.
        """
        if not isinstance(games, Mapping) or {isinstance(name, str) for name in games} != {True}:
            raise TypeError(f'give games by name, as in {{"me": games}}, not {reprlib.repr(games)}')
        groups = {name: of_people(name, own) for name, own in games.items()}
        deals = batch_of(deal for group in groups.values() for deal in group.counted["deal"])
        deals = deals[distinct(deals)]
        return cls(groups, storage.Run(deals, len(deals)))

    @property
    def rules(self) -> Rules | dict[str, Rules]:
        """The rules of the games or, where they differ, a dict of them by name."""
        rules = {name: group.rules for name, group in self._groups.items()}
        return rules if len(self._rule_sets) > 1 else next(iter(rules.values()))

    @property
    def seed(self) -> int:
        """The seed of the strategies' random choices; ``autoplay`` needs it to repeat a game."""
        return self._run.seed

    @property
    def partial(self) -> bool:
        """Was the run interrupted? It then holds the deals that every strategy had finished."""
        return len(self._run.deals) < self._run.requested

    @property
    def deals(self) -> int:
        """How many distinct deals the statistics rest on."""
        return int(distinct(self._run.deals).sum())

    @property
    def caption(self) -> str:
        """The number of deals, the rules and what was held fixed, for a table's or plot's label."""
        text = caption(self.deals, len(self._run.deals), self._run.requested, *self._rule_sets)
        first, *others = (Words().rules(rules).split(", ") for rules in self._rule_sets)
        if others and (fixed := [part for part in first if all(part in o for o in others)]):
            text += f" ({say('results.fixed', rules=', '.join(fixed))})"
        strategy, *rest = {group.strategy for group in self._groups.values()}
        if strategy and not rest:
            text += f"; {say('results.played_by', name=strategy)}"
        return text

    @property
    def given_up(self) -> pd.Series[int]:
        """By strategy, in how many games it returned None though the game was not lost."""
        flags = [group.counted["given_up"] for group in self._groups.values()]
        counts = [None if each.iloc[0] == UNRECORDED else each.sum() for each in flags]
        return pd.Series(pd.array(counts, "Int64"), self._index, name="given_up")

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game: strategy, deal, won, foundation (cards there), moves and capped.

        With people it also has the player, how the hand ended, and its aids.
        """
        return self._table()

    def _table(self) -> pd.DataFrame:
        personal = PERSONAL if self._has_people else []
        columns = ["deal", "won", "foundation", "moves", "capped", *personal]
        tables = [group.rows[columns] for group in self._groups.values()]
        games = pd.concat(tables, ignore_index=True)
        names = pd.CategoricalIndex(list(self._groups), categories=list(self._groups))
        games.insert(0, "strategy", names.repeat([len(rows) for rows in tables]))
        return games.astype({"capped": bool} | dict.fromkeys(personal, str))

    def summary(self, measure: Measure = "won", *, by: Feature | None = None) -> pd.DataFrame:
        """A row per strategy: wins, the win rate with its 95% interval (low, high), mean cards on
        the foundations, mean moves, and how many games the move cap stopped.

        Another ``measure`` gives its mean and interval. It is a column of ``games``, "vegas", or a
        function of that table. ``by``, a function of a Deal, gives a row for each of its values.
        A repeated deal counts once, here and in every interval and plot. With people, it also says
        how many hands were aided, restarted and unfinished.
        """
        measured = self._measured(measure)
        table = measured.means(by)
        if measured.scale != WINS:
            return table.drop(columns="wins")
        table = table.rename(columns={"mean": "win_rate"})
        if by is not None:
            return table
        table = table.join(pd.DataFrame([g.tallies() for g in self._groups.values()], self._index))
        return table if self._has_people else table.drop(columns=_PERSONAL_COUNTS)

    def difference(self, first: str, second: str, measure: Measure = "won") -> Difference:
        """How much more often ``first`` wins than ``second``, or is higher in ``measure``."""
        return self._measured(measure).difference(first, second)

    def contrast(self, weights: Mapping[str, float], measure: Measure = "won") -> Difference:
        """The sum of each name's win rate or ``measure`` times its weight, deal for deal.

        >>> players = {"a": klondike.strategies.expert, "b": klondike.strategies.tips()}
        >>> rules = {"1": klondike.Rules(1), "3": klondike.Rules(3)}
        >>> results = klondike.compare(players, 200, rules)
        >>> results.contrast({"a, 1": 1, "b, 1": -1, "a, 3": -1, "b, 3": 1}).deals
        200
        """
        numbers = list(weights.values()) if isinstance(weights, Mapping) else []
        if not all(isinstance(n, Real) and isfinite(n) for n in numbers) or not any(numbers):
            example = '{"expert": 1, "control": -1}'
            raise ValueError(f"give weights by name, as in {example}, not {reprlib.repr(weights)}")
        return self._measured(measure).contrast(list(weights.items()))

    def plot(
        self,
        ax: Axes | None = None,
        *,
        measure: Measure = "won",
        by: Feature | None = None,
        ceiling: Verdicts | None = None,
        title: str | None = None,
    ) -> Axes:
        """``summary`` as bars. ``ceiling``, from ``solve_many``, adds what can be won."""
        measured = self._measured(measure)
        ceiling = self._ceiling_for(ceiling, measured.scale == WINS and by is None)
        table = measured.means(by)
        if by is None:
            table["capped"] = [group.counted["capped"].sum() for group in self._groups.values()]
            title = title or findings.lead(measured, table, self._places)
            table.index = pd.Index(self._places.values())
        else:
            table.index.names = [None, name_of(by) or say("results.feature")]
            title = title or findings.dependence(table, measured.scale)
            table = table.swaplevel().sort_index(level=0, sort_remaining=False)
        return plots.bars(table, ceiling, self.caption, ax, title, measured.scale)

    def plot_differences(
        self,
        baseline: str,
        ax: Axes | None = None,
        *,
        measure: Measure = "won",
        title: str | None = None,
    ) -> Axes:
        """Each other strategy's paired difference from ``baseline``, with its interval.

        Under several sets of rules, a strategy's own name compares under each set by itself.
        """
        measured, places = self._measured(measure), self._places
        bases = {row: name for name, (row, strategy) in places.items() if strategy == baseline}
        pairs = {name: bases.get(row, baseline) for name, (row, _) in places.items()}
        gaps = {places[a]: measured.difference(a, b) for a, b in pairs.items() if a != b}
        if not gaps:
            raise ValueError(f"there is no other strategy to set against {baseline!r}")
        layout, caption = list(places.values()), self.caption
        if (fewest := min(gap.deals for gap in gaps.values())) < self.deals:
            caption += f"; {say('results.fewest_shared', n=fewest)}"
        return plots.differences(gaps, layout, caption, ax, title, measured.scale, baseline)

    def plot_foundations(self, ax: Axes | None = None, *, title: str | None = None) -> Axes:
        """How far games get: the share that reaches each number of cards on the foundations."""
        cards = {name: g.counted["foundation"].to_numpy() for name, g in self._groups.items()}
        title = title or findings.stopping_point(
            np.concatenate([cards[name] for name, g in self._groups.items() if g.rules == rules])
            for rules in self._rule_sets
        )
        return plots.foundations(cards, [*self._places.values()], self.caption, ax, title)

    def join(self, other: Results) -> Results:
        """The strategies of both runs together, so that they can be paired and plotted.

        Strategies must have the same deals, ``seed`` and ``max_moves``. People may have played
        only some of the deals. The rules may differ, and a notice then says so.
        """
        if not isinstance(other, Results):
            raise TypeError(f"only Results can be joined, not {other!r}")
        run, ceiling = self._joined_run(other), self.ceiling or other.ceiling
        if both := [name for name in self._groups if name in other._groups]:
            raise ValueError(f"both results have a strategy called {both[0]!r}")
        if self._rule_sets != other._rule_sets:
            ceiling = None
            notice(say("results.other_rules"))
        return Results(self._groups | other._groups, run, ceiling, self.problems | other.problems)

    def save(self, path: FilePath) -> None:
        """Write every game, the rules, the seeds, ``ceiling`` and ``problems``, as JSON."""
        storage.write(path, self._groups, self._run, self.ceiling, self.problems)

    @classmethod
    def load(cls, path: FilePath) -> Results:
        """Read a file that ``save`` wrote. This runs no code, and refuses a damaged file."""
        try:
            return cls(*storage.read(path))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {path}: {error}") from None

    def to_csv(self, path: FilePath) -> None:
        """Write ``games`` for a spreadsheet. A name that could run as a formula gets a ``'``."""
        names = self.games.filter(["strategy", "player", "aids"])
        write_csv(self.games.assign(**{c: names[c].map(as_cell) for c in names.columns}), path)

    def _joined_run(self, other: Results) -> storage.Run:
        """People have no seed and no move cap, so the settings come from a run of strategies."""
        sides = {self._run: self._groups, other._run: other._groups}
        ran = [r for r, groups in sides.items() if not all(g.is_people for g in groups.values())]
        main, rest = sorted((self._run, other._run), key=lambda r: (r not in ran, -len(r.deals)))
        theirs, ours = deal_numbers(rest.deals, main.deals)
        if len(ran) == 2:
            for setting in ("seed", "max_moves"):
                if (a := getattr(main, setting)) != (b := getattr(rest, setting)):
                    raise ValueError(f"cannot pair results with different {setting}: {a} and {b}")
            if not np.array_equal(ours, theirs):
                raise ValueError("cannot pair results on different deals, or in another order")
        elif missing := len(np.setdiff1d(theirs, ours)):
            raise ValueError(
                f"cannot pair results on different deals: {missing:,} of the people's deals are "
                "not in the other results. Use compare(strategies, people.games.deal.unique(), ...)"
            )
        versions = {*main.package_version.split(", "), *rest.package_version.split(", ")}
        requested = max(main.requested, rest.requested)
        return replace(main, requested=requested, package_version=", ".join(sorted(versions)))

    def _measured(self, measure: Measure) -> Measured:
        if isinstance(measure, str) and measure == "won":
            return self._wins
        games, keys = self.games.sort_index(), self._table().filter(["strategy", "deal", "player"])
        if not all(key in games and np.array_equal(games[key], keys[key]) for key in keys):
            raise ValueError(
                "the rows of .games were dropped or renumbered, so they no longer match the "
                "games. Only add columns to it. To get it back as it was, run: del results.games"
            )
        return self._wins.replaced(measure, games.reset_index(drop=True))

    @cached_property
    def _wins(self) -> Measured:
        return Measured.wins(self._groups)

    def _ceiling_for(self, ceiling: Verdicts | None, has_room: bool) -> Verdicts | None:
        if ceiling is not None and not has_room:
            raise ValueError("a ceiling is a share of all the deals won: leave out measure and by")
        ceiling = self.ceiling if ceiling is None and has_room else ceiling
        if ceiling is None:
            return None
        if not isinstance(ceiling, Verdicts):
            raise TypeError(f"ceiling must come from solve_many, not {ceiling!r}")
        if {ceiling.rules} != self._rule_sets:
            played = " and ".join(sorted(map(str, self._rule_sets)))
            raise ValueError(f"the ceiling is for {ceiling.rules}, the results for {played}")
        if has_positions(ceiling.table["deal"].to_numpy()) != has_positions(self._run.deals):
            raise ValueError("whole deals and positions cannot be each other's ceiling")
        return ceiling

    @property
    def _places(self) -> dict[str, plots.Place]:
        """With several strategies under named rules, a row for each set; or else for each name."""
        places = {name: (group.rule_set, group.strategy) for name, group in self._groups.items()}
        rule_sets, strategies = map(set, zip(*places.values(), strict=True))
        is_grid = all(rule_sets) and len(strategies) > 1 and len(places) > len(rule_sets) > 1
        return places if is_grid else {name: (name, "") for name in places}

    @property
    def _rule_sets(self) -> set[Rules]:
        return {group.rules for group in self._groups.values()}

    @property
    def _index(self) -> pd.Index[str]:
        return pd.Index(list(self._groups), name="strategy")

    def __repr__(self) -> str:
        width, lines = max(map(len, self._groups)), [self.caption]
        rates = self._wins.means().to_dict("index")
        for name, group in self._groups.items():
            described = _describe(group, rates[name], with_rules=len(self._rule_sets) > 1)
            lines.append(f"{name:{width}}  " + f"\n{'':{width}}  ".join(described))
        if self.ceiling:
            lines.append(say("results.ceiling", share=self.ceiling.share))
        for file, why in self.problems.items():
            lines.append(say("results.left_out", name=file, why=why))
        return "\n".join(lines + missing_returns(self._groups))


_PERSONAL_COUNTS = ["aided", "restarted", "unfinished"]


def _describe(group: Group, rate: Mapping[Any, float], with_rules: bool) -> list[str]:
    """A group's lines in the printed results: its win rate, and what a reader should know."""
    row: dict[str, Any] = group.tallies()
    rows, ends = group.counted, group.rows["end"].value_counts()
    row |= {"given_up": rows["given_up"].sum()}
    row |= {"unfinished": ends.get("unfinished", 0), "under_way": ends.get("under way", 0)}
    kinds = "capped", "aided", "restarted", "given_up", "unfinished", "under_way"
    remarks = [say(f"results.{kind}", n=int(row[kind])) for kind in kinds if row[kind] > 0]
    wins = say("results.wins", **rate)
    lines = [", ".join([wins, *remarks])]
    if group.is_people:
        players = rows["player"].nunique()
        hands = "results.hands_by_players" if players > 1 else "results.hands"
        lines = [wins, "; ".join([say(hands, n=len(rows), players=players), *remarks])]
    return [*lines, Words().rules(group.rules)] if with_rules else lines


def missing_returns(groups: Mapping[str, Group]) -> list[str]:
    """A question about each strategy that never made a move."""
    return [
        say("results.never_moved", name=name)
        for name, group in groups.items()
        if group.rows["given_up"].max() > 0 and not (group.rows["moves"].any() or group.is_people)
    ]
