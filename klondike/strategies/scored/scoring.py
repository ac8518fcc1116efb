"""Strategies that give each useful move a score, and how such a strategy picks its move."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from random import Random

from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View
from klondike.strategies.scored.facts import OPEN_FACTS, Facts, facts_on_demand, refuse_as_key
from klondike.strategies.scored.useful import Option, options, options_ahead
from klondike.support.printing import PrintLimit


class Never(Enum):
    """``klondike.NEVER`` is the score of a move that may not be played. Adding to it leaves it so.

    >>> @klondike.scored
    ... def no_kings(move):
    ...     return klondike.NEVER if move.rank == 13 else 0
    >>> any(move.startswith("K") for move in klondike.autoplay(no_kings, 1).moves)
    False
    """

    NEVER = "NEVER"

    def __add__(self, other: object) -> "Never":
        return self

    __radd__ = __sub__ = __add__

    def __repr__(self) -> str:
        return self.name


NEVER = Never.NEVER
Score = Callable[[Facts], float | Never]


class Uncompilable(Exception):
    """A scored strategy has to play in the plain engine. The arguments are its name, and why."""


class Scored:
    """A ``(view, rng)`` strategy made from ``score``, a function of the facts about a move.

    ``parts`` are the functions that ``score`` adds up, which a lesson shows. With
    ``draws_at_random``, a draw ties with the best move.

    This is the plain statement of what kernels/scored/ does at speed.

    >>> facts = klondike.useful_moves(klondike.Game(1).view).values()
    >>> [klondike.strategies.expert.score(move) for move in facts]
    [201]
    """

    def __init__(
        self, score: Score, name: str, *, parts: Sequence[Score] = (), draws_at_random: bool = False
    ) -> None:
        self.score = score
        self.__name__, self.__doc__ = name, score.__doc__
        self.parts = parts or [score]
        self.draws_at_random = draws_at_random
        self._printing = print_limit(name)

    def __call__(self, view: View, rng: Random) -> Move | None:
        now, unseen = options(view), None in view.stock
        if unseen and not now:
            return DRAW
        with self._printing.applied():
            scores = dict(self._scores(now))
            if not scores:
                return DRAW if unseen or any(self._scores(options_ahead(view))) else None
            best = max(scores.values())
            if best < 0:
                ahead = self._scores(options_ahead(view))
                if unseen or any(score > best for _, score in ahead):
                    return DRAW
        ties = [move for move, score in scores.items() if score == best]
        if self.draws_at_random and view.can_draw:
            ties.append(DRAW)
        return ties[int(rng.random() * len(ties))] if len(ties) > 1 else ties[0]

    def _scores(self, offered: Iterable[Option]) -> Iterator[tuple[Move, float]]:
        """The moves that are not forbidden, with their scores.

        A card that fits another column is offered that too, if its score looked at the first.
        """
        for option in offered:
            if (score := checked_score(self.score, option.facts())) is not NEVER:
                yield option.move, score
            if option.target_read and len(option.targets) > 1:
                yield from self._scores([option.to_other_column()])

    def __repr__(self) -> str:
        return f"<scored strategy {self.__name__}>"


def checked_score(function: Score, facts: Facts) -> float | Never:
    score = function(facts)
    if score is None:
        raise TypeError(
            "a score must be a number, not None. Is a `return` missing? Every way through "
            "the function must return a score"
        )
    if shape := getattr(score, "shape", ()):
        raise TypeError(
            f"a score must be one number, not an array of shape {shape}. Add its numbers up with "
            ".sum(), or take the only one with .item()"
        )
    if score is not NEVER and (not hasattr(score, "__float__") or math.isnan(score)):
        raise TypeError(f"a score must be a number, not {score!r}")
    if function(facts) != score:
        raise ValueError(
            "a scored function must give the same score for the same facts, and ties are "
            "already broken at random. For chance or memory, write a function of (view, rng)"
        )
    if facts.__dict__.pop("_printed", False):
        _check_text_is_no_key(function, facts)
    return score if score is NEVER else float(score)


def _check_text_is_no_key(function: Score, facts: Facts) -> None:
    """Asked once more, it must read the same open facts. If not, it found its answer in a cache."""
    values = vars(facts)
    read = values.keys() & OPEN_FACTS
    if not facts.rules.passes:
        read.discard("passes_left")  # which is then given, and never looked up
    if read:
        unread = {name: value for name, value in values.items() if name not in read}
        function(again := facts_on_demand(values["_lookup"], unread))
        if not read <= vars(again).keys():
            refuse_as_key(facts)


def print_limit(name: str) -> PrintLimit:
    return PrintLimit(
        f"... {name} is asked twice about each of very many moves, so the rest of what it "
        "prints is left out."
    )


def refuses(function: Callable[..., object], *arguments: str) -> bool:
    """Does its signature rule out a call with these arguments?"""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except (TypeError, ValueError) as error:
        return isinstance(error, TypeError)  # the other says that it has no signature
    return False


def scored(score: Score) -> Scored:
    """Turn a function that scores a move into a strategy, which runs at compiled speed.

    The useful move with the highest score is played, ties at random. A negative score means
    "rather draw": such a move is played only when the whole stock has nothing better. A move
    whose score is ``klondike.NEVER`` is not played at all.

    >>> @klondike.scored
    ... def digger(move):
    ...     return move.hidden if move.reveals else 0
    >>> klondike.autoplay(digger, 1).moves[:2]
    [TD>6, JS>2]
    """
    if isinstance(score, Scored) or not callable(score):
        raise TypeError(f"scored needs a function that takes a move, not {score!r}")
    name = getattr(score, "__name__", "scored")
    if inspect.isfunction(score) and refuses(score, "move"):
        raise TypeError(
            f"a scored function takes one move and returns its score, but this is {name}"
            f"{inspect.signature(score, follow_wrapped=False)}. A function of (view, rng) is a "
            "strategy already: leave out @klondike.scored"
        )
    return Scored(score, name)
