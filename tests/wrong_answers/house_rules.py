from math import inf

from klondike import NEVER, Rules, compare, scored, strategies


def straight_up(move):
    return move.source == "waste" and move.target == "foundation"


def scoring(forbidden, others=0):
    return scored(lambda move: forbidden if straight_up(move) and move.rank > 1 else others)


def no_last_return(move):
    if straight_up(move) and move.rank > 1:
        return NEVER


HELPFUL = {"two cards": Rules(2), "any card": Rules(3, spaces="any")}


def opinion(player=strategies.expert, deals=1_000, rules=HELPFUL, seed=0):
    return compare(player, deals, rules, seed, progress=False)


WRONG = [
    ("rule-or-player", strategies.expert, "what compare returns"),
    ("rule-or-player", opinion(deals=10), "at least 1,000"),
    ("rule-or-player", opinion(deals=10, rules=Rules(2)), "10 deals; draw 2"),
    ("rule-or-player", opinion(strategies.tips(True, True, True), seed=3), "another player"),
    ("a-rule-of-your-own", scoring("NEVER"), "the text 'NEVER' to a move of"),
    ("a-rule-of-your-own", scoring("klondike.NEVER"), "without quotes"),
    ("an-even-swap", 5, "which is more than under"),
    ("an-even-swap", 7, "which is less than under"),
    ("an-even-swap", 0.03, "from 1 to 7"),
    ("harder-but-not-always", 4, "the usual way round"),
    ("harder-but-not-always", 3, "winnable in draw 3 and winnable in draw 4"),
    ("harder-but-not-always", [3, 15], "one deal's seed"),
    ("a-rule-of-your-own", scoring(-1_000), "Only klondike.NEVER forbids it"),
    ("a-rule-of-your-own", scoring(-inf), "Only klondike.NEVER forbids it"),
    ("a-rule-of-your-own", scoring(0), "which breaks the rule"),
    ("a-rule-of-your-own", scoring(NEVER, 1), "allowed scores 0"),
    ("a-rule-of-your-own", lambda move: NEVER if straight_up(move) else 0, "forbid a move of A"),
    ("a-rule-of-your-own", no_last_return, 'end with "return 0"'),
]
