"""Lost means that no sequence of legal moves makes progress."""

import random
from collections import Counter

import pytest
from positions import position

from klondike import Deal, Game, Rules, autoplay, strategies
from klondike.engine import dead_ends
from klondike.engine.cards import BY_SUIT, CHILDREN
from klondike.engine.dead_ends import is_lost
from klondike.engine.view import after
from support import EVERY_RULE, NEW_RULES

ANY_DEAL = Deal.from_seed(0)  # the search stops at the first card that a deal would supply


def progress(before, now):
    """The definition, word for word."""
    return (
        now.hidden != before.hidden
        or now.stock.count(None) < before.stock.count(None)
        or len(now.stock + now.waste) < len(before.stock + before.waste)
        or now.best > before.best
    )


def literally_lost(start, limit=1500):
    """Try every sequence of moves. None if there are too many positions."""
    todo, seen = [start], set()
    for view in todo:
        for move in view.legal_moves():
            now = after(view, move, ANY_DEAL)
            if progress(start, now):
                return False
            trip = now.rules.passes and now.pass_number
            key = frozenset(zip(now.columns, now.hidden, strict=True)), now.waste, trip
            if key not in seen:
                seen.add(key)
                todo.append(now)
        if len(todo) > limit:
            return None
    return not start.won


CASES = {
    "a stock that only cycles": (True, position("# 5S | # 5C", stock="9H JD", waste="2C")),
    "a card that only hops": (True, position("# 8S 7H | # 8C", waste="2C")),
    "a king that only wanders": (True, position("KS QH | # 5C")),
    "a king that uncovers a card": (False, position("# KS QH | # 5C")),
    "a split run frees a card": (False, position("# 4S 3H | # 4C", up=(0, 0, 0, 3))),
    "no twin to split it onto": (True, position("# 4S 3H | # 5C", up=(0, 0, 0, 3))),
    "a take-back makes a place": (False, position("# 6S | # 4C", up=(0, 0, 5, 0))),
    "but is not allowed": (True, position("# 6S | # 4C", up=(0, 0, 5, 0), take_back=False)),
    "two take-backs in a row": (False, position("# 7H | # 4C", up=(0, 0, 5, 6))),
    "two kings come down": (False, position("#JS|#3S|#5S|#7S|#9S", up=(13, 0, 13, 0))),
    "but one column is free": (True, position("#JS|#3S|#5S|#7S|#9S|#3D", up=(13, 0, 13, 0))),
    "only what was taken back goes up": (True, position("# 6S 5H", up=(0, 0, 4, 0), best=5)),
    "a column empties for a king": (False, position("7H|#8S|#2C|#2D|#2H|#2S|#QC", waste="KD")),
    "the next pass of draw 3": (
        False,
        position("# 5S", waste="9H JD", stock="AC 9C QC 7D", draw=3),
    ),
    "which the rules do not allow": (
        True,
        position("# 5S", waste="9H JD", stock="AC 9C QC 7D", draw=3, passes=2, trip=2),
    ),
    "draw 3 always skips the ace": (True, position("# 5S", stock="9H AC JD 9C", draw=3)),
    "the last card of a short draw": (False, position("# 5S", stock="9H JD 9C AC", draw=3)),
    "draw 2 skips the ace": (True, position("# 5S", stock="AC 9H JD 9C", draw=2)),
    "a card that is no king needs a space": (True, position("# 5S")),
    "and any card may fill it": (False, position("# 5S", spaces="any")),
    "a run that may not be split": (
        True,
        position("# 4S 3H | # 4C", up=(0, 0, 0, 3), split_runs=False, take_back=False),
    ),
    "but may be built on what is taken back": (
        False,
        position(
            "# 6S | 4C | #9C | #9S | #9D | #9H | #QD", waste="KD", up=(0, 0, 5, 0), split_runs=False
        ),
    ),
    "and may go up card by card": (
        False,
        position("# 4S 3H | # 4C", up=(0, 0, 2, 3), best=9, split_runs=False),
    ),
    "a stock card not seen yet": (False, position("# 5S")._replace(stock=(None,))),
}


