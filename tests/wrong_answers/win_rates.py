WRONG = [
    ("one-pass", 2.5, "not a percentage"),
    ("one-pass", 0.38, "passes=1"),
    ("one-pass", 0.004, "draw is 1"),
    ("games-needed", lambda p, margin: p * (1 - p) / margin**2, "1.96 of them"),
    ("games-needed", lambda p, margin: 1.96 * p * (1 - p) / margin**2, "1.96 must be squared"),
    ("games-needed", lambda p, margin: 1.96**2 * p * (1 - p) / margin, "margin must be squared"),
    ("games-needed", lambda p, margin: p * (1.96 / margin) ** 2, "Solve margin"),
    ("losing-streak", lambda outcomes: outcomes.count(False), "again after each win"),
    (
        "losing-streak",
        lambda outcomes: max(map(len, bytes(outcomes).split(b"\1")[:-1])),
        "end of the list",
    ),
    ("quit-while-ahead", 0.006, "after every game"),
    ("quit-while-ahead", 0.6, "at least 10 games"),
]
