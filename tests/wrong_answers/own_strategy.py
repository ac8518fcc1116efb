from random import random

from klondike import scored, strategies

eager = scored(lambda move: 10 if move.reveals else 1)


def revealing(score):
    return scored(lambda m: score(m) if m.reveals else 5 if m.leads_to_reveal else -1)


@scored
def prints(move):
    if move.reveals:
        print(10 + move.hidden)
    return 5 if move.leads_to_reveal else -1


WRONG = [
    ("deepest-first", revealing(lambda move: 10), "10, 10, 10, 10, 10, 10"),
    ("deepest-first", revealing(lambda move: move.hidden), "put every reveal first"),
    ("deepest-first", revealing(lambda move: 20 - move.hidden), "must grow"),
    ("deepest-first", lambda move: 10 + move.hidden, "keep @klondike.scored"),
    ("false-winner", lambda count: 0.025 * count, "125%"),
    ("false-winner", lambda count: 0.975**count, "no idea"),
    ("false-winner", lambda count: 1 - 0.95**count, "0.025"),
    ("false-winner", lambda count: 1 - 0.975**20, "count = 1 "),
    ("false-winner", 0.4, "the function itself"),
    ("look-first", lambda view, rng: eager(view, rng), "unseen cards"),
    ("look-first", lambda view, rng: "draw" if view.stock else eager(view, rng), "has been seen"),
    ("look-first", lambda view, rng: "draw" if None in view.stock else eager, "not eager itself"),
    ("look-first", lambda view, rng: "draw" if None in view.stock else None, "return missing"),
    ("look-first", eager, "Leave out @klondike.scored"),
    ("beat-the-tips", revealing(lambda move: 10 + move.hidden), "The goal is +5"),
    ("beat-the-tips", scored(lambda move: 10 if move.reveals else None), "return missing"),
    ("deepest-first", prints, "-1, -1"),
    ("deepest-first", revealing(lambda move: print(10 + move.hidden)), "return missing"),
    ("deepest-first", revealing(lambda move: 10 + move.hidden + random() / 2), "the same score"),
    ("false-winner", lambda count: 1 - 0.975 ** (count - 1), "count = 1 "),
    ("false-winner", lambda count: round(0.975**count, 2), "no idea"),
    ("false-winner", lambda count: count * 0.025 * 0.975 ** (count - 1), "exactly one"),
    ("false-winner", lambda count: f"{1 - 0.975**count:.0%}", "not the text '40%'"),
    ("look-first", lambda view, rng: "drow", "is not a move"),
    (
        "look-first",
        lambda view, rng: "draw" if None in view.stock else strategies.expert(view, rng),
        "has been seen",
    ),
    ("beat-the-tips", scored(lambda move: random()), "the same score"),
    ("beat-the-tips", strategies.expert, "That is the expert"),
    ("beat-the-tips", scored(lambda move: 2 * strategies.expert.score(move)), "That is the expert"),
    ("beat-the-tips", scored(lambda move: move.reveals), "The goal is +5"),
]
