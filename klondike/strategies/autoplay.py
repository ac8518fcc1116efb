"""Letting a strategy play one game."""

import reprlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from inspect import isfunction
from random import Random
from typing import Any, Literal

from klondike.engine.cards import Card
from klondike.engine.dead_ends import is_lost
from klondike.engine.deals import Deal, StartPosition
from klondike.engine.game import Game, as_game
from klondike.engine.random import SplitMix64
from klondike.engine.rules import Rules, UnsupportedRule
from klondike.engine.view import View
from klondike.strategies.scored.scoring import Scored, Uncompilable, refuses
from klondike.strategies.scored.useful import ORDER
from klondike.support.blanks import has_blank
from klondike.support.notices import notice
from klondike.support.validation import as_seed, whole_number
from klondike.support.watchdog import Watch

Strategy = Callable[[View, Random], str | None]

GameEnd = Literal["over", "capped", "given up"]  # over is won or lost

MAX_MOVES = 1000
MISSING_RETURN = "Is a `return` missing? A function that returns nothing gives up."


class StrategyError(RuntimeError):
    """A strategy raised an error, exited, or answered with something that is not a legal move.

    ``name`` is the strategy's, and ``deal`` is the one that it failed on, where that is known.
    """

    games: Sequence[int] = ()  # if compiled play failed: which of its decks were in play

    def __init__(self, message: str, name: str = "", deal: Deal | None = None) -> None:
        super().__init__(message)
        self.name, self.deal = name, deal


class _SplitMixRandom(Random):
    """All the methods of ``random.Random``, on the generator that the compiled loop uses too."""

    gauss_next: float | None

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.setstate((a if isinstance(a, int) else Random(a).getrandbits(64), None))

    def getstate(self) -> tuple[Any, ...]:
        return self._generator.state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._generator, self.gauss_next = SplitMix64(state[0]), state[1]

    def random(self) -> float:
        return (self._generator.next() >> 11) / 2**53

    def choice(self, seq: Any) -> Any:
        """As inherited, but quicker, since a simple strategy does little else."""
        return seq[self._generator.next() * len(seq) >> 64]

    def getrandbits(self, k: int) -> int:
        bits = 0
        for _ in range(0, k, 64):
            bits = bits << 64 | self._generator.next()
        return bits >> (-k % 64)


def rng_for(deal: Deal, seed: int) -> Random:
    """A strategy's random numbers follow from ``seed`` and the columns' first top cards."""
    return _SplitMixRandom(rng_state(deal.columns, seed))


def rng_state(columns: Sequence[Sequence[Card]], seed: int) -> int:
    tops = [ORDER[column[-1]] << 6 * i for i, column in enumerate(filter(None, columns))]
    return SplitMix64(seed).next() ^ sum(tops)


def name_of(strategy: Strategy) -> str:
    if not callable(strategy):
        raise TypeError(
            f"a strategy is a scored function or a function of (view, rng), not "
            f"{reprlib.repr(strategy)}"
        )
    name: str = getattr(strategy, "__name__", type(strategy).__name__)
    if isfunction(strategy) and str(strategy.__module__).startswith("klondike.strategies"):
        raise TypeError(f"{name} makes a strategy, so call it first: strategies.{name}()")
    return name


def as_max_moves(value: object) -> int:
    return whole_number(value, "max_moves", 1, 1_000_000)


def play_out(
    strategy: Strategy, name: str, game: Game, seed: int, max_moves: int, watch: Watch
) -> GameEnd:
    """Play on until the game is won, lost or given up, or the move cap stops it.

    A scored strategy ends by itself, so even in a lost game it puts back what was taken back.
    """
    rng, capped = rng_for(game.deal, seed), False
    watch.on(name, partial(_place, game))
    alive = len(game.moves)  # the game is not taken back to before this move
    cap, ends_itself = alive + max_moves, isinstance(strategy, Scored)
    for count in range(alive, cap + 1):
        view = game.view
        if view.won:
            return "over"
        if count > 1.3 * alive + 40 and not ends_itself:  # asking costs as much as many moves
            if is_lost(view):
                break
            alive = count
        try:
            move = strategy(view, rng)
            capped = move is not None and count == cap
            if move is None or capped:
                break
            game.play(move)
        except (Exception, SystemExit) as error:
            if is_lost(view):  # the game was over, and it should not have been asked
                break
            raise StrategyError(_blame(strategy, name, game, error), name, game.deal) from error
    if not is_lost(game.view):
        return "capped" if capped else "given up"
    if not ends_itself:  # a lost game stays lost, so halving finds the move at which it ended
        game.rewind(bisect_left(game.views, True, alive, key=is_lost), forget=True)
    return "over"


