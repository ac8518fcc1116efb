"""The numbers of logbook.md, and its table of games."""

from random import Random
from statistics import NormalDist

import klondike
from klondike import Deal, strategies

RANKS = [
    *("aces", "twos", "threes", "fours", "fives", "sixes", "sevens"),
    *("eights", "nines", "tens", "jacks", "queens", "kings"),
]
DEALS = 2_000


def numbers(rng: Random) -> dict[str, object]:
    level = rng.choice([80, 85, 88, 90, 92, 94, 96, 97, 98, 99])
    price, evening, loss = rng.randrange(90, 130), rng.randrange(12, 30), rng.randrange(8, 20)
    omen, suspect = rng.sample(RANKS, 2)
    return {
        "games.csv": _games(rng.randrange(10**9, 10**12)),
        "deals": f"{DEALS:,}",
        "omen": omen,
        "omen_count": rng.choice([1, 2, 3]),
        "level": level,
        "z": round(NormalDist().inv_cdf(0.5 + level / 200), 2),
        "pay": rng.randrange(2, 7),
        "jackpot": rng.randrange(20, 100),
        "suspect": suspect,
        "suspect_count": rng.choice([1, 2, 3]),
        "price": price,
        "evening": evening,
        "loss": loss,
        "purse": price + (evening - 1) * loss,  # just enough, if every game loses that much
        "hidden": rng.randrange(10**9),
    }


def _games(first: int) -> str:
    players = {"control": strategies.tips(), "tip": strategies.tips(hold_back=True)}
    games = klondike.compare(players, range(first, first + DEALS), progress=False).games
    table = games.pivot(index="deal", columns="strategy", values="foundation")[list(players)]
    buried = [
        [card.rank for column in Deal.from_seed(seed).columns for card in column[:-1]]
        for seed in table.index
    ]
    counts = {name: [ranks.count(i) for ranks in buried] for i, name in enumerate(RANKS, 1)}
    return table.assign(**counts).to_csv(lineterminator="\n")
