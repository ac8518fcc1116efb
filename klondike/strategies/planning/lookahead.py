"""The strongest built-in strategy, which imagines the unseen cards and plays ahead."""

import sys
from collections.abc import Callable
from random import Random
from weakref import WeakKeyDictionary

from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.strategies.autoplay import Strategy
from klondike.support.validation import whole_number

DEFAULT_EFFORT, MAX_EFFORT = 1000, 1_000_000


class _Lookahead:
    """One decision yields several moves. Each game has its own rng, so they are kept under that."""

    def __init__(self, effort: int) -> None:
        self._effort = effort
        self._plans: WeakKeyDictionary[Random, dict[View, Move]] = WeakKeyDictionary()
        self.__name__ = "lookahead" if effort == DEFAULT_EFFORT else f"lookahead(effort={effort})"

    def __call__(self, view: View, rng: Random) -> Move | None:
        sys.audit("klondike.lookahead", "lookahead")  # a tournament listens
        from klondike.strategies.planning.decision import plan  # loads Numba

        moves = self._plans.get(rng)
        if moves is None or view not in moves:
            moves = self._plans[rng] = plan(view, self._effort, rng, cautious=moves is None)
        return moves.pop(view, None)

    def __reduce__(self) -> tuple[Callable[[int], Strategy], tuple[int]]:
        return lookahead, (self._effort,)

    def __repr__(self) -> str:
        return f"<strategy lookahead(effort={self._effort})>"


def lookahead(effort: int = DEFAULT_EFFORT) -> Strategy:
    """A strategy that searches for lines that turn up a card, and tries them on imagined deals.

    ``effort`` is about how many imagined games it plays for a close decision. It counts work,
    not time, so results repeat on any machine. The strategy never sees a hidden card.
    It refuses ``spaces="any"`` and ``split_runs=False``.

    >>> klondike.autoplay(klondike.strategies.lookahead(effort=1), 7).status
    'won'
    """
    return _Lookahead(whole_number(effort, "effort", 1, MAX_EFFORT))
