"""How a position looks to lookahead: the line that it would take, and rollouts after any line."""

import math
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import Move
from klondike.engine.unseen import guess_waste, unseen_cards
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.cards import TWIN_NUMBER
from klondike.kernels.lookahead import rollouts
from klondike.kernels.lookahead.lines import Scope, tree_for
from klondike.kernels.search.position import (
    DRAW_STEP,
    END,
    LAYOUT,
    ONTO_COLUMN,
    Step,
    blank,
    encode,
)
from klondike.solver.spelling import spell
from klondike.strategies.planning import Choice, few_passes, imagined

_SCOPE = Scope(enough=40, broad=300, most=1500)  # of a rollout's searches


class Outlook:
    """It is ``blind`` while lookahead would only look through the stock, as that is free."""

    def __init__(self, view: View, effort: int) -> None:
        self.view, self._effort = view, effort
        self.blind = None in view.stock + view.waste and not few_passes(view)
        self._look = [DRAW_STEP] * math.ceil(len(view.stock) / view.rules.draw) * self.blind

    @cached_property
    def line(self) -> list[Step] | None:
        """What lookahead would do next; None if it would give up."""
        if self.blind or None in self.view.waste:  # the rest is left to each rollout
            return self._look
        with jit.announced():
            choice = Choice(self.view)
            return choice.path(choice.best(self._effort, Random(0))) if len(choice.lines) else None

    def moves(self) -> list[Move]:
        return [move for move, _ in spell(self.view, imagined(self.view), self.line or [])]

    def line_of(self, move: Move) -> list[Step]:
        """The line that is just this move, which brings news."""
        if move.card is None:
            return self._look or [DRAW_STEP]
        return [TWIN_NUMBER[move.card] + ONTO_COLUMN * (move.column is not None), *self._look]

    def wins(self, line: list[Step] | None, samples: int, seed: int) -> NDArray[np.bool_]:
        """Whether a rollout after a line wins, on each of some imagined deals.

        The deals follow from the seed and the unseen cards, so they stay the same until news.
        """
        won = np.zeros(samples, np.bool_)
        if line is None:
            return won
        game, tree, rng = self._imagine(), tree_for(_SCOPE), Random(seed)
        path = np.array([[*line, END]], np.int64)
        with jit.announced():
            for i in range(samples):
                reward = rollouts.try_out(game, _SCOPE, tree, path, rng.getrandbits(63), 1)
                won[i] = reward[0] == rollouts.WIN
        return won

    def _imagine(self) -> rollouts.Imagined:
        view, unseen = guess_waste(self.view), [TWIN_NUMBER[c] for c in unseen_cards(self.view)]
        start = encode(view, imagined(view))
        places = np.ascontiguousarray(np.argwhere(np.isin(start.piles, unseen)))
        return rollouts.Imagined(blank(LAYOUT), start, sum(1 << card for card in unseen), places)
