"""Lesson 9: You against the machine."""

from collections.abc import Iterable
from functools import cache
from math import isclose
from typing import Any

import klondike
from klondike import autoplay, strategies
from klondike.course import exercise, need

from .answers import call, dealt, described, number

_MATCH = range(9010, 9020)


@cache
def _can_be_won(seed: int) -> bool:
    return bool(klondike.solve(seed, seconds=None, states=1_000_000).winnable)


@exercise("where-the-expert-slips")
def where_the_expert_slips(answer: Any) -> str:
    need(
        not isinstance(answer, str | dict), f"This needs a list of seeds, not {described(answer)}."
    )
    need(getattr(answer, "ndim", 1) < 2, "That is a whole table. Hand in only its deals' seeds.")
    seeds = {dealt(one).seed for one in (answer if isinstance(answer, Iterable) else [answer])}
    strays = sorted(map(str, seeds - set(_MATCH)))
    need(not strays, f"The match's seeds run from 9010 to 9019, and you have {', '.join(strays)}.")
    slips = 0
    for seed in _MATCH:
        if autoplay(strategies.expert, seed).status == "won":
            need(seed not in seeds, f"The expert wins deal {seed}.")
        elif _can_be_won(seed):
            need(seed in seeds, "There is another deal that the expert loses and the solver wins.")
            slips += 1
        else:
            need(seed not in seeds, f"The expert loses deal {seed}, but so does the solver.")
    return f"Yes. Only on {slips} of the ten deals could anyone gain on the expert."


@exercise("games-worth")
def games_worth(answer: Any) -> str:
    for rate, games in (0.5, 100), (0.2, 400), (0.9, 36):
        error = (rate * (1 - rate) / games) ** 0.5
        given = number(call(answer, rate, error))
        need(
            abs(given - games) < 1.001,  # rounding either way is fair
            f"A rate of {rate} in {games} games has a standard error of {error:.2g}, but from "
            f"those two you get {given:.4g} games.",
        )
    return "Right. Now try it on the two kinds of match, with points divided by 100."


@exercise("one-student-one-vote")
def one_student_one_vote(answer: Any) -> str:
    import pandas as pd

    for record in {"A": "WWWL", "B": "L"}, {"A": "LW", "B": "WWLWW", "C": "WLLL", "D": "L"}:
        rows = [
            (player, deal, end == "W")
            for player, ends in record.items()
            for deal, end in enumerate(ends)
        ]
        own = [ends.count("W") / len(ends) for ends in record.values()]
        right, pooled = sum(own) / len(own), sum(won for _, _, won in rows) / len(rows)
        rate = call(answer, pd.DataFrame(rows, columns=["player", "deal", "won"]))
        need(getattr(rate, "size", 1) == 1, "That is several numbers, where their mean is wanted.")
        rate = number(rate)
        need(not isclose(rate, 100 * right), "Give a number from 0 to 1, not a percentage.")
        need(
            not isclose(rate, pooled, abs_tol=0.006),
            f"{rate:.3g} is the share of all games won. The players' own rates are {own}.",
        )
        need(
            isclose(rate, right, abs_tol=0.006),
            f"For players whose own rates are {own}, you give {rate:.3g}, and not {right:.3g}.",
        )
    return "Right. This is the win rate that Results gives for a class."
