from itertools import accumulate

import numpy as np


def commoner(labels):
    return max(labels.count(True), labels.count(False))


def shares(labels, answers):
    right = np.equal(labels, answers)
    return [right[np.equal(labels, kind)].mean() for kind in sorted(set(labels))]


def running(rewards, discount):
    return list(accumulate(rewards, lambda total, reward: reward + discount * total))


def returns_reverse(rewards, discount):
    returns = running(rewards[::-1], discount)
    return returns.reverse()


WRONG = [
    ("another-game", lambda move: {"any move": 1, "new": move.rank}, "None of your 2 features"),
    ("another-game", lambda move: {"new": "playable_after"}, "not the text 'playable_after'"),
    ("another-game", lambda move: move.playable_after, "a dictionary of features"),
    ("discounted-returns", returns_reverse, "reverse() changes a list where it is"),
    ("baseline-accuracy", lambda labels: sum(labels) / len(labels), "Yours is the share of True"),
    ("baseline-accuracy", commoner, "the count of the commoner"),
    ("baseline-accuracy", lambda labels: 100 * commoner(labels) / len(labels), "percentage"),
    (
        "baseline-accuracy",
        lambda labels: 1 - commoner(labels) / len(labels),
        "you give 0.20, and the answer is 0.80",
    ),
    ("baseline-accuracy", lambda labels: 0.5, "you give 0.50"),
    ("balanced-accuracy", lambda *lists: np.equal(*lists).mean(), "plain accuracy"),
    ("balanced-accuracy", lambda *lists: sum(shares(*lists)), "the sum of the two shares"),
    ("balanced-accuracy", lambda *lists: np.mean(shares(*lists[::-1])), "you give 0.70"),
    (
        "balanced-accuracy",
        lambda *lists: shares(*lists)[1],
        "you give 0.50, and the answer is 0.75",
    ),
    ("discounted-returns", running, "not [0.0, 0.0, 1.0]"),
    ("discounted-returns", lambda r, d: running(r[::-1], d), "not [1.0, 0.5, 0.25]"),
    (
        "discounted-returns",
        lambda r, d: [d * x for x in running(r[::-1], d)][::-1],
        "not [0.12, 0.25, 0.5]",
    ),
    ("discounted-returns", lambda r, d: running(r[::-1], d)[-1], "needs a list"),
    ("discounted-returns", lambda r, d: [*running(r[::-1], d)[::-1], 0], "as many returns"),
    ("discounted-returns", lambda r, d: running(r[::-1], 0.5)[::-1], "the discount times"),
]
