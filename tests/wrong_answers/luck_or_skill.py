from itertools import accumulate


def share(totals):
    return sum(total > 0 for total in totals) / len(totals)


def keeps_the_last(gains, length):
    return share([sum(gains[i : i + length]) for i in range(0, len(gains), length)])


def overlaps(gains, length):
    return share([sum(gains[i : i + length]) for i in range(len(gains) - length + 1)])


def sittings(gains, length):
    return [sum(gains[i : i + length]) for i in range(0, len(gains) - length + 1, length)]


WRONG = [
    ("fair-price", 50, "You are near"),
    ("fair-price", 45, "would gain money"),
    ("in-profit", lambda gains, n: share(list(accumulate(sittings(gains, n)))), "each one from 0"),
    ("fair-price", 9.5, "Each card pays"),
    ("fair-price", -4.5, "what the expert loses"),
    ("fair-price", 56.5, "would lose money"),
    ("fair-price", "47", "needs a number"),
    ("price-of-hiding", (30, 30), "a bound, not a measurement"),
    ("price-of-hiding", (30, 60), "at least as often as the best"),
    ("price-of-hiding", (15, 30), "rule out"),
    ("price-of-hiding", (0, 0.3), "percentage points"),
    ("price-of-hiding", 30, "two numbers"),
    ("in-profit", lambda gains, length: sum(gain > 0 for gain in gains), "Divide"),
    ("in-profit", lambda gains, length: share(gains), "Add up each sitting"),
    ("in-profit", overlaps, "do not overlap"),
    ("in-profit", keeps_the_last, "unfinished sitting"),
    ("fair-price", 52, "would lose money"),
    ("fair-price", float("nan"), "needs a number"),
    ("price-of-hiding", (30, 0), "least first"),
    ("in-profit", lambda gains, length: 100 * share(sittings(gains, length)), "not a percentage"),
    ("in-profit", lambda gains, length: share(sittings(gains, length)[:-1]), "last full sitting"),
    (
        "in-profit",
        lambda gains, length: share([t + 1 for t in sittings(gains, length)]),
        "exactly 0",
    ),
]
