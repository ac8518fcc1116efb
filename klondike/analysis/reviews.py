"""Bad luck or bad play: what each move of a game did to the chance of a win."""

import math
import reprlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from klondike.analysis import plot
from klondike.analysis.chances import CALIBRATED_DRAWS, Outlook
from klondike.engine.dead_ends import ANY_DEAL
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.experiments.progress import progress_bar
from klondike.kernels import jit
from klondike.kernels.lookahead import SUPPORTED_RULES
from klondike.languages.catalogue import Words, say
from klondike.solver import Mistake, find_mistake
from klondike.solver.path_moves import to_moves
from klondike.strategies.planning.sampling import unseen_count, without_free_draws

_MOST_MARKS = 3
_LEAST_COST = 0.05  # of a move that is looked into
_MOST_SUSPECTS = 8
_SECOND_EFFORT, _SECOND_SAMPLES = 1000, 1000
_LEAST_LEAD, _STANDARD_ERRORS = 0.02, 3  # the better line leads by both, on the second look
_STATES = 3_000_000  # for the solver. Unlike a time limit, this gives the same answer everywhere


class Mark(NamedTuple):
    """One of the worst choices of a game."""

    number: int  #: The move's number, from 1.
    move: Move
    cost: float  #: How much it lowered the chance of a win.
    line: list[Move]  #: Lookahead's plan in its place, whose first move is ``better``.

    @property
    def better(self) -> Move:
        return self.line[0]


@dataclass(eq=False)
class Review:
    """What ``review`` returns. In ``table``, before + choice + luck = chance for every move."""

    game: Game
    start: float  #: The chance of a win before the first move.
    table: pd.DataFrame  #: A row for each move, numbered from 1.
    marks: list[Mark]  #: The worst choices, three at most.
    hindsight: Mistake  #: What the solver says, seeing every card.

    def points(self) -> dict[str, str]:
        """The start and the end in percent, and the sums of choice and luck, rounded to add up."""
        start, choices = round(100 * self.start), round(100 * self.table["choice"].sum())
        end = round(100 * [self.start, *self.table["chance"]][-1])
        changes = {"choices": choices, "cards": end - start - choices}
        signed = {name: f"{n:+}".replace("-", "−") if n else "0" for name, n in changes.items()}
        return {"start": str(start), "end": str(end), **signed}

    def summary(self, lang: str | None = None) -> list[str]:
        """Sentences on how the chance changed, and on whether choices or cards were the cause."""
        words, (choice, luck) = Words(lang), self.table[["choice", "luck"]].sum()
        if min(choice, luck) > -_LEAST_COST:
            blame = "neither"
        elif choice < luck:
            blame = "only_choices" if luck > _LEAST_COST else "choices"
        else:
            blame = "cards"
        end = [self.start, *self.table["chance"]][-1]
        keys, draw = ["review.course", f"review.blame_{blame}"], self.game.rules.draw
        if draw not in CALIBRATED_DRAWS:
            keys.append("review.uncalibrated")
        return [words(key, start=self.start, end=end, draw=draw) for key in keys]

    def plot(
        self, ax: Axes | None = None, *, title: str | None = None, lang: str | None = None
    ) -> Axes:
        """The chance through the game, with the worst choices and the solver's hindsight."""
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.subplots(figsize=plot.SIZE, layout="constrained")[1]
        winnable = [_winnable(self.hindsight, number) for number in range(len(self.table) + 1)]
        plot.draw(ax, self.table, self.start, winnable, Words(lang))
        plot.explain(ax, [title] if title else self.summary(lang), self._caption(Words(lang)))
        return ax

    def describe(self, mark: Mark, lang: str | None = None) -> tuple[str, str]:
        """Two sentences: what a marked move cost, and the better plan as far as its first card."""
        words, before = Words(lang), self.table["before"][mark.number]
        card_move = next((move for move in mark.line if move.card), None)
        plan = "look" if card_move is None else "play" if card_move == mark.better else "draw_then"
        cost = words("review.cost", **mark._asdict(), before=before, after=before - mark.cost)
        return cost, words(f"review.{plan}", better=card_move)

    def __repr__(self) -> str:
        heading = say(f"review.{self.game.status}", n=len(self.game.moves))
        marks = [" ".join(self.describe(mark)) for mark in self.marks] or [say("review.no_bad_bet")]
        lines = [f"{self._caption(Words())}, {heading}", " ".join(self.summary()), *marks]
        return "\n".join([*lines, say("review.hindsight", mistake=repr(self.hindsight))])

    def _caption(self, words: Words) -> str:
        seed, rules = self.game.deal.seed, self.game.rules
        return words("review.game" if seed is None else "review.deal", seed=str(seed), rules=rules)


def review(game: Game, *, progress: bool = True) -> Review:
    """Follow ``chance`` through a played game, and split each change into choice and luck.

    ``progress=False`` hides the progress bar.

    >>> game = klondike.Game.from_moves(2, klondike.Rules(draw=3), ["6S>7", "draw"])
    >>> list(klondike.review(game).table.columns)
    ['move', 'before', 'choice', 'luck', 'chance', 'better', 'winnable']
    """
    sys.audit("klondike.lookahead", "review")  # a tournament listens
    if not isinstance(game, Game):
        raise TypeError(
            f"review needs a Game that was played, such as board.game, not {reprlib.repr(game)}"
        )
    game.rules.require(SUPPORTED_RULES, "review")
    game = game.copy()  # a board may move on meanwhile
    with jit.announced(), progress_bar(len(game.moves), "moves", progress) as advance:
        return assess(game, lambda _: advance(1))


class _Chance(NamedTuple):
    """A chance, and what it rests on: this move from the view, or if None, lookahead's line."""

    chance: float
    view: View
    move: Move | None = None


def assess(game: Game, report: Callable[[int], object]) -> Review:
    """After each move, ``report`` is told how many are done.

    It works back from the end. Lookahead's search is bounded, and a player may find a better line:
    so a position is worth at least what was reached from it before the next news.
    """
    views, moves, estimates = game.views, game.moves, {}

    def estimate(view: View) -> _Chance:
        if (key := without_free_draws(view)) not in estimates:
            estimates[key] = Outlook(view).chance()
        return _Chance(estimates[key], view)

    after, rows, suspects = estimate(game.view), [], []
    for i, move in reversed(list(enumerate(moves))):
        own = estimate(views[i])
        chosen = _before_news(own, move) if _is_news(views[i], views[i + 1]) else after
        before = own if own.chance > chosen.chance else chosen
        choice, luck = chosen.chance - before.chance, after.chance - chosen.chance
        rows.append((move, before.chance, choice, luck, after.chance))
        if choice <= -_LEAST_COST:
            suspects.append((choice, i, chosen))
        after = before
        report(len(rows))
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


def _is_news(view: View, then: View) -> bool:
    """The last unseen card is no surprise."""
    return unseen_count(view) > max(unseen_count(then), 1)


def _before_news(start: _Chance, move: Move) -> _Chance:
    """The chance once the move is made, but before the cards that it shows are looked at."""
    outlook = Outlook(start.view)
    if outlook.only_looks and move.card is None:  # just what lookahead does
        return start
    return _Chance(outlook.chance_after(outlook.line_of(move)), start.view, move)


def _clearly_better(view: View, move: Move, chosen: _Chance) -> list[Move]:
    """Lookahead's line, if it beats the move on fresh deals, which had no say in the suspicion."""
    here, there = Outlook(view, _SECOND_EFFORT), Outlook(chosen.view, _SECOND_EFFORT)
    line = [each for each, _ in to_moves(view, ANY_DEAL, here.line or [])]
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
