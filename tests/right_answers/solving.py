import json
from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd

from klondike import Game, Rules
from klondike.course.exercises import BUILT_IN

PUZZLES = json.loads((BUILT_IN / "data" / "puzzles.json").read_text("utf-8"))["puzzles"]


def by_one_expression(view, move):
    return (
        move.card
        and move.card.rank == 13
        and move.column is not None
        and view.column_of(move.card) is not None
        and not view.hidden[view.column_of(move.card)]
    )


def by_columns(view, move):
    """It returns None where it means False."""
    for column, hidden in zip(view.columns, view.hidden, strict=True):
        if column[:1] == (move.card,) and move[0] == "K" and move[-1] != "F" and hidden == 0:
            return True


def by_counting(view, move):
    bare = [pile[0] for pile, n in zip(view.columns, view.hidden, strict=True) if pile and not n]
    return sum(card == move.card and card.rank == 13 for card in bare) * (not move.endswith("F"))


def ending(rules, cards="1: ; 2: <JH> QH; 3: KH"):
    return Game.from_position(
        f"{rules}; stock --; foundations KC KD TH KS; {cards}; 4:; 5:; 6:; 7:"
    )


RIGHT = {
    "a-hopeless-ending": [
        ending("no take-back"),
        ending("no take-back", "1: ; 2: ; 3: <JH> <KH> QH"),
        ending("draw 3, 1 pass, no take-back", "1: KH; 2: <JH> QH; 3:"),
    ],
    "two-passes": [Rules(3, 2), Rules(passes=np.int64(2), draw=3), replace(Rules(3), passes=2)],
    "restless-kings": [by_one_expression, by_columns, by_counting],
    "needs-take-back": [425, np.int64(457), pd.Series([425], index=[425])],
    "winning-move": [
        (Game.from_position(puzzle["position"]), spell(puzzle["winning"]))
        for puzzle, spell in zip(PUZZLES, cycle([str, str.lower]))
    ],
}
