from itertools import accumulate


def share(totals):
    return sum(total > 0 for total in totals) / len(totals)


def keeps_the_last(gains, length):
    return share([sum(gains[i : i + length]) for i in range(0, len(gains), length)])


def overlaps(gains, length):
    return share([sum(gains[i : i + length]) for i in range(len(gains) - length + 1)])


def sittings(gains, length):
    return [sum(gains[i : i + length]) for i in range(0, len(gains) - length + 1, length)]


def counts_the_last(gains, length):
    """Leaves the unfinished sitting out of the profits, but not out of the number of sittings."""
    return sum(total > 0 for total in sittings(gains, length)) / (len(gains) / length)


def aces(cards):
    return sum(card.rank == 1 for card in cards)


WRONG = [
    ("fair-price", 50, "You are near"),
    ("fair-price", 45, "would gain money"),
    ("fair-price", 9.5, "Each card pays"),
    ("fair-price", -4.5, "what the expert loses"),
    ("fair-price", 56.5, "would lose money"),
    ("fair-price", "47", "needs a number"),
    ("fair-price", 52, "would lose money"),
    ("fair-price", float("nan"), "needs a number"),
    ("in-profit", lambda gains, n: share(list(accumulate(sittings(gains, n)))), "totals are"),
    ("in-profit", lambda gains, length: sum(gain > 0 for gain in gains), "or 0.60, not 3.00"),
    ("in-profit", lambda gains, length: share(gains), "totals are"),
    ("in-profit", overlaps, "2 of 3, or 0.67, not 0.60"),
    ("in-profit", keeps_the_last, "unfinished sitting"),
    ("in-profit", counts_the_last, "neither added up nor counted"),
    ("in-profit", lambda gains, n: 100 * share(sittings(gains, n)), "or 0.60, not 60.00"),
    ("in-profit", lambda gains, length: share(sittings(gains, length)[:-1]), "3 of 5"),
    ("in-profit", lambda gains, n: share([t + 1 for t in sittings(gains, n)]), "exactly 0"),
    ("pick-your-deals", lambda deal: aces(c[0] for c in deal.columns), "the face-up cards are"),
    ("pick-your-deals", lambda deal: aces(deal.cards[:28]), "the face-up cards are"),
    ("pick-your-deals", lambda deal: min(aces(c[-1] for c in deal.columns), 1), "is 2, not 1"),
]
