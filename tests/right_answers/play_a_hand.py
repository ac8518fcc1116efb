import numpy as np

import klondike
from klondike import Game, Move, Rules, strategies
from support import played

WIN = klondike.autoplay(strategies.tips(reveal_first=True), 100).moves

RIGHT = {
    "dig-deepest": ["AC>F", " ac > f ", "A♣>F", Move("AC>F"), ["AC>F"], played(90, None, "AC>F")],
    "room-for-the-king": [
        "TH>6 9C>6 KS>1",
        "10h>6, 9c>6, ks>1",
        "TH > 6; 9C > 6; KS > 1",
        "TH>6\n9C>6\nKS>1\n",
        ("TH>6", "9C>6", "KS>1"),
        ["TH>6 9C>6 KS>1"],
        played(81, None, "TH>6 9C>6 KS>1"),
    ],
    "within-reach": [8, 24 / 3, np.int64(8)],
    "win-a-hand": [
        played(100, None, WIN),
        played(100, Rules(take_back=False), WIN),
        klondike.play(played(Game(100).deal, None, WIN)),
    ],
}
