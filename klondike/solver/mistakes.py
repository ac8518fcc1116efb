"""The move that threw a win away."""

import reprlib
from dataclasses import dataclass
from typing import Literal

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.kernels.search.position import encode
from klondike.languages.catalogue import say
from klondike.solver.searching import SECONDS, Limits, Search
from klondike.solver.shortening import solution


@dataclass(frozen=True)
class Mistake:
    """What ``find_mistake`` found out about a game.

    ``verdict`` says what was proved:

    - ``"found"``: the game could be won before ``move``, which is ``game.moves[index]``, and not
      after it. ``better`` is a move that would have kept the win.
    - ``"still winnable"``: the game was won, or play stopped while it could be. In the second
      case ``better`` is a move that goes on.
    - ``"never winnable"``: the game could not be won from its start.
    - ``"unknown"``: nothing, because a limit ran out.

    ``index``, ``move`` and ``better`` are None where this list does not mention them.
    """

    verdict: Literal["found", "still winnable", "never winnable", "unknown"]
    index: int | None = None
    move: Move | None = None
    better: Move | None = None

    def __repr__(self) -> str:
        if self.index is not None:
            moves = {"move": str(self.move), "better": str(self.better)}
            return say("mistake.found", number=self.index + 1, **moves)
        if self.better is not None:
            return say("mistake.stopped", better=str(self.better))
        keys = {"still winnable": "won", "never winnable": "never_winnable", "unknown": "unknown"}
        return say(f"mistake.{keys[self.verdict]}")


def find_mistake(
    game: Game, seconds: float | None = SECONDS, *, states: int | None = None
) -> Mistake:
    """The move of a played game that threw the win away, and one that would have kept it.

    If play stopped while the game could be won, ``better`` is a move that goes on.
    ``seconds`` and ``states`` bound the whole call. Like ``solve`` it sees every card, so the
    losing move may have been the best guess at the time.

    >>> game = klondike.autoplay(klondike.strategies.random, 3, klondike.Rules(draw=3))
    >>> mistake = klondike.find_mistake(game)
    >>> mistake.verdict, game.moves[mistake.index] == mistake.move
    ('found', True)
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
