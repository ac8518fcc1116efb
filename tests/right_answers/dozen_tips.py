import math

import numpy as np
from scipy.stats import norm

from klondike import Scored, scored
from wrong_answers.dozen_tips import level


def level_by_colour(move):
    suits = "DH" if move.card.colour == "red" else "CS"
    ahead = move.rank - min(move.height(suit) for suit in suits)
    return -100 * (move.target == "foundation" and ahead >= 3)


RIGHT = {
    "smallest-gain": [
        lambda deals, disagree: 2.8 * math.sqrt(disagree / deals),
        lambda n, d: (norm.ppf(0.975) + norm.ppf(0.8)) * np.sqrt(d / n),
        lambda n, d: round((7.84 * d / n) ** 0.5, 3),
    ],
    "survivors": [
        lambda gaps: [gap.first for gap in gaps if gap.p_value < 0.05 / len(gaps)],
        lambda gaps: {gap.first for gap in gaps if gap.p_value * len(gaps) <= 0.05},
        lambda gaps: (
            gap.first
            for gap in reversed(gaps)
            if abs(gap.only_first - gap.only_second) / math.sqrt(gap.only_first + gap.only_second)
            > norm.isf(0.025 / len(gaps))
        ),
    ],
    "level-colours": [level(), level().score, scored(level_by_colour)],
    "lost-in-draw-3": [
        "play_with_a_purpose",
        "Play with a purpose",
        Scored(lambda move: 0, "play_with_a_purpose"),
    ],
}
