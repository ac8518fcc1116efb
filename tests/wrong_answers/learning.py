from itertools import accumulate

import numpy as np


def commoner(labels):
    return max(labels.count(True), labels.count(False))


def shares(labels, answers):
    right = np.equal(labels, answers)
    return [right[np.equal(labels, kind)].mean() for kind in sorted(set(labels))]


def running(rewards, discount):
    return list(accumulate(rewards, lambda total, reward: reward + discount * total))


def by_identity(labels, answers):
    pairs = list(zip(labels, answers, strict=True))
    yes = sum(answer is True for label, answer in pairs if label) / sum(labels)
    no = sum(answer is False for label, answer in pairs if not label) / labels.count(False)
    return (yes + no) / 2


def counts_what_is_true(labels):
    share = sum(label is True for label in labels) / len(labels)
    return max(share, 1 - share)


def returns_reverse(rewards, discount):
    returns = running(rewards[::-1], discount)
    return returns.reverse()


WRONG = [
    ("balanced-accuracy", by_identity, 'never with "is"'),
    ("baseline-accuracy", counts_what_is_true, 'never with "is"'),
    ("discounted-returns", returns_reverse, "reverse() changes a list where it is"),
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
