"""Lesson 8: A dozen tips on trial."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import isclose, sqrt
from typing import Any

import klondike
from klondike import Rules, Scored
from klondike.course import NotYet, exercise, need

from .answers import call, described, number, score
from .trials import moves_met

_DOZEN = """aces_and_twos even_foundations watch_the_other_colour king_by_colour king_needs_a_queen
no_idle_space matching_suits build_on_shallow_columns bury_nothing look_first play_with_a_purpose
free_the_next_card"""
_PARTNER = {"C": "S", "S": "C", "D": "H", "H": "D"}


@exercise("smallest-gain")
def smallest_gain(answer: Any) -> str:
    for deals, disagree in (1_500, 0.15), (10_000, 0.04), (400, 0.25):
        error, gain = sqrt(disagree / deals), number(call(answer, deals, disagree))
        others = {  # numbers that answer another question
            error: "one standard error",
            1.96 * error: "1.96 standard errors, a gain that is found only half of the time",
            280 * error: "in points, where a number from 0 to 1 is wanted",
        }
        known = [f" Yours is {it}." for x, it in others.items() if isclose(gain, x, rel_tol=0.01)]
        need(
            abs(gain - 2.8 * error) < 0.0006,
            f"For {deals:,} deals and disagree={disagree} you give {gain:.3g}, and the answer is "
            f"{2.8 * error:.3g}.{''.join(known)}",
        )
    return "Right. Now try it on the number of hands that you play in a year."


@exercise("survivors")
def survivors(answer: Any) -> str:
    for p_values in (
        [0.03, 0.0001, 0.4, 0.011, 0.008],
        [0.02, 0.03],
        [0.04],
        [0.002] * 3 + [0.5] * 9,
    ):
        gaps = [_gap(f"tip {n}", p, 1 if n % 2 else -1) for n, p in enumerate(p_values)]
        names = call(answer, list(gaps))
        need(
            isinstance(names, Iterable) and not isinstance(names, str),
            f"Return a list of names, not {described(names)}.",
        )
        names = list(names)
        need(all(isinstance(name, str) for name in names), "Return the names: gap.first is one.")
        strangers = set(names) - {gap.first for gap in gaps}
        need(not strangers, f"No tip is called {min(strangers, default='')!r}: see gap.first.")
        bar = 0.05 / len(gaps)
        for gap in gaps:
            facts = f"With {len(gaps)} comparisons the bar is {bar:.3g}, and p = {gap.p_value}"
            if gap.p_value < bar:
                need(gap.first in names, f"{facts} passes it, but you leave out {gap}.")
            else:
                need(gap.first not in names, f"{facts} does not pass it, but you keep {gap}.")
    return "Right. Which of the dozen's verdicts does it take away?"


def _gap(name: str, p_value: float, sign: int) -> "klondike.Difference":
    """A made-up result whose figures agree with this p-value."""
    from scipy.stats import norm

    deals, spread = 100_000, 100
    lead = sign * round(norm.isf(p_value / 2) * spread / 2) * 2
    figures = ((lead + margin * spread) / deals for margin in (0, -1.96, 1.96))
    split = (spread**2 + lead) // 2, (spread**2 - lead) // 2
    estimate, low, high = figures
    return klondike.Difference(name, "control", estimate, low, high, p_value, *split, deals)


@exercise("level-colours")
def level_colours(answer: Any) -> str:
    function = answer.score if isinstance(answer, Scored) else answer
    for move in moves_met(Rules()):
        points, card = score(function, move), move.card
        if move.target != "foundation":
            need(points == 0, f"A move to a column should score 0, but one scores {points:g}.")
            continue
        partner = _PARTNER[card.suit]
        height = move.height(partner)
        said = (
            f"You score {points:g} for sending {card} up when move.height({partner!r}) is {height}."
        )
        if card.rank > height + 2:
            need(points < 0, f"{said} That is more than two ahead, so it should be negative.")
        else:
            need(points == 0, f"{said} That is not more than two ahead, so it should be 0.")
    return "That is the tip. Now write down your plan, and put it on trial."


@exercise("lost-in-draw-3")
def lost_in_draw_3(answer: Any) -> str:
    name = answer.__name__ if isinstance(answer, Scored) else answer
    need(isinstance(name, str), f"This needs one tip, or its name, not {described(answer)}.")
    name = "_".join(name.lower().split())
    if name not in _DOZEN.split():
        near = "".join(f" Do you mean {tip}?" for tip in get_close_matches(name, _DOZEN.split(), 1))
        raise NotYet(f"None of the twelve tips is called {name[:40]!r}.{near}")
    need(
        name not in ("even_foundations", "watch_the_other_colour"),
        f"{name} still helps in draw 3, on 10,000 deals against the control.",
    )
    need(name == "play_with_a_purpose", "That is not one of the three that gained most alone.")
    return "Yes. A verdict holds for the rules under which it was reached."
