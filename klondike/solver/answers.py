"""Whether a position can be won, and how."""

import reprlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import SupportsIndex

from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.kernels.search.position import encode
from klondike.solver.searching import MEMORY, SECONDS, Limits, Search
from klondike.solver.tidying import solution

VERDICTS = {True: "winnable", False: "unwinnable", None: "unknown"}


@dataclass(frozen=True, init=False)
class Answer:
    """What the solver found out about a position. Its ``game`` is that position."""

    winnable: bool | None  # None if a limit ran out first
    moves: list[Move]
    states: int  # how many positions the search visited

    def __init__(
        self,
        winnable: bool | None,
        moves: list[Move] | Callable[[], list[Move]],
        states: int,
        game: Game | None = None,
    ) -> None:
        vars(self).update(winnable=winnable, _moves=moves, states=states, _game=game)

    @cached_property  # type: ignore[no-redef]
    def moves(self) -> list[Move]:
        """A win from that position, if there is one. It is tidied when it is first read."""
        moves: list[Move] | Callable[[], list[Move]] = vars(self)["_moves"]
        return moves() if callable(moves) else moves

    @property
    def game(self) -> Game:
        """A fresh copy of the game as it was asked about, in which ``moves`` can be played."""
        game: Game | None = vars(self)["_game"]
        if game is None:
            raise AttributeError("this answer was not made by solve, so it has no game")
        return game.copy()

    @property
    def deal(self) -> Deal:
        return self.game.deal

    @property
    def rules(self) -> Rules:
        return self.game.rules

    def __repr__(self) -> str:
        searched = f"{self.states:,} state{'s' * (self.states != 1)} searched"
        if self.winnable is None:
            return f"Unknown: a limit ran out ({searched})"
        if not self.winnable:
            return f"Not winnable, whatever is played ({searched})"
        if not self.moves:
            return "Already won"
        opening = " ".join(self.moves[:8]) + " ..." * (len(self.moves) > 8)
        length = f"{len(self.moves)} move{'s' * (len(self.moves) != 1)}"
        return f"Winnable in {length} ({searched}): {opening}"

    def __bool__(self) -> bool:
        raise TypeError("an answer is neither true nor false: look at its .winnable")


def solve(
    game: Game | Deal | int,
    seconds: float | None = SECONDS,
    *,
    rules: Rules | None = None,
    states: int | None = None,
    memory: int = MEMORY,
) -> Answer:
    """Can this game still be won by a player who sees every card?

    ``game`` is a Game at any position, which is left as it is, or a Deal or seed to be played
    under ``rules``. The answer is unknown if the ``seconds``, the ``states`` or the ``memory``
    (in bytes) run out. With ``seconds=None`` it is the same on every machine.
    """
    if not isinstance(game, Game | Deal | SupportsIndex | str):  # as_game explains about text
        raise TypeError(f"solve needs a Game, a Deal or a seed, not {reprlib.repr(game)}")
    if isinstance(seconds, Rules):  # Game and play take the rules second
        raise TypeError("the second argument is the time limit: write solve(deal, rules=...)")
    game = as_game(game, rules).copy()  # a board may move on while the search runs
    limits, search = Limits(seconds, states, memory), Search(encode(game.view, game.deal))
    winnable = search.run(limits)
    if not winnable:
        return Answer(winnable, [], search.states, game)
    moves = partial(solution, game.view, game.deal, search.path, limits.seconds_left)
    return Answer(True, moves, search.states, game)


def decide(
    game: Game,
    *,
    seconds: float | None = SECONDS,
    states: int | None = None,
    memory: int = MEMORY,
    stop: threading.Event | None = None,
) -> tuple[bool | None, int]:
    """The verdict and the states of ``solve``, without the moves. Setting ``stop`` ends it."""
    limits, search = Limits(seconds, states, memory, stop), Search(encode(game.view, game.deal))
    return search.run(limits), search.states
