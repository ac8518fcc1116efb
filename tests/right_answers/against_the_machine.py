import math
from statistics import mean

import numpy as np
import pandas as pd

from klondike import Deal
from wrong_answers.against_the_machine import SLIPS

RIGHT = {
    "where-the-expert-slips": [
        SLIPS,
        set(SLIPS),
        np.array(SLIPS[::-1]),
        pd.Series(SLIPS),
        [Deal.from_seed(seed) for seed in SLIPS],
    ],
    "games-worth": [
        lambda rate, error: rate * (1 - rate) / error**2,
        lambda p, se: int((math.sqrt(p - p * p) / se) ** 2),
        lambda p, se: np.ceil(p * (1 - p) / se / se),
    ],
    "one-student-one-vote": [
        lambda table: table.groupby("player")["won"].mean().mean(),
        lambda table: table.pivot(index="deal", columns="player", values="won").mean().mean(),
        lambda t: round(mean(t.won[t.player == name].mean() for name in set(t.player)), 2),
    ],
}
