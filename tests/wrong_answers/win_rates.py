import pandas as pd


def streak(outcomes, is_loss=lambda won: not won):
    return max(map(len, "".join(" ."[bool(is_loss(won))] for won in outcomes).split(" ")))


WRONG = [
    ("quit-while-ahead", 0.3, "Too low"),
    ("one-pass", 2.5, "not a percentage"),
    ("one-pass", 0.38, "passes=1"),
    ("one-pass", 0.004, "draw is 1"),
    ("games-needed", lambda p, margin: p * (1 - p) / margin**2, "You need 1.96"),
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
    ("one-pass", pd.Series({"beginner": 0.38}), "passes=1"),
    ("one-pass", pd.Series([True, False] * 500), "not this Series of 1,000 values."),
    ("one-pass", pd.Series([0.025]).mean, "mean itself, with no ()"),
    ("one-pass", 0.017, "draw is 1"),
    ("games-needed", lambda p, margin: p * (1 - p) * (2 * 1.96 / margin) ** 2, "each side"),
    ("losing-streak", lambda outcomes: streak(outcomes, lambda won: won is False), "is False"),
    ("losing-streak", lambda outcomes: streak(outcomes, lambda won: won), "not the wins"),
    ("losing-streak", lambda outcomes: streak(outcomes + [True]), "list(outcomes)"),  # noqa: RUF005
    ("quit-while-ahead", 326, "not a percentage or a count"),
    ("quit-while-ahead", (0.326, 0.006), "needs a number"),
]
