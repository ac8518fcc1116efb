from klondike import autoplay, strategies

LOST = [seed for seed in range(9010, 9020) if autoplay(strategies.expert, seed).status != "won"]
UNWINNABLE = [9015]
SLIPS = [seed for seed in LOST if seed not in UNWINNABLE]

WRONG = [
    ("where-the-expert-slips", range(9010, 9020), "deal 901"),
    ("where-the-expert-slips", LOST, "so does the solver"),
    ("where-the-expert-slips", SLIPS[1:], "another deal"),
    (
        "where-the-expert-slips",
        [seed - 9010 for seed in SLIPS],
        "run from 9010 to 9019, and you have",
    ),
    ("games-worth", lambda rate, error: rate * (1 - rate) / error, "you get 5 games"),
    ("games-worth", lambda rate, error: error**2 / (rate * (1 - rate)), "you get 0.01 games"),
    ("games-worth", lambda rate, error: 0.25 / error**2, "A rate of 0.2"),
    ("one-student-one-vote", lambda table: table["won"].mean(), "share of all games"),
    ("one-student-one-vote", lambda table: table.groupby("player")["won"].mean(), "their mean"),
    ("one-student-one-vote", lambda t: t.groupby("deal")["won"].mean().mean(), "own rates are"),
    ("one-student-one-vote", lambda t: 100 * t.groupby("player").won.mean().mean(), "percentage"),
]
