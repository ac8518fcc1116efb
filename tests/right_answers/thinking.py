from statistics import stdev

import numpy as np


def wins_by_loop(cards):
    best, most = None, -1
    for move in cards:
        wins = list(cards[move]).count(52)
        if wins >= most:
            best, most = move, wins
    return best


def margin_by_loop(first, second):
    gaps = [float(a - b) for a, b in zip(first, second, strict=True)]
    return 1.96 * stdev(gaps) / len(gaps) ** 0.5


def by_dropping(cards):
    while len(cards) > 2:
        del cards[min(cards, key=lambda move: cards[move].mean())]
    return list(cards)


RIGHT = {
    "most-wins": [
        wins_by_loop,
        lambda cards: max(cards, key=lambda move: (cards[move] == 52).mean()),
        lambda cards: str(list(cards)[np.argmax([sum(c == 52) for c in cards.values()])]),
    ],
    "margin-of-a-lead": [
        margin_by_loop,
        lambda first, second: 1.96 * (first - second).std() / len(first) ** 0.5,
        lambda first, second: round(1.96 * np.sqrt(np.var(second - first) / first.size), 2),
    ],
    "shortlist": [
        by_dropping,
        lambda cards: sorted(cards, key=lambda move: cards[move].mean())[-2:],
        lambda cards: tuple(sorted(cards, key=lambda move: -sum(cards[move]))[:2]),
    ],
}
