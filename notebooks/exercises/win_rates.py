"""Lesson 3: How often do you win?"""

from functools import cache
from itertools import groupby
from math import isclose, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

import klondike
from klondike import Rules, strategies
from klondike.course import NotYet, exercise, need

from .answers import call, number, same_with_numpy, saved_file
from .trials import trial


@cache
def _wins(rules: Rules) -> NDArray[np.bool_]:
    return trial({"beginner": strategies.tips()}, 100_000, rules).games["won"].to_numpy(bool)


def _share(answer: Any) -> float:
    share = number(answer)
    need(0 <= share <= 1, "Give a share between 0 and 1, not a percentage or a count.")
    return share


@exercise("one-pass")
def one_pass(answer: Any) -> str:
    share, rate = _share(answer), float(_wins(Rules(passes=1)).mean())
    need(
        abs(share - rate) < 4 * sqrt(rate * (1 - rate) / 10_000),
        f"{share:.1%} is too {'high' if share > rate else 'low'} for the beginner under "
        "Rules(draw=1, passes=1), on 10,000 deals or more. Print your results, to see their rules.",
    )
    return f"Yes, about {rate:.1%}. The number of passes matters even more than the draw."


@exercise("games-needed")
def games_needed(answer: Any) -> str:
    for p, margin in (0.38, 0.01), (0.1, 0.002), (0.5, 0.03):
        games, right = number(call(answer, p, margin)), p * (1 - p) * (1.96 / margin) ** 2
        if not isclose(games, right, rel_tol=0.05):  # 2 in place of 1.96 will do
            said = f"For p = {p} and a margin of {margin} you say {games:,.0f} games"
            need(games > 0, f"{said}, and it takes about {right:,.0f}.")
            raise NotYet(
                f"{said}, and it takes about {right:,.0f}. Yours give a margin of "
                f"{1.96 * sqrt(p * (1 - p) / games):.2g}."
            )
    return "Right. It is largest at p = 0.5, so use that when you have no idea of p."


def _longest_streak(outcomes: list[bool]) -> int:
    return max((len(list(run)) for won, run in groupby(outcomes) if not won), default=0)


@exercise("losing-streak")
def losing_streak(answer: Any) -> str:
    for games in "W..W.W", "WWWW.W", "W.W...", "...W.W", "....", "WW", "W.W...W..W":
        outcomes = [game == "W" for game in games]
        said, longest = number(call(answer, list(outcomes))), _longest_streak(outcomes)
        need(said == longest, f"For {outcomes} you say {said:g}, and the answer is {longest}.")
    if not same_with_numpy(answer, longest, outcomes):
        return "Right, for a plain list. If won is a NumPy array, try it on won[:1000].tolist()."
    return "Right. Now try it on won[:1000]."


@exercise("quit-while-ahead")
def quit_while_ahead(answer: Any) -> str:
    share = _share(answer)
    ahead = _wins(Rules()).reshape(-1, 100).cumsum(axis=1) > np.arange(1, 101) / 2
    stopping, honest = ahead[:, 9:].any(axis=1).mean(), ahead[:, -1].mean()
    first = np.flatnonzero(ahead[:10, 9:].any(axis=1)).tolist()
    need(
        abs(share - stopping) < 0.02,
        f"{share:.1%} is too {'high' if share > stopping else 'low'}. To test your code: of the "
        f"first ten show-offs, counted from 0, those who get to boast are {first}.",
    )
    return f"Yes: {stopping:.0%} get to boast, against {honest:.1%} of those who play all 100."


@exercise("save-results")
def save_results(answer: Any) -> str:
    path = saved_file(answer)
    try:
        results = klondike.Results.load(path)
    except ValueError as refusal:
        raise NotYet(f"Results.load cannot read that: {refusal}") from None
    need(
        results.rules == Rules(passes=1) and results.deals >= 10_000,
        f"{path.name} holds {results.caption}. It should hold at least 10,000 deals of "
        f"{Rules(passes=1)}.",
    )
    return f"Saved. This is what Results.load finds in {path.name}:\n{results}"
