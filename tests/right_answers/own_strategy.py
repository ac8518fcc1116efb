from math import expm1, inf, log
from random import Random

import numpy as np
from scipy.stats import binom

from klondike import scored, strategies
from wrong_answers.own_strategy import eager, revealing


def by_simulation(count):
    return (np.random.default_rng(1).random((10_000, count)) < 0.025).any(axis=1).mean()


def after_an_edit():
    eager = scored(lambda move: 10 + move.hidden if move.reveals else -1)
    return lambda view, rng: "draw" if None in view.stock else eager(view, rng)


def with_its_own_dice(view, rng):
    if any(card is None for card in view.stock):
        return "DRAW"
    return str(eager(view, Random(len(view.waste)))).lower()


@scored
def true_or_false(move):
    if move.reveals:
        return 10 + move.hidden
    points = 3 * move.leads_to_reveal - 1
    points += (move.target == "foundation") * (-3 if move.needed else 2)
    points += (move.source == "waste") * (move.playable_after - 3)
    return points > 0 if points in (0, 1) else points


@scored
def on_top_of_the_expert(move):
    return strategies.expert.score(move) + 10 * (move.onto is None and move.card.colour == "red")


@scored
def without_an_end(move):
    if move.reveals:
        return inf if move.hidden == 6 else 100 + move.hidden
    if move.target == "foundation":
        return np.float32(-4 if move.needed else 1)
    return 3 * move.leads_to_reveal - 1 + (move.source == "waste") * (move.playable_after - 3)


RIGHT = {
    "deepest-first": [
        revealing(lambda move: 10 * move.hidden),
        revealing(lambda move: 10 + move.hidden / 10),
        revealing(lambda move: 6 + move.hidden + move.needed / 2),
        revealing(lambda move: 10 + move.view.hidden[move.view.column_of(move.card)]),
        revealing(lambda move: np.exp(2 + move.hidden)),
    ],
    "false-winner": [
        lambda count: 1 - (1 - 2.5 / 100) ** count,
        lambda count: round(1 - 0.975**count, 2),
        lambda count: -expm1(count * log(0.975)),
        lambda count: binom.sf(0, count, 0.025),
        by_simulation,
    ],
    "look-first": [
        lambda view, rng: "Draw" if None in view.stock else eager(view, rng),
        after_an_edit(),
        with_its_own_dice,
    ],
    "beat-the-tips": [true_or_false, on_top_of_the_expert, without_an_end],
}
