from math import sqrt

from klondike import scored


def level(partners="SHDC", lead=2, points=-1, targets=("foundation",)):
    def score(move):
        height = move.height(partners["CDHS".index(move.card.suit)])
        return points if move.target in targets and move.rank > height + lead else 0

    return scored(score)


def under(bar, keep=lambda gap: True, name=lambda gap: gap.first):
    return lambda gaps: [name(gap) for gap in gaps if gap.p_value < bar(len(gaps)) and keep(gap)]


WRONG = [
    ("level-colours", scored(lambda move: level().score(move) or None), 'end with "return 0"'),
    ("lost-in-draw-3", "play_with_purpose", "Do you mean play_with_a_purpose?"),
    ("lost-in-draw-3", "hold back", "None of the twelve"),
    ("smallest-gain", lambda n, d: sqrt(d / n), "one standard error"),
    ("smallest-gain", lambda n, d: 1.96 * sqrt(d / n), "half of the time"),
    ("smallest-gain", lambda n, d: 2.8 * d / n, "the answer is 0.028"),
    ("smallest-gain", lambda n, d: 280 * sqrt(d / n), "in points"),
    ("smallest-gain", lambda n, d: 2.8 * sqrt(0.15 / n), "disagree=0.04"),
    ("survivors", under(lambda count: 0.05), "does not pass"),
    ("survivors", under(lambda count: 0.05 / 12), "With 5 comparisons"),
    (
        "survivors",
        under(lambda count: 0.05 / count, lambda gap: gap.low > 0),
        "you leave out tip 4 minus control: -",
    ),
    ("survivors", under(lambda count: 0.05 / count, name=lambda gap: gap), "gap.first"),
    ("survivors", len, "list of names"),
    ("level-colours", level(targets=("foundation", "column")), "to a column"),
    ("level-colours", level(lead=1), "should be 0"),
    ("level-colours", level(lead=3), "should be negative"),
    ("level-colours", level(points=True), "should be negative"),
    ("level-colours", level(partners="DCSH"), "move.height"),
    ("lost-in-draw-3", "even_foundations", "still helps"),
    ("lost-in-draw-3", "look_first", "not one of the three"),
    ("lost-in-draw-3", ["play_with_a_purpose", "look_first"], "one tip"),
]
