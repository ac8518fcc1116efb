from klondike import scored
from klondike.experiments.statistics import Difference


def gap(points, deals=10_000):
    return Difference("a", "b", points / 100, -1, 1, 0, 0, 0, deals)


WRONG = [
    ("hold-back-in-one-pass", -0.008, "results.difference"),
    ("hold-back-in-one-pass", gap(-0.8, deals=1_000), "at least 10,000"),
    ("hold-back-in-one-pass", gap(0.8), "sign is wrong"),
    ("hold-back-in-one-pass", gap(5.4), "Rules(passes=1)"),
    ("shallow-first", scored(lambda move: 10 - move.hidden), "should score 0"),
    ("shallow-first", scored(lambda move: (10 + move.hidden) * move.reveals), "should fall"),
    ("shallow-first", scored(lambda move: -move.hidden * move.reveals), "above 0"),
    ("the-exception", 100, "Both win"),
    ("the-exception", 48, "Neither wins"),
    ("the-exception", [3, 7], "the number of a deal"),
]
