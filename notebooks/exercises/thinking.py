"""Lesson 12: Think before you move."""

from itertools import permutations
from math import isclose, sqrt
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike import Move
from klondike.course import exercise, need

from .answers import call, described, number

Cards = dict[Move, NDArray[np.int64]]

_MOVES = [Move("8D>7"), Move("7D>1"), Move("3H>F"), Move("draw")]


def _in_every_order(*rows: list[int]) -> list[Cards]:
    """Rollouts with these counts, in which each move takes a turn at having each row."""
    return [dict(zip(_MOVES, map(np.array, order), strict=False)) for order in permutations(rows)]


def _shown(cards: Cards) -> str:
    return "{" + ", ".join(f"{move}: {counts.tolist()}" for move, counts in cards.items()) + "}"


@exercise("most-wins")
def most_wins(answer: Any) -> str:
    cases = [
        *_in_every_order([52, 2, 52, 3], [30, 52, 31, 29], [9, 12, 7, 8]),
        *_in_every_order([4, 3, 52], [51, 40, 45]),
        *_in_every_order([5, 9], [7, 3]),
        *_in_every_order([6, 52]),
    ]
    for cards in cases:
        wins = {move: int(np.sum(counts == 52)) for move, counts in cards.items()}
        right = [move for move in wins if wins[move] == max(wins.values())]
        theirs = call(answer, dict(cards), none_is_fine=True)
        need(
            isinstance(theirs, str) and theirs in right,
            f"For {_shown(cards)} the answer is {' or '.join(right)}. "
            f"Your function gave {_answer(theirs)}.",
        )
    return "Right. Does a player that chooses in this way win more? Only a trial can tell."


@exercise("margin-of-a-lead")
def margin_of_a_lead(answer: Any) -> str:
    rng = Random(1)
    longer = [rng.choice([3, 8, 14, 52]) for _ in range(60)]
    cases = [
        ([52, 9, 14, 5], [52, 7, 6, 7]),
        ([12, 52, 7], [10, 50, 5]),
        (longer, [rng.choice([count, count, 6]) for count in longer]),
    ]
    for first, second in cases:
        gaps = np.array(first) - np.array(second)
        right = [1.96 * gaps.std(ddof=ddof) / sqrt(len(gaps)) for ddof in (0, 1)]
        theirs = number(call(answer, np.array(first), np.array(second)))
        need(
            any(isclose(theirs, margin, abs_tol=0.006) for margin in right),
            f"For {first} and {second}, the gaps are {gaps.tolist()}, and their standard deviation "
            f"is {gaps.std():.2f}. The margin is {right[0]:.2f}. Your function gave {theirs:.2f}.",
        )
    return "Right. To halve a margin takes four times as many samples."


@exercise("shortlist")
def shortlist(answer: Any) -> str:
    cases = [
        *_in_every_order([20, 22, 24], [52, 1, 1], [19, 21, 20]),
        *_in_every_order([9, 9], [3, 4], [12, 14], [0, 52]),
        *_in_every_order([8, 6], [6, 8], [2, 3]),
        *_in_every_order([0, 0], [5, 7]),
        *_in_every_order([4, 52]),
    ]
    for cards in cases:
        means = {move: float(counts.mean()) for move, counts in cards.items()}
        right = sorted(means, key=means.__getitem__, reverse=True)[:2]
        theirs = call(answer, dict(cards))
        need(
            isinstance(theirs, list | tuple | set) and sorted(map(str, theirs)) == sorted(right),
            f"For {_shown(cards)} the shortlist is {right}. Your function gave {_answer(theirs)}.",
        )
    return "Right. The worked solution shows a player that uses it."


def _answer(theirs: Any) -> str:
    if theirs is None or isinstance(theirs, Move):
        return str(theirs)
    return described(theirs.item() if isinstance(theirs, np.generic) else theirs)
