"""Lesson 3: How often do you win?"""

from functools import cache
from itertools import groupby
from math import isclose, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike import Rules, strategies
from klondike.course import NotYet, exercise, need

from .answers import call, number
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
    need(share < 2 * rate, "Too high. Did you give compare the rules, with passes=1?")
    need(
        abs(share - rate) < 4 * sqrt(rate * (1 - rate) / 10_000),
        "That is too far off for 10,000 deals. Check that draw is 1 and passes is 1, that the "
        "player has no tips, and the number of deals.",
    )
    return f"Yes, about {rate:.1%}. The number of passes matters even more than the draw."


@exercise("games-needed")
def games_needed(answer: Any) -> str:
    for p, margin in (0.38, 0.01), (0.1, 0.002), (0.5, 0.03):
        games, right = number(call(answer, p, margin)), p * (1 - p) * (1.96 / margin) ** 2
        for slip, feedback in (
            (right / 1.96**2, "That makes one standard error equal the margin. You need 1.96."),
            (right / 1.96, "The 1.96 must be squared too."),
            (right * margin, "The margin must be squared too."),
            (right * 4, "The margin is the reach of the interval on each side, not its width."),
            (sqrt(right), "That is the square root of the number of games."),
        ):
            need(not isclose(games, slip, rel_tol=0.015), feedback)
        need(
            isclose(games, right, rel_tol=0.05),  # 2 in place of 1.96 will do
            f"For p = {p} and a margin of {margin} you say {games:,.0f} games. "
            "Solve margin = 1.96 * sqrt(p * (1 - p) / n) for n.",
        )
    return "Right. It is largest at p = 0.5, so use that when you have no idea of p."


def _streaks(outcomes: list[bool], of: bool = False) -> list[int]:
    return [len(list(run)) for won, run in groupby(outcomes) if won == of] or [0]


@exercise("losing-streak")
def losing_streak(answer: Any) -> str:
    traps = {
        "W..W.W": "Start counting again after each win, and remember the longest count.",
        "WWWW.W": "Count the losses that follow one another.",
        "W.W...W..W": "Remember the longest streak, wherever it comes.",
        "W.W...": "A streak that lasts to the end of the list counts too.",
        "...W.W": "A streak at the start of the list counts too.",
        "....": "With no wins, the whole list is one streak.",
        "WW": "With no losses, the longest streak is 0.",
    }
    lists = [[game == "W" for game in games] for games in traps]
    for outcomes, feedback in zip(lists, traps.values(), strict=True):
        said, longest = number(call(answer, list(outcomes))), max(_streaks(outcomes))
        if said != longest:
            wins = [False, True, True, True, False]
            if said == max(_streaks(outcomes, of=True)) and call(answer, wins) == 3:
                feedback = "Count the losses, not the wins."
            raise NotYet(f"For {outcomes} you say {said:g}, not {longest}. {feedback}")

    # The lesson goes on to won[:1000], where a wrong number would go unnoticed.
    array, longest = np.array(lists[2]), max(_streaks(lists[2]))
    said = number(call(answer, list(array)))
    need(
        said == longest,
        "That works on a plain list, but not on won[:1000], whose values are NumPy's own True "
        'and False. Test a loss with "not won", never with "is False".',
    )
    try:
        said = number(call(answer, array))
    except Exception:  # the task asks only for lists, and an error misleads nobody
        return "Right. It takes only lists, so try it on won[:1000].tolist()."
    need(
        said == longest,
        "That works on a list, but gives a wrong number for won[:1000], a NumPy array, where + "
        "adds to each value. Start with outcomes = list(outcomes).",
    )
    return "Right. Now try it on won[:1000]."


@exercise("quit-while-ahead")
def quit_while_ahead(answer: Any) -> str:
    share = _share(answer)
    ahead = _wins(Rules()).reshape(-1, 100).cumsum(axis=1) > np.arange(1, 101) / 2
    stopping, honest = ahead[:, 9:].any(axis=1).mean(), ahead[:, -1].mean()
    need(share > 2 * honest, "Too low. Look after every game, not only after the last.")
    need(
        share < stopping + 0.02,
        "Too high. They must play at least 10 games, and exactly half is not more than half. "
        "Count each show-off once.",
    )
    need(
        share > stopping - 0.02,
        "Too low. Being ahead once, at any game from 10 to 100, will do. Divide by the number of "
        "show-offs, which is 1,000 unless you interrupted the games.",
    )
    return f"Yes: {stopping:.0%} get to boast, against {honest:.1%} of those who play all 100."
