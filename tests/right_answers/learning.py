from collections import Counter

import numpy as np
import pandas as pd


def by_library(labels, answers):
    from sklearn.metrics import balanced_accuracy_score

    return balanced_accuracy_score(labels, answers)


def by_counting(labels, answers):
    pairs = Counter(zip(labels, answers, strict=True))
    yes, no = pairs[True, True] / labels.count(True), pairs[False, False] / labels.count(False)
    return round((yes + no) / 2, 2)


def by_grouping(labels, answers):
    return pd.Series(np.equal(labels, answers)).groupby(np.array(labels)).mean().mean()


def by_powers(rewards, discount):
    return [sum(r * discount**k for k, r in enumerate(rewards[i:])) for i in range(len(rewards))]


def in_place(rewards, discount):
    for i in range(len(rewards) - 2, -1, -1):
        rewards[i] += discount * rewards[i + 1]
    return rewards


def by_identity(labels, answers):
    pairs = list(zip(labels, answers, strict=True))
    yes = sum(answer is True for label, answer in pairs if label) / sum(labels)
    no = sum(answer is False for label, answer in pairs if not label) / labels.count(False)
    return (yes + no) / 2


RIGHT = {
    "another-game": [
        lambda move: {"any move": 1, "new": move.playable_after},
        lambda move: {"new": move.playable_after - 3 if move.source == "waste" else 0},
        lambda move: {"reveals": move.reveals, "new": np.float64(move.playable_after / 3)},
    ],
    "baseline-accuracy": [
        lambda labels: max(labels.count(True), labels.count(False)) / len(labels),
        lambda labels: round(Counter(labels).most_common(1)[0][1] / len(labels), 2),
        lambda labels: pd.Series(labels).value_counts(normalize=True).max(),
    ],
    "balanced-accuracy": [by_library, by_counting, by_grouping, by_identity],
    "discounted-returns": [
        by_powers,
        in_place,
        lambda rewards, discount: np.round(by_powers(rewards, discount), 2),
        lambda rewards, discount: iter(by_powers(rewards, discount)),
    ],
}
