import shutil
from fractions import Fraction
from math import ceil, sqrt

import numpy as np
import pandas as pd
from scipy.stats import norm

import klondike
from klondike import Rules, strategies
from wrong_answers.win_rates import saved, streak

one_pass = klondike.compare(
    strategies.tips(), range(50_000, 60_000), Rules(passes=1), progress=False
)


def games_by_trying(p, margin):
    games = 1
    while 1.96 * sqrt(p * (1 - p) / games) > margin:
        games += 1
    return games


def streak_by_loop(outcomes):
    longest = run = 0
    for won in outcomes:
        run = run + 1 if won == False else 0  # noqa: E712
        longest = max(longest, run)
    return longest


def streak_of_a_list(outcomes):
    return streak_by_loop(outcomes) if outcomes else 0


def streak_by_numpy(outcomes):
    wins = np.argwhere(np.r_[True, outcomes, True])
    column = 0
    return np.diff(wins[..., column]).max() - 1


SAVED = saved(one_pass, "one-pass.json")

RIGHT = {
    "save-results": [SAVED, str(SAVED), shutil.copy(SAVED, SAVED.with_name("mano ėjimai"))],
    "one-pass": [
        one_pass.games["won"].mean(),
        one_pass.summary()["win_rate"],
        one_pass.summary()[["win_rate"]],
        Fraction(1, 40),
        0.03,
    ],
    "games-needed": [
        lambda p, margin: 1.96**2 * p * (1 - p) / margin**2,
        lambda p, margin: round(4 * p * (1 - p) / margin**2),
        lambda p, margin: ceil((norm.ppf(0.975) * np.sqrt(p - p * p) / margin) ** 2),
        games_by_trying,
    ],
    "losing-streak": [
        streak_by_loop,
        streak_of_a_list,
        streak_by_numpy,
        lambda outcomes: streak(outcomes, lambda won: won is False),
        lambda outcomes: streak(outcomes + [True]),  # noqa: RUF005
        lambda outcomes: max(map(len, "".join(".W"[int(x)] for x in outcomes).split("W"))),
    ],
    "quit-while-ahead": [0.33, 326 / 1000, np.float32(0.326), pd.Series([0.326])],
}
