"""Strategies that give each useful move a score, and how such a strategy picks its move."""

import math
from collections.abc import Callable, Sequence
from random import Random

from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View
from klondike.strategies.facts import Facts
from klondike.strategies.useful import useful_moves, waste_moves_ahead

Score = Callable[[Facts], float]


class Uncompilable(Exception):
    """A scored strategy has to play in the plain engine. The arguments are its name, and why."""


class Scored:
    """A ``(view, rng)`` strategy made from ``score``, a function of the facts about a move.

    This is the plain statement of what kernels/play.py does at speed.
    """

    def __init__(
        self, score: Score, name: str, *, parts: Sequence[Score] = (), dithers: bool = False
    ) -> None:
        self.score = score
        self.__name__, self.__doc__ = name, score.__doc__
        self.parts = parts or [score]  # the functions that a lesson shows
        self._dithers = dithers  # a draw ties with the best move

    def __call__(self, view: View, rng: Random) -> Move | None:
        scores = {move: self._checked(facts) for move, facts in useful_moves(view).items()}
        best = max(scores.values(), default=-math.inf)
        if best < 0 and self._worth_drawing(view, best if scores else None):
            return DRAW
        ties = [move for move, score in scores.items() if score == best]
        if not ties:
            return None
        if self._dithers and view.can_draw:
            ties.append(DRAW)
        return ties[int(rng.random() * len(ties))] if len(ties) > 1 else ties[0]

    def _worth_drawing(self, view: View, best: float | None) -> bool:
        """Has the stock a card not seen yet, or a better move than the best there is now?"""
        return None in view.stock or any(
            best is None or self._checked(facts) > best for facts in waste_moves_ahead(view)
        )

    def _checked(self, facts: Facts) -> float:
        score = self.score(facts)
        if not hasattr(score, "__float__") or math.isnan(score):
            raise TypeError(f"a score must be a number, not {score!r}")
        if self.score(facts) != score:
            raise ValueError(
                "a scored function must give the same score for the same facts, and ties are "
                "already broken at random. For chance or memory, write a function of (view, rng)"
            )
        return float(score)

    def __repr__(self) -> str:
        return f"<scored strategy {self.__name__}>"


def scored(score: Score) -> Scored:
    """Turn a function that scores a move into a strategy, which runs at compiled speed.

    The useful move with the highest score is played, ties at random. A negative score means
    "rather draw": such a move is played only when the whole stock has nothing better.
    """
    if isinstance(score, Scored) or not callable(score):
        raise TypeError(f"scored needs a function that takes a move, not {score!r}")
    return Scored(score, getattr(score, "__name__", "scored"))
