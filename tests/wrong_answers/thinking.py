def wins(counts):
    return list(counts).count(52)


def needs_a_win(cards):
    best, most = None, 0
    for move in cards:
        if wins(cards[move]) > most:
            best, most = move, wins(cards[move])
    return best


def unpaired(first, second):
    return 1.96 * ((first.var() + second.var()) / len(first)) ** 0.5


def by_way_of_the_means(cards):
    moves = {cards[move].mean(): move for move in cards}
    return [moves[mean] for mean in sorted(moves)[-2:]]


def ranked(cards, key):
    return sorted(cards, key=lambda move: key(cards[move]), reverse=True)


WRONG = [
    ("most-wins", lambda cards: ranked(cards, sum)[0], "is 8D>7. Your function gave 7D>1"),
    ("most-wins", lambda cards: max(map(wins, cards.values())), "Your function gave 2."),
    ("most-wins", lambda cards: next(iter(cards)), "is 7D>1. Your function gave 8D>7"),
    ("most-wins", needs_a_win, "is 8D>7 or 7D>1. Your function gave None"),
    ("margin-of-a-lead", unpaired, "the gaps are [0, 2, 8, -2]"),
    ("margin-of-a-lead", lambda a, b: 1.96 * (a - b).std() / len(a), "is 3.67. Your function gave"),
    ("margin-of-a-lead", lambda a, b: (a - b).std() / len(a) ** 0.5, "Your function gave 1.87"),
    ("margin-of-a-lead", lambda a, b: a - b, "This needs a number"),
    ("shortlist", lambda cards: ranked(cards, sum)[-2:], "the shortlist is [8D>7, 3H>F]"),
    ("shortlist", lambda cards: ranked(cards, max)[:2], "Your function gave [7D>1, 8D>7]"),
    ("shortlist", lambda cards: ranked(cards, sum)[0], "Your function gave 8D>7"),
    ("shortlist", by_way_of_the_means, "{8D>7: [8, 6], 7D>1: [6, 8]"),
]
