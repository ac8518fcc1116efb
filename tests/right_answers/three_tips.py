import numpy as np
import pandas as pd

from klondike import Deal, Rules, scored
from wrong_answers.three_tips import gap

RIGHT = {
    "hold-back-in-one-pass": [
        gap(),
        gap(deals=range(30_000, 40_000)),
        gap(seed=7),
        gap(rules=Rules(1, 1, take_back=False)),
    ],
    "shallow-first": [
        scored(lambda move: 7 - move.hidden if move.reveals else 0),
        scored(lambda move: move.reveals and 10 - move.hidden),
        scored(lambda move: np.bool_(False) if not move.reveals else np.exp(-move.hidden)),
        scored(lambda move: 1 / move.hidden + move.card.rank / 1000 if move.reveals else 0.0),
        lambda move: move.reveals * (100 - move.hidden),
    ],
    "the-exception": [17, np.int64(59), pd.Index([142]), Deal.from_seed(17)],
}