@pytest.mark.parametrize("case", CASES)
def test_cases(case):
    lost, view = CASES[case]
    assert (is_lost(view), literally_lost(view)) == (lost, lost)


def stuck_game(seed, rules):
    """Make progress while a move or a draw brings any."""
    game, idle = Game(seed, rules), 0
    while idle < 30 and (moves := game.legal_moves()):
        good = [m for m in moves if progress(game.view, after(game.view, m, game.deal))]
        if not good and "draw" not in moves:
            break
        idle = 0 if good else idle + 1
        game.play(good[0] if good else "draw")
    return game


def tangle(rules, rng):
    """A position with long runs, tall foundations and a short stock, where detours matter."""
    up = tuple(rng.randrange(9) for _ in BY_SUIT)
    free = [card for suit, height in zip(BY_SUIT, up, strict=True) for card in suit[height:]]
    rng.shuffle(free)
    columns = []
    for _ in range(7 if rules.spaces == "any" else rng.choice([5, 6, 7, 7])):
        run = [free.pop()]
        while rng.random() < 0.7 and (fits := [c for c in free if c in CHILDREN[run[-1]]]):
            run.append(fits[0])
            free.remove(fits[0])
        columns.append("#" * rng.randrange(2) + " ".join(run))
        if not free:
            break
    talon = free[: rng.randrange(6)]
    cut = rng.randint(0, len(talon))
    waste, stock = " ".join(talon[:cut]), " ".join(talon[cut:])
    best, trip = sum(up) + rng.randrange(3), rng.randint(1, rules.passes or 3)
    view = position("|".join(columns), waste=waste, stock=stock, up=up, best=best, trip=trip)
    return view._replace(rules=rules)


RULES = [*EVERY_RULE, *NEW_RULES, Rules(1, 1, split_runs=False)]


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_quick_check_equals_a_literal_search(rules):
    rng = random.Random(RULES.index(rules))
    views = [view for seed in range(12) for view in stuck_game(seed, rules).views[::-17][:3]]
    views += [tangle(rules, rng) for _ in range(2000)]
    if rules.spaces == "any":  # a tangle lacks cards, but a real game with neither is won
        views = [view for view in views if any(view.hidden) or view.stock or view.waste]
    verdicts = Counter()
    for view in views:
        verdicts[lost := literally_lost(view)] += 1
        assert lost in (is_lost(view), None), view
    assert min(verdicts[True], verdicts[False]) > (5 if rules.spaces == "any" else 20)
    assert verdicts[None] < len(views) / 20


def test_a_game_with_very_many_take_backs_left_is_called_lost():
    view = autoplay(strategies.expert, 359, Rules(3, split_runs=False)).view
    assert is_lost(view) and literally_lost(view) is None


@pytest.mark.parametrize("case", CASES)
def test_a_rule_that_the_quick_search_lacks_is_searched_move_by_move(case, monkeypatch):
    monkeypatch.setattr(dead_ends, "QUICK_SEARCH_RULES", {"draw": ()})
    dead_ends._may_progress.cache_clear()
    lost, view = CASES[case]
    assert is_lost(view) == lost


def test_a_search_that_grows_too_large_does_not_call_the_game_lost(monkeypatch):
    stuck = position("# 7H | # 9C", up=(0, 0, 5, 6), split_runs=False)
    monkeypatch.delitem(dead_ends.QUICK_SEARCH_RULES, "split_runs")  # as if the rule were new
    assert is_lost(stuck._replace(best=19))
    monkeypatch.setattr("klondike.engine.dead_ends.MAX_POSITIONS", 1)
    assert not is_lost(stuck._replace(best=20))  # a question that has not been answered before


def test_lost_blocks_neither_moves_nor_undo():
    game = next(g for seed in range(9) if (g := stuck_game(seed, Rules(3))).status == "lost")
    game.play("draw")
    assert game.status == "lost"
    while game.status == "lost":
        game.undo()
    assert game.status == "playing"
