"""The move that threw a win away."""

import reprlib
from dataclasses import dataclass
from typing import Literal

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.kernels.search.position import encode
from klondike.solver.searching import SECONDS, Limits, Search
from klondike.solver.tidying import solution


@dataclass(frozen=True)
class Mistake:
    """Where a game was lost. ``index`` and ``move`` are None unless the verdict is "found"."""

    verdict: Literal["found", "still winnable", "never winnable", "unknown"]
    index: int | None = None  # into game.moves: winnable before this move, and not after it
    move: Move | None = None
    better: Move | None = None  # keeps the win, in place of that move or of stopping; None if won

    def __repr__(self) -> str:
        if self.index is not None:
            return (
                f"Move {self.index + 1}, {self.move}, threw the win away; "
                f"{self.better} would have kept it"
            )
        if self.better is not None:
            return f"Play stopped while the game could still be won; {self.better} goes on"
        return {
            "still winnable": "No mistake: the game was won",
            "never winnable": "No mistake: this deal could never be won",
            "unknown": "Unknown: a limit ran out",
        }[self.verdict]


def find_mistake(
    game: Game, seconds: float | None = SECONDS, *, states: int | None = None
) -> Mistake:
    """The move of a played game that threw the win away, and one that would have kept it.

    If play stopped while the game could be won, ``better`` is a move that goes on.
    ``seconds`` and ``states`` bound the whole call. Like ``solve``, it sees every card.
    """
    if not isinstance(game, Game):
        raise TypeError(f"find_mistake needs a Game that was played, not {reprlib.repr(game)}")
    game = game.copy()  # a board may move on while the search runs
    moves, views, limits = game.moves, game.views, Limits(seconds, states)
    # The game is winnable after `low` moves and not after `high`. A loss is for good, so bisect.
    low, high, middle = -1, len(moves) + 1, len(moves)
    while high - low > 1:
        search = Search(encode(views[middle], game.deal))
        winnable = search.run(limits)
        if winnable is None:
            return Mistake("unknown")
        if winnable:
            low, path = middle, search.path
        else:
            high = middle
        middle = (low + high) // 2
    if high == 0:
        return Mistake("never winnable")
    better = next(iter(solution(views[low], game.deal, path, limits.seconds_left)), None)
    if low == len(moves):
        return Mistake("still winnable", better=better)
    return Mistake("found", low, moves[low], better)
