"""The move that threw a win away."""

import reprlib
from dataclasses import dataclass
from typing import Literal

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.solver.searching import Limits, Search
from klondike.solver.solution import solution


@dataclass(frozen=True)
class Mistake:
    """Where a game was lost. The last three fields are None unless the verdict is "found"."""

    verdict: Literal["found", "still winnable", "never winnable", "unknown"]
    index: int | None = None  # into game.moves: winnable before this move, and not after it
    move: Move | None = None
    better: Move | None = None  # a move in its place that keeps the game winnable

    def __repr__(self) -> str:
        if self.index is not None:
            return (
                f"Move {self.index + 1}, {self.move}, threw the win away; "
                f"{self.better} would have kept it"
            )
        return {
            "still winnable": "No mistake: the win was never thrown away",
            "never winnable": "No mistake: this deal could never be won",
            "unknown": "Unknown: a limit ran out",
        }[self.verdict]


def find_mistake(game: Game, seconds: float | None = 10, *, states: int | None = None) -> Mistake:
    """The move of a played game that threw the win away, and one that would have kept it.

    ``seconds`` and ``states`` bound the whole call. Like ``solve``, it sees every card.
    """
    if not isinstance(game, Game):
        raise TypeError(f"find_mistake needs a Game that was played, not {reprlib.repr(game)}")
    game = game.copy()  # a board may move on while the search runs
    moves, limits = game.moves, Limits(seconds, states)
    # The game is winnable after `low` moves and not after `high`. A loss is for good, so bisect.
    low, high, middle = -1, len(moves) + 1, len(moves)
    while high - low > 1:
        search = Search(_after(game, middle))
        winnable = search.run(limits)
        if winnable is None:
            return Mistake("unknown")
        if winnable:
            low, won = middle, search
        else:
            high = middle
        middle = (low + high) // 2
    if low == len(moves):
        return Mistake("still winnable")
    if high == 0:
        return Mistake("never winnable")
    return Mistake("found", low, moves[low], solution(_after(game, low), won, limits)[0])


def _after(game: Game, count: int) -> Game:
    """The game as it stood after its first ``count`` moves."""
    earlier = game.copy()
    earlier.rewind(count)
    return earlier
