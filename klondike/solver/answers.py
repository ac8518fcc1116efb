"""Whether a position can be won, and how."""

import reprlib
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import InitVar, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, SupportsIndex

from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.engine.view import View, after
from klondike.kernels.search.position import encode
from klondike.languages.catalogue import say
from klondike.solver.searching import MEMORY, SECONDS, Limits, Search
from klondike.solver.short_wins import compile_beam, short_win
from klondike.solver.shortening import shortened, solution
from klondike.support.validation import true_or_false

VERDICTS = {True: "winnable", False: "unwinnable", None: "unknown"}
_FIRST_TRY = 20_000  # states for each move that is judged


@dataclass(frozen=True, init=False)
class Answer:
    """What ``solve`` found out about a position.

    ``winnable`` is True, False, or None if a limit ran out first. ``states`` is the number of
    positions that the search visited on the way to that verdict.
    """

    winnable: bool | None
    moves: list[Move]
    states: int
    if not TYPE_CHECKING:
        game: InitVar[Game]  # no field, yet dataclasses.replace hands it on

    def __init__(
        self,
        winnable: bool | None,
        moves: list[Move] | Callable[[], list[Move]],
        states: int,
        game: Game,
    ) -> None:
        vars(self).update(winnable=winnable, _moves=moves, states=states, _game=game)

    @cached_property  # type: ignore[no-redef]
    def moves(self) -> list[Move]:
        """A win from that position, or an empty list. It is worked out when first read."""
        moves: list[Move] | Callable[[], list[Move]] = vars(self)["_moves"]
        return moves() if callable(moves) else moves

    @property
    def game(self) -> Game:
        """A fresh copy of the game as it was asked about, in which ``moves`` can be played."""
        game: Game = vars(self)["_game"]
        return game.copy()

    @property
    def deal(self) -> Deal:
        """The deal of the game that was asked about."""
        return self.game.deal

    @property
    def rules(self) -> Rules:
        """The rules of the game that was asked about."""
        return self.game.rules

    def __repr__(self) -> str:
        if self.winnable and not self.moves:
            return say("answer.already_won", rules=self.rules)
        opening = " ".join(self.moves[:8] + (["..."] if len(self.moves) > 8 else []))
        key = f"answer.{VERDICTS[self.winnable]}"
        counts = {"moves": len(self.moves), "states": self.states}
        return say(key, rules=self.rules, opening=opening, **counts)

    def __bool__(self) -> bool:
        raise TypeError("an answer is neither true nor false: look at its .winnable")


def solve(
    game: Game | View | Deal | int,
    seconds: float | None = SECONDS,
    *,
    rules: Rules | None = None,
    states: int | None = None,
    memory: int = MEMORY,
    short: bool = False,
) -> Answer:
    """Can this game still be won by a player who sees every card?

    ``game`` is a Game at any position, which is left as it is, a View in which every card is
    named, or a Deal or seed to be played under ``rules``.

    The answer is unknown if the ``seconds``, the ``states`` (positions visited) or the ``memory``
    (in bytes, at least 10 MB) run out. The seconds do not count compiling, which happens once.
    With ``seconds=None`` the answer is the same on every machine.

    ``short=True`` spends a moment and up to 40 MB more, within ``seconds``, on finding a win
    with few moves, which need not be the fewest. It never changes the verdict.

    >>> answer = klondike.solve(3, rules=klondike.Rules(draw=3))
    >>> answer.winnable
    True
    >>> klondike.Game.from_moves(3, answer.rules, answer.moves).status
    'won'
    """
    game, short = _game_to_solve(game, seconds, rules, "solve"), true_or_false(short, "short")
    start = encode(game.view, game.deal)
    if short:
        compile_beam()
    limits, search = Limits(seconds, states, memory), Search(start)
    winnable = search.run(limits)
    if not winnable:
        return Answer(winnable, [], search.states, game)
    if short:
        path = shortened(start, search.path, limits.seconds_left)
        return Answer(True, short_win(game, path, limits), search.states, game)
    moves = partial(solution, game.view, game.deal, search.path, limits.seconds_left)
    return Answer(True, moves, search.states, game)


def judge_moves(
    game: Game | View | Deal | int,
    seconds: float | None = SECONDS,
    *,
    rules: Rules | None = None,
    states: int | None = None,
    memory: int = MEMORY,
) -> dict[Move, bool | None]:
    """For each legal move, whether the game can still be won after it.

    The arguments are those of ``solve``, and the limits bound the whole call. A move that was not
    decided within them gets None. True does not say that a move helps: one that can be taken back
    keeps a win too.

    >>> klondike.judge_moves(3, rules=klondike.Rules(draw=3))["draw"]
    True
    """
    game = _game_to_solve(game, seconds, rules, "judge_moves")
    verdicts: dict[Move, bool | None] = dict.fromkeys(game.legal_moves())
    # The position itself is searched too, since a loss there is a loss after every move.
    views = [(None, game.view), *((move, after(game.view, move, game.deal)) for move in verdicts)]
    queue = deque((move, encode(view, game.deal), _FIRST_TRY) for move, view in views)
    limits = Limits(seconds, states, memory)
    while queue and None in verdicts.values() and limits.states > 0 and not limits.expired:
        move, start, allowed = queue.popleft()
        search = Search(start)
        winnable = search.run(limits, allowed)
        if winnable is None and search.states >= allowed:  # a hard move waits for the easy ones
            queue.append((move, start, 10 * allowed))
        elif move is not None:
            verdicts[move] = winnable
        elif winnable is False:
            return dict.fromkeys(verdicts, False)
    return verdicts


def _game_to_solve(
    game: Game | View | Deal | int, seconds: object, rules: Rules | None, caller: str
) -> Game:
    """A copy, because a board may move on while the search runs."""
    if not isinstance(game, Game | View | Deal | SupportsIndex | str):  # as_game explains text
        raise TypeError(f"{caller} needs a Game, View, Deal or seed, not {reprlib.repr(game)}")
    if isinstance(seconds, Rules):  # Game and play take the rules second
        raise TypeError(f"the second argument is the time limit: write {caller}(deal, rules=...)")
    return as_game(game, rules).copy()


def decide(
    game: Game,
    *,
    seconds: float | None = SECONDS,
    states: int | None = None,
    memory: int = MEMORY,
    stop: threading.Event | None = None,
) -> tuple[bool | None, int]:
    """The verdict and the states of ``solve``, without the moves. Setting ``stop`` ends it."""
    start, limits = encode(game.view, game.deal), Limits(seconds, states, memory, stop)
    search = Search(start)
    return search.run(limits), search.states
