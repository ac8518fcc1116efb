import numpy as np
import pandas as pd

import klondike
from klondike import NEVER, Deal, Rules
from wrong_answers.house_rules import HELPFUL, opinion


@klondike.scored
def in_one_line(move):
    return NEVER if (move.source, move.target) == ("waste", "foundation") and move.rank != 1 else 0


def by_exceptions(move):
    if move.card.rank == 1 or move.source == "column" or move.target == "column":
        return 0.0
    return NEVER


@klondike.scored
def on_top_of_the_control(move):
    return klondike.strategies.tips().score(move) + by_exceptions(move)


RIGHT = {
    "rule-or-player": [
        opinion(),
        opinion(klondike.strategies.tips(), rules={"usual": Rules(3)} | HELPFUL),
        opinion(deals=range(5_000, 6_000), rules={"a": Rules(3, spaces="any"), "b": Rules(2)}),
    ],
    "an-even-swap": [6, np.float64(6), Rules(draw=6)],
    "harder-but-not-always": [15, Deal.from_seed(12), pd.Series([16], index=[16])],
    "a-rule-of-your-own": [in_one_line, by_exceptions, on_top_of_the_control],
}
