from klondike import Deal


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


LESSONS_DEAL = Deal.from_seed(11)

WRONG = [
    (
        "aces-in-stock",
        lambda _: sum(card.rank == 1 for card in LESSONS_DEAL.stock),
        "Given Deal.from_seed(0), your function says 0",
    ),
    ("from-the-front", swapping(lambda i, n, rng: rng.randrange(i + 1)), "places your j can be"),
    ("save-a-picture", "never-saved.png", "no file called 'never-saved.png'"),
    ("save-a-picture", __file__, "is not a PNG"),
    ("save-a-picture", LESSONS_DEAL, "the name of the file"),
    (
        "aces-in-stock",
        lambda deal: sum(card.rank == "A" for card in deal.stock),
        "says 0, and the answer is",
    ),
    (
        "aces-in-stock",
        lambda deal: sum(card.rank == 1 for card in deal.cards),
        "says 4, and the answer is",
    ),
    ("aces-in-stock", 2, "the function itself"),
    ("dream-start", 11, "0 of the 3 aces"),
    ("dream-start", "11", "not the text '11'"),
    ("from-the-front", swapping_from(lambda i: i + 1), "never stays"),
    ("from-the-front", swapping_from(lambda i: 0), "A fair shuffle gives each"),
    ("from-the-front", lambda cards, rng: cards, "never moves"),
    ("fool-the-test", lambda cards, rng: cards[::-1], "The table gives it away"),
    ("fool-the-test", swapping_from(lambda i: i), "a good shuffle"),
    ("fool-the-test", lambda cards, rng: rng.choices(cards, k=52), "lost or doubled"),
    ("fool-the-test", lambda cards, rng: rng.shuffle(cards), "shuffle() changes a list"),
    ("aces-in-stock", lambda deal: int(deal.stock[0].rank == 1), "That deal's stock is"),
    (
        "aces-in-stock",
        lambda deal: [card for card in deal.stock if card.rank == 1],
        "needs a number",
    ),
    ("aces-in-stock", lambda deal: print(2), "print only shows"),
    ("dream-start", -1, "from 0 up"),
    ("from-the-front", swapping(lambda i, n, rng: rng.randrange(52)), "That is not fair"),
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
