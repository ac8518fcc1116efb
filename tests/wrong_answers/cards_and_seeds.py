def swapping(pick):
    def shuffle(cards, rng):
        for i in range(len(cards) - 1):
            j = pick(i, len(cards), rng)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    return shuffle


def swapping_from(start):
    return swapping(lambda i, n, rng: rng.randrange(start(i), n))


def swap_with_any(cards, rng):
    for i in range(len(cards)):
        j = rng.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]
    return cards


WRONG = [
    ("aces-in-stock", lambda deal: sum(card.rank == "A" for card in deal.stock), "the number 1"),
    ("aces-in-stock", lambda deal: sum(card.rank == 1 for card in deal.cards), "nowhere else"),
    ("aces-in-stock", 2, "the function itself"),
    ("dream-start", 11, "column[-1]"),
    ("dream-start", "11", "not the text '11'"),
    ("from-the-front", swapping_from(lambda i: i + 1), "never stays"),
    ("from-the-front", swapping_from(lambda i: 0), "not yet placed"),
    ("from-the-front", lambda cards, rng: cards, "never moves"),
    ("fool-the-test", lambda cards, rng: cards[::-1], "The table gives it away"),
    ("fool-the-test", swapping_from(lambda i: i), "a good shuffle"),
    ("fool-the-test", lambda cards, rng: rng.choices(cards, k=52), "lost or doubled"),
    ("fool-the-test", lambda cards, rng: rng.shuffle(cards), "shuffle() changes a list"),
    ("aces-in-stock", lambda deal: int(deal.stock[0].rank == 1), "after the loop"),
    (
        "aces-in-stock",
        lambda deal: [card for card in deal.stock if card.rank == 1],
        "needs a number",
    ),
    ("aces-in-stock", lambda deal: print(2), "print only shows"),
    ("dream-start", -1, "from 0 up"),
    ("from-the-front", swapping(lambda i, n, rng: rng.randrange(52)), "not yet placed"),
    ("from-the-front", swapping(lambda i, n, rng: rng.randrange(i + 1, 52)), "never stays"),
    ("from-the-front", swapping(lambda i, n, rng: rng.randrange(i, 51)), "never moves"),
    ("from-the-front", swapping(lambda i, n, rng: rng.choice([i, n - 1])), "Only 8 of the 24"),
    ("fool-the-test", swap_with_any, "The table gives it away"),
    (
        "fool-the-test",
        lambda cards, rng: cards[(n := rng.randrange(1, 52)) :] + cards[:n],
        "another 0 times",
    ),
    ("fool-the-test", lambda cards, rng: " ".join(cards), "a list of cards"),
]
