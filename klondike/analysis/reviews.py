"""Bad luck or bad play: what each move of a game did to the chance of a win."""

import math
import reprlib
from collections.abc import Callable, Hashable
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from klondike.analysis import plot
from klondike.analysis.chances import EFFORT, SAMPLES, Estimate, corrected
from klondike.analysis.outlook import Outlook
from klondike.engine.dead_ends import within_reach
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.solver import Mistake, find_mistake
from klondike.support.progress import progress_bar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MARKS = 3
_LEAST_COST = 0.05  # of a move that is looked into
_MOST_SUSPECTS = 8
_SECOND_EFFORT, _SECOND_SAMPLES = 1000, 1000
_LEAST_LEAD, _STANDARD_ERRORS = 0.02, 3  # the better line leads by both, on the second look
_STATES = 3_000_000  # for the solver. Unlike a time limit, this gives the same answer everywhere


class Mark(NamedTuple):
    """A bad choice. ``line`` is lookahead's plan in its place."""

    number: int  # of the move, from 1
    move: Move
    cost: float
    line: list[Move]

    @property
    def better(self) -> Move:
        return self.line[0]


class Review:
    """What ``review`` returns. In ``table``, before + choice + luck = chance for every move."""

    def __init__(
        self, game: Game, start: float, table: pd.DataFrame, marks: list[Mark], hindsight: Mistake
    ) -> None:
        self.game, self.start, self.table = game, start, table
        self.marks, self.hindsight = marks, hindsight

    def points(self) -> dict[str, str]:
        """The start and the end, and what lies between, rounded so that they add up."""
        start, choices = round(100 * self.start), round(100 * self.table["choice"].sum())
        end = round(100 * [self.start, *self.table["chance"]][-1])
        changes = {"choices": choices, "cards": end - start - choices}
        signed = {name: f"{n:+}".replace("-", "−") if n else "0" for name, n in changes.items()}
        return {"start": str(start), "end": str(end), **signed}

    def plot(self, ax: "Axes | None" = None, *, title: str | None = None) -> "Axes":
        """The chance through the game, with the worst choices and the solver's hindsight."""
        return plot.draw(self, ax, plot.english, title)

    def __repr__(self) -> str:
        lines = [repr(self.game).splitlines()[0], plot.english("title", **self.points())]
        for mark in self.marks:
            cost = f"cost about {100 * mark.cost:.0f} points"
            lines.append(f"Move {mark.number}, {mark.move}, {cost}; better: {_in_brief(mark.line)}")
        lines += ["No move was clearly a bad bet"] * (not self.marks)
        return "\n".join([*lines, f"Seeing every card: {self.hindsight}"])


def review(game: Game, *, progress: bool = True) -> Review:
    """Follow ``chance`` through a played game, and split each change into choice and luck."""
    if not isinstance(game, Game):
        raise TypeError(
            f"review needs a Game that was played, such as board.game, not {reprlib.repr(game)}"
        )
    game = game.copy()  # a board may move on meanwhile
    with progress_bar(len(game.moves), "moves", progress) as advance:
        return assess(game, advance)


class _Prospect(NamedTuple):
    """A chance, and what it rests on: this move from the view, or if None, lookahead's line."""

    chance: float
    view: View
    move: Move | None = None


def assess(game: Game, advance: Callable[[int], object]) -> Review:
    """``advance`` is told how many more moves are done.

    It works back from the end. Lookahead's search is bounded, and a player may find a better line:
    so a position is worth at least what was reached from it before the next news.
    """
    views, moves, estimates = game.views, game.moves, {}

    def estimate(view: View) -> _Prospect:
        if (key := _alike(view)) not in estimates:
            estimates[key] = Estimate(view).chance
        return _Prospect(estimates[key], view)

    after, rows, suspects = estimate(game.view), [], []
    for i, move in reversed(list(enumerate(moves))):
        own = estimate(views[i])
        chosen = _before_news(own, move) if _is_news(views[i], views[i + 1]) else after
        before = own if own.chance > chosen.chance else chosen
        choice, luck = chosen.chance - before.chance, after.chance - chosen.chance
        rows.append((move, before.chance, choice, luck, after.chance))
        suspects += [(choice, i, chosen)] * (choice <= -_LEAST_COST)
        after = before
        advance(1)
    numbers = pd.RangeIndex(1, len(moves) + 1, name="number")
    table = pd.DataFrame(rows[::-1], numbers, ["move", "before", "choice", "luck", "chance"])

    confirmed = (
        Mark(i + 1, moves[i], -choice, line)
        for choice, i, chosen in sorted(suspects)[:_MOST_SUSPECTS]
        if (line := _clearly_better(views[i], moves[i], chosen))
    )
    marks = list(islice(confirmed, _MOST_MARKS))
    better = {mark.number: mark.better for mark in marks}
    table["better"] = pd.Series([better.get(number) for number in numbers], numbers, object)

    hindsight = find_mistake(game, seconds=None, states=_STATES)
    winnable = [_winnable(hindsight, number) for number in numbers]
    table["winnable"] = pd.array(winnable, "boolean")
    return Review(game, after.chance, table, marks, hindsight)


def _alike(view: View) -> Hashable:
    """The same for views that differ only by draws which cost nothing and show nothing."""
    if view.rules.passes:
        return view
    cards = view.waste + view.stock
    return view.columns, view.foundations, view.best, cards, frozenset(within_reach(view))


def _unknown(view: View) -> int:
    return sum(view.hidden) + view.stock.count(None)


def _is_news(view: View, then: View) -> bool:
    """The last unseen card is no surprise."""
    return _unknown(view) > max(_unknown(then), 1)


def _before_news(start: _Prospect, move: Move) -> _Prospect:
    """The chance once the move is made, but before the cards that it shows are looked at."""
    outlook = Outlook(start.view, EFFORT)
    if outlook.blind and move.card is None:  # just what lookahead does
        return start
    share = float(outlook.rewards(outlook.line_of(move), SAMPLES, 0).mean())
    return _Prospect(corrected(outlook, share), start.view, move)


def _clearly_better(view: View, move: Move, chosen: _Prospect) -> list[Move]:
    """Lookahead's line, if it beats the move on fresh deals, which had no say in the suspicion."""
    here, there = Outlook(view, _SECOND_EFFORT), Outlook(chosen.view, _SECOND_EFFORT)
    line = here.moves()
    if not line or line[0] == move:
        return []
    played = there.line_of(chosen.move) if chosen.move else there.line
    lead = here.rewards(here.line, _SECOND_SAMPLES, 1) - there.rewards(played, _SECOND_SAMPLES, 1)
    noise = _STANDARD_ERRORS * lead.std() / math.sqrt(_SECOND_SAMPLES)
    return line if lead.mean() > _LEAST_LEAD + noise else []


def _winnable(hindsight: Mistake, number: int) -> bool | None:
    """After this many moves, for a player who sees every card."""
    if hindsight.index is not None:
        return number <= hindsight.index
    return {"still winnable": True, "never winnable": False}.get(hindsight.verdict)


def _in_brief(line: list[Move]) -> str:
    runs = [(move, len(list(same))) for move, same in groupby(line)]
    parts = [move if count == 1 else f"{count} draws" for move, count in runs]
    return ", ".join(parts[:6] + ["..."] * (len(parts) > 6))