def deal_name(deal: Deal) -> str:
    return repr(deal) if deal.seed is None else str(deal.seed)


def _place(game: Game) -> str:
    return f"on deal {deal_name(game.deal)} ({game.rules}) at move {len(game.moves) + 1}"


def _blame(strategy: Strategy, name: str, game: Game, error: BaseException) -> str:
    message = f"strategy {name!r} failed {_place(game)}: {type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        message += "\nTo give up a game, return None."
    elif _has_blank(strategy):
        message += "\nNot answered yet: replace each ... with your answer."
    elif isinstance(error, TypeError) and refuses(strategy, "view", "rng"):
        message += "\nA strategy takes (view, rng)"
        if not refuses(strategy, "move"):
            message += "; a function of one move needs @klondike.scored"
        message += "."
    return message


def _has_blank(strategy: Strategy) -> bool:
    """Does the function still use ``...`` as a value, or a global that is set to it?"""
    function = strategy.score if isinstance(strategy, Scored) else strategy
    if not isfunction(function):
        return False
    code = function.__code__
    return has_blank(code) or any(function.__globals__.get(name) is ... for name in code.co_names)


@contextmanager
def exit_as_error(name: str) -> Iterator[None]:
    """``sys.exit()`` in a strategy must not end the program as if all were well."""
    try:
        yield
    except SystemExit as error:
        raise StrategyError(f"strategy {name!r} failed: it called sys.exit()", name) from error


def _play_compiled(
    strategy: Strategy, game: Game, seed: int, max_moves: int, watch: Watch
) -> GameEnd | None:
    """Let a scored strategy finish a game that is under way. None leaves it to the plain engine.

    That one plays whatever cannot be compiled, and names the move at which a function fails.
    """
    if isinstance(strategy, Scored) and (game.moves or isinstance(game.deal, StartPosition)):
        from klondike.strategies.scored.rollouts import remaining_moves

        watch.on(strategy.__name__, partial(_place, game))
        with suppress(Uncompilable, UnsupportedRule, StrategyError, SystemExit):
            moves, capped = remaining_moves(strategy, game, seed, max_moves)
            for move in moves:
                game.play(move)
            return "capped" if capped else "over"
    return None


def autoplay(
    strategy: Strategy,
    deal: Deal | int | View | Game,
    rules: Rules | None = None,
    seed: int = 0,
    *,
    max_moves: int = MAX_MOVES,
) -> Game:
    """Let a strategy play until the game is won, lost or given up, and return the game.

    ``deal`` is a seed, a Deal, a position in which every card is named, or a Game, of which a copy
    is played on. ``seed`` steers the strategy's random choices, and a notice says if ``max_moves``
    stopped it. With the same arguments this is, move for move, the game that ``compare`` played.

    >>> klondike.autoplay(klondike.strategies.tips(), 3, klondike.Rules(draw=3)).status
    'lost'
    """
    name, start = name_of(strategy), as_game(deal, rules)
    game = Game.from_moves(start.deal, start.rules, start.moves)
    seed, max_moves = as_seed(seed), as_max_moves(max_moves)
    with Watch() as watch:
        ending = _play_compiled(strategy, game, seed, max_moves, watch)
        ending = ending or play_out(strategy, name, game, seed, max_moves, watch)
    if ending == "capped":
        notice(f"{name} was stopped, unfinished, at max_moves={max_moves}")
    elif ending == "given up" and game.moves == start.moves and not isinstance(strategy, Scored):
        notice(f"Strategy {name!r} gave up before its first move. {MISSING_RETURN}")
    game.player = None if start.moves else name
    return game
