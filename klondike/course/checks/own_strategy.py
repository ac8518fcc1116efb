"""Lesson 6: write your own strategy."""

from itertools import pairwise
from math import isclose
from random import Random
from typing import Any

import klondike
from klondike import Game, Rules, strategies
from klondike.course.checks import call, exercise, need, number
from klondike.strategies.facts import every_combination
from klondike.strategies.scoring import Scored

_UNUSED_DEALS = range(900_000, 910_000)


def _need_scored(answer: Any) -> None:
    need(
        isinstance(answer, Scored),
        "This needs a scored strategy: keep @klondike.scored above your function, and give its "
        "name with no () after it.",
    )


@klondike.scored
def _patient(move: Any) -> float:
    return 10 if move.reveals else 5 if move.leads_to_reveal else -1


@exercise
def deepest_first(answer: Any) -> str:
    _need_scored(answer)
    by_depth: dict[int, list[float]] = {depth: [] for depth in range(7)}  # 0: no reveal
    for move in every_combination(Rules()):
        by_depth[move.hidden * move.reveals].append(number(call(answer.score, move)))
    others, *reveals = by_depth.values()
    need(reveals[0] != reveals[-1], "Shallow and deep piles get the same score. Use move.hidden.")
    need(
        all(max(shallow) < min(deep) for shallow, deep in pairwise(reveals)),
        "A shallower pile can win. The highest score is played, so it must grow with move.hidden.",
    )
    need(
        min(reveals[0]) > max(others),
        f"Turning up a column's last face-down card scores {min(reveals[0]):g}, but a move that "
        f"reveals nothing can score {max(others):g}. Add enough to put every reveal first.",
    )
    results = klondike.compare({"yours": answer, "patient": _patient}, progress=False)
    return f"Right. On 10,000 deals, {results.difference('yours', 'patient')}."


@exercise
def false_winner(answer: Any) -> str:
    chance, none = number(call(answer, 20)), 0.975**20
    for wrong, why in (
        (20 * 0.025, "Chances add only if they exclude each other: 50 ideas would give 125%."),
        (none, "That is the chance that no idea looks like a winner. One step is left."),
        (0.025**20, "That is the chance that all the ideas look like winners at once."),
        (1 - 0.95**20, "Half of the 5% look like clear losers. The chance to use is 0.025."),
        (100 * (1 - none), "Give the chance as a number from 0 to 1, not as a percentage."),
    ):
        need(not isclose(chance, wrong), why)
    for count in (1, 2, 20, 100):
        got = number(call(answer, count))
        need(
            isclose(got, 1 - 0.975**count, abs_tol=0.001),
            f"With count = {count} you get {got:.3g}. Start from the chance that one idea does "
            "not look like a winner, and then that none of them does.",
        )
    return f"Right: {chance:.0%} for 20 ideas, and {got:.0%} for 100."


@exercise
def look_first(answer: Any) -> str:
    need(not isinstance(answer, Scored), "Leave out @klondike.scored: this one takes (view, rng).")
    eager = klondike.scored(lambda move: 10 if move.reveals else 1)
    need(callable(answer), "This needs the function itself: give its name, with no () after it.")
    for deal in range(5):
        game = Game(deal)
        for turn in range(80):
            view = game.view
            looking = None in view.stock
            wanted = "draw" if looking else eager(view, Random(turn))
            if wanted is None:
                break
            move, place = answer(view, Random(turn)), f"On deal {deal}, at move {turn + 1},"
            need(move is not None, f"{place} yours gives up, with None. Is a return missing?")
            need(not callable(move), "Return eager's move, eager(view, rng), not eager itself.")
            need(
                move == wanted or not looking,
                f'{place} yours plays {move} while the stock has unseen cards. Return "draw".',
            )
            need(
                move == wanted,
                f"{place} the whole stock has been seen. Now eager(view, rng) would play "
                f"{wanted}, but yours plays {move}. Look for None in view.stock.",
            )
            game.play(wanted)
    return "Right. Now compare it with eager on 500 deals: does looking help?"


@exercise
def beat_the_tips(answer: Any) -> str:
    _need_scored(answer)
    rules = Rules(draw=3)
    for move in every_combination(rules):
        number(call(answer.score, move))
    players = {"yours": answer, "tips": strategies.tips(True, True, True)}
    players["expert"] = strategies.expert
    results = klondike.compare(players, _UNUSED_DEALS, rules, progress=False)
    gain = results.difference("yours", "tips")
    need(
        gain.estimate >= 0.05,
        f"In draw 3, {gain}. The goal is +5 points. A waste card that is played "
        "shifts all the later draws, so try move.playable_after.",
    )
    return f"A clear win in draw 3.\n{gain}\n{results.difference('yours', 'expert')}"
