from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import klondike

FOLDER = TemporaryDirectory()


def saved(results, name):
    results.save(path := Path(FOLDER.name, name))
    return path


def streak(outcomes, is_loss=lambda won: not won):
    return max(map(len, "".join(" ."[bool(is_loss(won))] for won in outcomes).split(" ")))


WRONG = [
    ("one-pass", 2.5, "not a percentage"),
    ("one-pass", 0.38, "38.0% is too high"),
    ("one-pass", 0.004, "0.4% is too low"),
    ("one-pass", 0.017, "1.7% is too low"),
    ("one-pass", pd.Series({"beginner": 0.38}), "passes=1"),
    ("one-pass", pd.Series([True, False] * 500), "not this Series of 1,000 values."),
    ("one-pass", pd.Series([0.025]).mean, "mean itself, with no ()"),
    ("games-needed", lambda p, margin: p * (1 - p) / margin**2, "a margin of 0.02"),
    ("games-needed", lambda p, margin: 1.96 * p * (1 - p) / margin**2, "a margin of 0.014"),
    ("games-needed", lambda p, margin: 1.96**2 * p * (1 - p) / margin, "you say 91 games"),
    ("games-needed", lambda p, margin: p * (1.96 / margin) ** 2, "it takes about 9,051"),
    ("games-needed", lambda p, margin: p * (1 - p) * (2 * 1.96 / margin) ** 2, "margin of 0.005"),
    ("games-needed", lambda p, margin: 0, "you say 0 games"),
    ("losing-streak", lambda outcomes: outcomes.count(False), "you say 3, and the answer is 2"),
    (
        "losing-streak",
        lambda outcomes: max(map(len, bytes(outcomes).split(b"\1")[:-1])),
        "False, False, False] you say 1",
    ),
    ("losing-streak", lambda outcomes: streak(outcomes, lambda won: won), "you say 1"),
    ("quit-while-ahead", 0.3, "too low"),
    ("quit-while-ahead", 0.006, "those who get to boast are ["),
    ("quit-while-ahead", 0.6, "too high"),
    ("quit-while-ahead", 326, "not a percentage or a count"),
    ("quit-while-ahead", (0.326, 0.006), "needs a number"),
    ("save-results", "never-saved.json", "no file called"),
    ("save-results", __file__, "Results.load cannot read that"),
    (
        "save-results",
        saved(klondike.compare(klondike.strategies.tips(), 5, progress=False), "five.json"),
        "holds 5 deals; draw 1, unlimited passes",
    ),
]
