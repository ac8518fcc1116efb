from itertools import accumulate

import numpy as np


def commoner(labels):
    return max(labels.count(True), labels.count(False))


def shares(labels, answers):
    right = np.equal(labels, answers)
    return [right[np.equal(labels, kind)].mean() for kind in sorted(set(labels))]


def running(rewards, discount):
    return list(accumulate(rewards, lambda total, reward: reward + discount * total))


WRONG = [
    ("baseline-accuracy", lambda labels: sum(labels) / len(labels), "may be False"),
    ("baseline-accuracy", commoner, "Divide the count"),
    ("baseline-accuracy", lambda labels: 100 * commoner(labels) / len(labels), "percentage"),
    ("baseline-accuracy", lambda labels: 1 - commoner(labels) / len(labels), "is wrong"),
    ("baseline-accuracy", lambda labels: 0.5, "Count the commoner"),
    ("balanced-accuracy", lambda *lists: np.equal(*lists).mean(), "plain accuracy"),
    ("balanced-accuracy", lambda *lists: sum(shares(*lists)), "not their sum"),
    ("balanced-accuracy", lambda *lists: np.mean(shares(*lists[::-1])), "by their labels"),
    ("balanced-accuracy", lambda *lists: shares(*lists)[1], "among the False"),
    ("discounted-returns", running, "not the earlier ones"),
    ("discounted-returns", lambda r, d: running(r[::-1], d), "backwards"),
    ("discounted-returns", lambda r, d: [d * x for x in running(r[::-1], d)][::-1], "in full"),
    ("discounted-returns", lambda r, d: running(r[::-1], d)[-1], "needs a list"),
    ("discounted-returns", lambda r, d: [*running(r[::-1], d)[::-1], 0], "as many returns"),
    ("discounted-returns", lambda r, d: running(r[::-1], 0.5)[::-1], "the discount times"),
]
