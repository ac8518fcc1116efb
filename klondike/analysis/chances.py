"""The chance that lookahead wins from a position: the mean reward of rollouts, corrected.

Rollouts play worse than lookahead, the more so the more cards are face down. The correction is a
logistic regression, whose weights tools/odds_calibration.py fits and writes to weights.json.
"""

import json
import math
import reprlib
import sys
from functools import cached_property
from importlib.resources import files
from random import Random

import numpy as np
from numpy.typing import NDArray

from klondike.engine.dead_ends import is_lost
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.lookahead import SUPPORTED_RULES
from klondike.kernels.lookahead.evaluation import WIN
from klondike.kernels.search.position import DRAW_STEP, Step
from klondike.languages.catalogue import say
from klondike.strategies.planning.decision import Decision
from klondike.strategies.planning.sampling import Sampler, few_passes, step_of, unseen_count
from klondike.support.notices import notice

EFFORT, SAMPLES = 150, 300  # rollouts to choose the line, and then to judge it
CALIBRATED_DRAWS = 1, 3  # the others borrow the correction of draw 3
_FACE_DOWN = 21  # at the start

WEIGHTS: dict[str, float] = json.loads((files(__package__) / "weights.json").read_bytes())


def chance(view: View | Game) -> float:
    """From 0 to 1: how often ``strategies.lookahead()`` wins from here.

    It uses only what the player has seen, and gives the same answer every time. It is
    calibrated for draws 1 and 3; for another draw, a notice says that it is not.

    >>> 0 < klondike.chance(klondike.Game(7).view) < 1
    True
    """
    sys.audit("klondike.lookahead", "chance")  # a tournament listens
    if not isinstance(view, View | Game):
        raise TypeError(f"chance needs a position, such as game.view, not {reprlib.repr(view)}")
    view.rules.require(SUPPORTED_RULES, "chance")
    if view.rules.draw not in CALIBRATED_DRAWS:
        notice(say("review.uncalibrated", draw=view.rules.draw))
    with jit.announced():
        return Outlook(view.view if isinstance(view, Game) else view).chance()


class Outlook:
    """How a position looks to lookahead: the line that it would take, and rollouts after any line.

    ``only_looks`` is true while lookahead would look through the stock, as that is free.
    """

    def __init__(self, view: View, effort: int = EFFORT) -> None:
        self.view, self._effort = view, effort
        self.only_looks = None in view.stock + view.waste and not few_passes(view)
        draws = math.ceil(len(view.stock) / view.rules.draw) if self.only_looks else 0
        self._look = [DRAW_STEP] * draws

    @cached_property
    def line(self) -> list[Step] | None:
        """What lookahead would do next; None if it would give up."""
        if self.only_looks or None in self.view.waste:  # the rest is left to each rollout
            return self._look
        return Decision(self.view).best(self._effort, Random(0)) or None

    def line_of(self, move: Move) -> list[Step]:
        """The line that is just this move, which brings news."""
        if move.card is None:
            return self._look or [DRAW_STEP]
        return [step_of(move), *self._look]

    def rewards(self, line: list[Step] | None, samples: int, seed: int = 0) -> NDArray[np.float64]:
        """From 0 to 1: how a rollout after a line does, on each of some imagined deals.

        The deals follow from the seed and the unseen cards, so they stay the same until news.
        """
        if line is None:
            return np.zeros(samples)
        return Sampler(self.view).rewards([line], samples, Random(seed))[:, 0] / WIN

    def chance(self) -> float:
        """Exactly 0 or 1 if the result is certain, and otherwise never."""
        view = self.view
        if view.won or (None not in view.waste and is_lost(view)) or self.line is None:
            return float(view.won)
        if not unseen_count(view) and self.rewards(self.line, 1)[0] == 1:
            return 1.0
        return self.chance_after(self.line)

    def chance_after(self, line: list[Step] | None) -> float:
        total = sum(WEIGHTS[name] * value for name, value in self.terms(line).items())
        return 1 / (1 + math.exp(-total))

    def terms(self, line: list[Step] | None) -> dict[str, float]:
        """What the correction weighs."""
        view, wins = self.view, self.rewards(line, SAMPLES).sum()
        rules = "draw 1" if view.rules.draw == 1 else "draw 3"
        rules += ", pass limit" if few_passes(view) else ""
        return {
            f"constant, {rules}": 1.0,
            f"log odds, {rules}": math.log((wins + 0.5) / (SAMPLES - wins + 0.5)),
            f"face down, {rules}": sum(view.hidden) / _FACE_DOWN,
        }
