"""Lesson 4: Three tips on trial."""

from functools import cache
from itertools import pairwise, product
from math import sqrt
from typing import Any

import klondike
from klondike import Rules, Scored, autoplay, strategies
from klondike.course import NotYet, exercise, need

from .answers import dealt, described
from .trials import scores_by_depth, trial

Split = tuple[int, int]  # the deals won only by the first player, and only by the second

_ONE_PASS, _HOLD_BACK = Rules(passes=1), (False, False, True)
_MOST_DEALS = 100_000


@cache
def _split(switches: tuple[bool, bool, bool], rules: Rules, deals: int) -> Split:
    pair = {"tips": strategies.tips(*switches), "control": strategies.tips()}
    gap = trial(pair, deals, rules).difference(*pair)
    return gap.only_first, gap.only_second


def _could_be_hold_back(split: Split, deals: int) -> bool:
    """Are both counts within chance of what hold back gives in one pass, on whatever deals?"""
    for count, known in zip(split, _split(_HOLD_BACK, _ONE_PASS, _MOST_DEALS), strict=True):
        rate = known / _MOST_DEALS
        if abs(count / deals - rate) > 4 * sqrt(rate / deals + rate / _MOST_DEALS):
            return False
    return True


def _need_no_slip(split: Split, deals: int) -> None:
    """Some slips come within chance of the right result. Playing their games gives them away."""
    for a, b, c in product((False, True), repeat=3):
        need(
            (a, b, c) == _HOLD_BACK or split != _split((a, b, c), _ONE_PASS, deals),
            "The rules are right, but the player is not. Switch on hold_back alone.",
        )
    for rules in Rules(3, passes=2), Rules(3, passes=3):
        need(
            split != _split(_HOLD_BACK, rules, deals),
            f"That is the gap in {rules}. Use Rules(passes=1).",
        )


@exercise("hold-back-in-one-pass")
def hold_back_in_one_pass(answer: Any) -> str:
    if not isinstance(answer, klondike.Difference):
        wanted = "what results.difference(..., ...) returns"
        raise NotYet(f"This needs {wanted}, not {described(answer)}.")
    split, deals = (answer.only_first, answer.only_second), answer.deals
    need(deals >= 10_000, f"That rests on {deals:,} deals. Use at least 10,000.")
    if deals <= _MOST_DEALS and sorted(split) != sorted(_split(_HOLD_BACK, _ONE_PASS, deals)):
        _need_no_slip(split, deals)
    if not _could_be_hold_back(split, deals):
        need(
            not _could_be_hold_back(split[::-1], deals),
            f"That is {answer.first} minus {answer.second}, and its sign is the opposite of hold "
            "back minus the control under Rules(passes=1).",
        )
        raise NotYet(
            f"Yours is {answer}. That is too far from what hold_back alone gains on the control "
            "under Rules(passes=1). Print your results, to see their rules and players."
        )
    return f"Yes: {100 * answer.estimate:+.1f} points. With one pass, this good tip does harm."


@exercise("shallow-first")
def shallow_first(answer: Any) -> str:
    others, reveals = scores_by_depth(answer.score if isinstance(answer, Scored) else answer)
    need(
        not any(others),
        f"You give {max(others, key=abs):g} to a move that turns up no card. It should score 0.",
    )
    typical = ", ".join(f"{scores[0]:g}" for scores in reveals)
    need(
        all(min(shallow) > max(deep) for shallow, deep in pairwise(reveals)),
        f"With 1 to 6 cards hidden, your scores are such as {typical}. They should fall with "
        "depth, whatever else is true of the move.",
    )
    need(
        min(reveals[-1]) > 0,
        f"With 6 cards hidden you score {min(reveals[-1]):g}. Every move that turns up a card must "
        "score above 0, to come before the other moves.",
    )
    return "That is the contrary tip. Now compare it with the control and with reveal first."


@exercise("the-exception")
def the_exception(answer: Any) -> str:
    deal = dealt(answer)
    need(deal.seed != 0, "Deal 0 is one, by luck. Now find another, which takes a search.")
    control = autoplay(strategies.tips(), deal).status == "won"
    tip = autoplay(strategies.tips(reveal_first=True), deal).status == "won"
    need(control or tip, f"Neither wins deal {deal.seed}.")
    need(control, f"On deal {deal.seed} it is the other way round: only reveal first wins.")
    need(not tip, f"Both win deal {deal.seed}.")
    return f"Yes, only the control wins deal {deal.seed}. One game proves nothing about a tip."
