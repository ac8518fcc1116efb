"""The chance that lookahead wins from a position: the mean reward of rollouts, corrected.

Rollouts play worse than lookahead, the more so the more cards are face down. The correction is a
logistic regression, whose weights tools/odds_calibration.py fits and writes to weights.json.
"""

import json
import math
import reprlib
from importlib.resources import files

from klondike.analysis.outlook import Outlook
from klondike.engine.dead_ends import is_lost
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.engine.unseen import unseen_cards
from klondike.engine.view import View
from klondike.kernels.lookahead import SUPPORTED_RULES
from klondike.languages.catalogue import Words
from klondike.strategies.planning.sampling import limited, nearest_draw
from klondike.support.notices import notice

EFFORT, SAMPLES = 150, 300  # rollouts to choose the line, and then to judge it
_FACE_DOWN = 21  # at the start

WEIGHTS: dict[str, float] = json.loads((files(__package__) / "weights.json").read_bytes())


def chance(view: View | Game) -> float:
    """From 0 to 1: how often ``strategies.lookahead()`` wins from here.

    It uses only what the player has seen, and gives the same answer every time. It is
    calibrated for draws 1 and 3; for another draw, a notice says that it is not.

    >>> 0 < klondike.chance(klondike.Game(7).view) < 1
    True
    """
    if not isinstance(view, View | Game):
        raise TypeError(
            f"chance needs a position, such as game.view or View.parse(text), "
            f"not {reprlib.repr(view)}"
        )
    view.rules.require(SUPPORTED_RULES, "chance")
    for caveat in caveats(view.rules, Words()):
        notice(caveat)
    return Estimate(view.view if isinstance(view, Game) else view).chance


def caveats(rules: Rules, words: Words) -> list[str]:
    """What a reader must be told about chances under these rules."""
    calibrated = nearest_draw(rules.draw) == rules.draw
    return [] if calibrated else [words("review.uncalibrated", draw=rules.draw)]


class Estimate:
    """``share`` is the rollouts' mean reward. That is the chance itself if it is ``certain``."""

    def __init__(self, view: View) -> None:
        self.outlook = outlook = Outlook(view, EFFORT)
        lost = None not in view.waste and is_lost(view)
        if view.won or lost or outlook.line is None:
            self.share, self.certain = float(view.won), True
        elif not unseen_cards(view) and outlook.rewards(outlook.line, 1, 0)[0] == 1:
            self.share, self.certain = 1.0, True
        else:
            self.share = float(outlook.rewards(outlook.line, SAMPLES, 0).mean())
            self.certain = False

    @property
    def chance(self) -> float:
        return self.share if self.certain else corrected(self.outlook, self.share)


def terms(outlook: Outlook, share: float) -> dict[str, float]:
    """What the correction weighs."""
    view, wins = outlook.view, share * SAMPLES
    rules = f"draw {nearest_draw(view.rules.draw)}{', pass limit' if limited(view) else ''}"
    return {
        f"constant, {rules}": 1.0,
        f"log odds, {rules}": math.log((wins + 0.5) / (SAMPLES - wins + 0.5)),
        f"face down, {rules}": sum(view.hidden) / _FACE_DOWN,
    }


def corrected(outlook: Outlook, share: float) -> float:
    total = sum(WEIGHTS[name] * value for name, value in terms(outlook, share).items())
    return 1 / (1 + math.exp(-total))
