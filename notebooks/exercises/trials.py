"""The games that checks play."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from functools import cache
from typing import Any

import klondike
from klondike import Facts, Rules, Scored, Strategy, StrategyError, autoplay, strategies
from klondike.course import NotYet, need

from .answers import score


def trial(players: Mapping[str, Strategy], deals: int | range, rules: Rules) -> "klondike.Results":
    """A check's own games, which are played with no progress bar."""
    return klondike.compare(players, deals, rules, progress=False)


def trial_of_answer(answer: Scored, deals: int | range, rules: Rules) -> "klondike.Results":
    """The games of a student's strategy, called "yours". A slow one gets a progress bar."""
    try:
        return klondike.compare({"yours": answer}, deals, rules, executor=_ThisThread())
    except StrategyError as error:
        raise NotYet(f"Your {error}") from None


class _ThisThread(Executor):
    """Keeps a student's code out of other processes, which the time limit cannot see."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(*arguments, **named))
        return future


@cache
def moves_met(rules: Rules) -> list[Facts]:
    """The facts of every useful move in some games of the control."""
    games = (autoplay(strategies.tips(), deal, rules) for deal in range(20))
    views = (view for game in games for view in game.views)
    return [facts for view in views for facts in klondike.useful_moves(view).values()]


def scores_by_depth(function: Any) -> tuple[list[float], list[list[float]]]:
    """The scores of moves that turn up no card, and of those that do with 1 to 6 cards hidden."""
    scores = defaultdict(list)
    for move in moves_met(Rules()):
        points = score(function, move)
        need(
            score(function, move) == points,
            "The same move must always get the same score. Ties are already broken at random.",
        )
        scores[move.hidden if move.reveals else 0].append(points)
    return scores[0], [scores[depth] for depth in range(1, 7)]
