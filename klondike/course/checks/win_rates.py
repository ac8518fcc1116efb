"""Lesson 3: How often do you win?"""

from functools import cache
from itertools import groupby
from math import isclose, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

import klondike
from klondike import Rules, strategies
from klondike.course.checks import call, exercise, need, number


@cache
def _wins(deals: int, rules: Rules) -> NDArray[np.bool_]:
    results = klondike.compare(strategies.tips(), deals, rules, progress=False)
    return results.games["won"].to_numpy(bool)


def _share(answer: Any) -> float:
    share = number(answer)
    need(0 <= share <= 1, "Give a share between 0 and 1, not a percentage or a count.")
    return share


@exercise
def one_pass(answer: Any) -> str:
    share, deals = _share(answer), 20_000
    rate = _wins(deals, Rules(passes=1)).mean()
    need(share < 2 * rate, "Too high. Did you give compare the rules, with passes=1?")
    need(
        abs(share - rate) < 5 * sqrt(rate * (1 - rate) / deals),
        "That is too far off for 10,000 deals. Check that draw is 1, and the number of deals.",
    )
    return f"Yes, about {rate:.1%}. The number of passes matters even more than the draw."


@exercise
def games_needed(answer: Any) -> str:
    for p, margin in (0.38, 0.01), (0.1, 0.002), (0.5, 0.03):
        games, right = number(call(answer, p, margin)), p * (1 - p) * (1.96 / margin) ** 2
        slips = {
            right
            / 1.96**2: "That makes one standard error equal the margin. You need 1.96 of them.",
            right / 1.96: "The 1.96 must be squared too.",
            right * margin: "The margin must be squared too.",
            sqrt(right): "That is the square root of the number of games.",
        }
        for slip, feedback in slips.items():
            need(not isclose(games, slip, rel_tol=0.05), feedback)
        need(
            isclose(games, right, rel_tol=0.05),  # 2 in place of 1.96 will do
            f"For p = {p} and a margin of {margin} you say {games:,.0f} games. "
            "Solve margin = 1.96 * sqrt(p * (1 - p) / n) for n.",
        )
    return "Right. It is largest at p = 0.5, so use that when you have no idea of p."


@exercise
def losing_streak(answer: Any) -> str:
    traps = {
        "W..W.W": "Start counting again after each win, and remember the longest count.",
        "WWWW.W": "Count the losses, not the wins.",
        "W.W...": "A streak that lasts to the end of the list counts too.",
        "...W.W": "A streak at the start of the list counts too.",
        "WW": "With no losses, the longest streak is 0.",
    }
    for games, feedback in traps.items():
        outcomes = [game == "W" for game in games]
        longest = max((len(list(run)) for won, run in groupby(outcomes) if not won), default=0)
        said = number(call(answer, list(outcomes)))
        need(said == longest, f"For {outcomes} you say {said:g}, not {longest}. {feedback}")
    return "Right. Now try it on won[:1000]."


@exercise
def quit_while_ahead(answer: Any) -> str:
    share = _share(answer)
    ahead = _wins(100_000, Rules()).reshape(-1, 100).cumsum(axis=1) > np.arange(1, 101) / 2
    stopping, honest = ahead[:, 9:].any(axis=1).mean(), ahead[:, -1].mean()
    need(share > 2 * honest, "Too low. Look after every game, not only after the last.")
    need(
        share < stopping + 0.03,
        "Too high. They must play at least 10 games, and exactly half is not more than half.",
    )
    need(share > stopping - 0.03, "Too low. Being ahead once, at any game from 10 to 100, will do.")
    return f"Yes: {stopping:.0%} get to boast, against {honest:.1%} of those who play all 100."
