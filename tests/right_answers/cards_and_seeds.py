import random
from itertools import count

import numpy as np
import pandas as pd

from klondike import Deal, Game
from support import ROOT
from wrong_answers.cards_and_seeds import swapping


def aces_by_loop(deal):
    aces = 0
    for card in deal.stock:
        if card.startswith("A"):
            aces += 1
    return aces


def cut(cards, rng):
    place = rng.randint(0, 51)
    return cards[place:] + cards[:place]


def in_pairs(cards, rng):
    pairs = [rng.sample(cards[i : i + 2], 2) for i in range(0, 52, 2)]
    rng.shuffle(pairs)
    return tuple(card for pair in pairs for card in pair)


def one_of_few(cards, rng):
    """Any card may follow any other, but there are only 52 × 52 orders."""
    fixed = random.Random(rng.randrange(52)).sample(cards, 52)
    return cut(fixed, rng)


turns = count()
PNG = ROOT / "docs" / "images" / "board.png"

RIGHT = {
    "save-a-picture": [PNG, str(PNG), ROOT / "klondike" / "board" / "static" / "cards.svg"],
    "aces-in-stock": [
        aces_by_loop,
        lambda deal: len([card for card in deal.stock if card.rank == 1]),
        lambda deal: np.sum([card.rank == 1 for card in deal.stock]),
        lambda deal: len({"AC", "AD", "AH", "AS"} & set(deal.stock)),
    ],
    "dream-start": [116, np.int64(116), 116.0, pd.Series([116]), Deal.from_seed(116), Game(116)],
    "from-the-front": [
        swapping(lambda i, n, rng: rng.randrange(i, n)),
        swapping(lambda i, n, rng: rng.randrange(i, 52)),
        swapping(lambda i, n, rng: rng.randint(i, 51)),
        swapping(lambda i, n, rng: -1 - rng.randrange(n - i)),
    ],
    "fool-the-test": [
        cut,
        in_pairs,
        one_of_few,
        lambda cards, rng: np.roll(cards, next(turns)),
    ],
}
