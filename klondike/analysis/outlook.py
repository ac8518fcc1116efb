"""How a position looks to lookahead: the line that it would take, and rollouts after any line."""

import math
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.lookahead.evaluation import WIN
from klondike.kernels.search.position import DRAW_STEP, Step
from klondike.solver.path_moves import to_moves
from klondike.strategies.planning.decision import Decision
from klondike.strategies.planning.sampling import Sampler, few_passes, imagined, limited, step_of


class Outlook:
    """``only_looks`` is true while lookahead would look through the stock, as that is free."""

    def __init__(self, view: View, effort: int) -> None:
        self.view, self._effort = view, effort
        self.only_looks = None in view.stock + view.waste and not few_passes(view)
        draws = math.ceil(len(view.stock) / view.rules.draw) if self.only_looks else 0
        self._look = [DRAW_STEP] * draws

    @cached_property
    def line(self) -> list[Step] | None:
        """What lookahead would do next; None if it would give up."""
        if self.only_looks or None in self.view.waste:  # the rest is left to each rollout
            return self._look
        with jit.announced():
            decision = Decision(self.view)
            return (
                decision.path(decision.best(self._effort, Random(0)))
                if len(decision.lines)
                else None
            )

    def moves(self) -> list[Move]:
        return [move for move, _ in to_moves(self.view, imagined(self.view), self.line or [])]

    def line_of(self, move: Move) -> list[Step]:
        """The line that is just this move, which brings news."""
        if move.card is None:
            return self._look or [DRAW_STEP]
        return [step_of(move.card, move.column), *self._look]

    def rewards(self, line: list[Step] | None, samples: int, seed: int) -> NDArray[np.float64]:
        """From 0 to 1: how a rollout after a line does, on each of some imagined deals.

        The deals follow from the seed and the unseen cards, so they stay the same until news.
        """
        if line is None:
            return np.zeros(samples)
        with jit.announced():
            rewards = Sampler(self.view).rewards([line], samples, Random(seed))[:, 0] / WIN
        return np.floor(rewards) if limited(self.view) else rewards  # a loss counts for nothing
