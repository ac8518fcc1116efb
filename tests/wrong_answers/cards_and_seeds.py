def swapping_from(start):
    def shuffle(cards, rng):
        for i in range(len(cards) - 1):
            j = rng.randrange(start(i), len(cards))
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    return shuffle


WRONG = [
    ("aces-in-stock", lambda deal: sum(card.rank == "A" for card in deal.stock), "the number 1"),
    ("aces-in-stock", lambda deal: sum(card.rank == 1 for card in deal.cards), "nowhere else"),
    ("aces-in-stock", 2, "the function itself"),
    ("dream-start", 11, "column[-1]"),
    ("dream-start", "11", "the number of a deal"),
    ("from-the-front", swapping_from(lambda i: i + 1), "never stays"),
    ("from-the-front", swapping_from(lambda i: 0), "not yet placed"),
    ("from-the-front", lambda cards, rng: cards, "Only 1 of the 24"),
    ("fool-the-test", lambda cards, rng: cards[::-1], "The table gives it away"),
    ("fool-the-test", swapping_from(lambda i: i), "a good shuffle"),
    ("fool-the-test", lambda cards, rng: rng.choices(cards, k=52), "lost or doubled"),
    ("fool-the-test", lambda cards, rng: rng.shuffle(cards), "returned None"),
]
