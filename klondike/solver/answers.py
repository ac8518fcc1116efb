"""Whether a position can be won, and how."""

import reprlib
import threading
from dataclasses import dataclass
from typing import SupportsIndex

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.solver.searching import MEMORY, Limits, Search
from klondike.solver.solution import solution

VERDICTS = {True: "winnable", False: "unwinnable", None: "unknown"}


@dataclass(frozen=True)
class Answer:
    """What the solver found out about a position."""

    winnable: bool | None  # None if a limit ran out first
    moves: list[Move]  # a win from that position, if there is one
    states: int  # how many positions the search visited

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
    seconds: float | None = 10,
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
    if not isinstance(game, Game | Deal | SupportsIndex):
        raise TypeError(f"solve needs a Game, a Deal or a seed, not {reprlib.repr(game)}")
    if isinstance(seconds, Rules):  # Game and play take the rules second
        raise TypeError("the second argument is the time limit: write solve(deal, rules=...)")
    if not isinstance(game, Game):
        game = Game(game, rules)
    elif rules is not None and rules != game.rules:
        raise ValueError(f"this game has its own rules ({game.rules}): leave out rules=")
    game = game.copy()  # a board may move on while the search runs
    limits, search = Limits(seconds, states, memory), Search(game)
    winnable = search.run(limits)
    return Answer(winnable, solution(game, search, limits) if winnable else [], search.states)


def decide(
    game: Game,
    *,
    seconds: float | None = 10,
    states: int | None = None,
    memory: int = MEMORY,
    stop: threading.Event | None = None,
) -> tuple[bool | None, int]:
    """The verdict and the states of ``solve``, without the moves. Setting ``stop`` ends it."""
    limits, search = Limits(seconds, states, memory, stop), Search(game)
    return search.run(limits), search.states
