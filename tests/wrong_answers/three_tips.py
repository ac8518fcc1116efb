from klondike import Rules, compare, scored
from klondike.strategies import tips

ONE_PASS = Rules(passes=1)


def gap(switches=(False, False, True), deals=10_000, rules=ONE_PASS, seed=0, order="ab"):
    pair = {"a": tips(*switches), "b": tips()}
    return compare(pair, deals, rules, seed, progress=False).difference(*order)


@scored
def no_return_0(move):
    if move.reveals:
        return 10 - move.hidden


WRONG = [
    ("shallow-first", no_return_0, 'end with "return 0"'),
    ("the-exception", 0, "find another"),
    ("hold-back-in-one-pass", -0.008, "results.difference"),
    ("hold-back-in-one-pass", gap(deals=1_000), "at least 10,000"),
    ("hold-back-in-one-pass", gap(order="ba"), "b minus a, and its sign is the opposite"),
    ("hold-back-in-one-pass", gap(rules=Rules()), "Rules(passes=1)"),
    ("shallow-first", scored(lambda move: 10 - move.hidden), "should score 0"),
    ("shallow-first", scored(lambda move: (10 + move.hidden) * move.reveals), "should fall"),
    ("shallow-first", scored(lambda move: -move.hidden * move.reveals), "above 0"),
    ("the-exception", 100, "Both win"),
    ("the-exception", 48, "Neither wins"),
    ("the-exception", [3, 7], "one deal's seed"),
    ("hold-back-in-one-pass", gap(rules=Rules(3, 3)), "Rules(passes=1)"),
    (
        "hold-back-in-one-pass",
        gap(rules=Rules(3, 3), deals=range(10_000, 20_000)),
        "Rules(passes=1)",
    ),
    ("hold-back-in-one-pass", gap(rules=Rules(3, 2)), "Rules(passes=1)"),
    ("hold-back-in-one-pass", gap((True, True, True)), "hold_back alone"),
    ("hold-back-in-one-pass", gap((False, True, True)), "hold_back alone"),
    ("shallow-first", scored(lambda move: move.reveals), "should fall"),
    ("shallow-first", scored(lambda move: move.reveals and 6 - move.hidden), "above 0"),
]
