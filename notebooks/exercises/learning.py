"""Lesson 10: let the computer learn."""

from collections.abc import Iterable
from itertools import accumulate
from math import isclose
from statistics import fmean
from typing import Any

import numpy as np

from klondike.course import NotYet, exercise, need

from .answers import NUMPY_TRUTH, call, described, number

NEAR = 0.0051  # an answer may be rounded to two places
PERCENT = "Give a share from 0 to 1, not a percentage."


def _labels(text: str) -> list[bool]:
    return [letter == "y" for letter in text]


def _judge(got: float, wanted: float, case: str, slips: dict[str, float], hint: str) -> None:
    """Refuse a wrong share, naming the first slip that would have given it."""
    if not isclose(got, wanted, abs_tol=NEAR):
        made = [slip for slip, value in slips.items() if isclose(got, value, abs_tol=NEAR)]
        if isclose(got, 100 * wanted, abs_tol=100 * NEAR):
            made.append(PERCENT)
        raise NotYet(f"For {case}, it is {wanted:.2f}, not {got:.2f}. {[*made, hint][0]}")


def _need_same_with_numpy(function: Any, wanted: float, *lists: list[bool]) -> None:
    try:
        got = number(call(function, *(list(np.array(values)) for values in lists)))
    except ZeroDivisionError:  # no label "is" True
        raise NotYet(NUMPY_TRUTH) from None
    need(isclose(got, wanted, abs_tol=NEAR), NUMPY_TRUTH)


@exercise("baseline-accuracy")
def baseline_accuracy(answer: Any) -> str:
    for labels in map(_labels, ["yyyny", "nynn", "ynnnyyy", "yn", "nnn", "yy"]):
        yes = fmean(labels)
        wanted = max(yes, 1 - yes)
        slips = {
            "Divide the count by the number of labels.": wanted * len(labels),
            "The commoner label may be False.": yes,
            "That is how often the parrot is wrong.": 1 - wanted,
        }
        hint = "Count the commoner label, and divide by the number of labels."
        _judge(number(call(answer, list(labels))), wanted, str(labels), slips, hint)
        _need_same_with_numpy(answer, wanted, labels)
    return "Right. A model has learnt something only if it beats this."


@exercise("balanced-accuracy")
def balanced_accuracy(answer: Any) -> str:
    for case in ("yyyyyynn", "yyynnnnn"), ("yyyn", "yyyy"), ("ynnnny", "ynyyyn"), ("ny", "yn"):
        labels, answers = map(_labels, case)
        pairs = list(zip(labels, answers, strict=True))
        yes, no = (fmean(a == b for a, b in pairs if a == kind) for kind in (True, False))
        by_answer = [[a == b for a, b in pairs if b == kind] for kind in set(answers)]
        slips = {
            "That is the plain accuracy.": fmean(a == b for a, b in pairs),
            "Take the mean of the two shares, not their sum.": yes + no,
            "Group the examples by their labels, not by the answers.": fmean(map(fmean, by_answer)),
        }
        hint = "Find the share right among the True labels, and among the False, and average them."
        got = number(call(answer, list(labels), list(answers)))
        _judge(got, (yes + no) / 2, f"labels {labels} and answers {answers}", slips, hint)
        _need_same_with_numpy(answer, (yes + no) / 2, labels, answers)
    return "Right. By this measure a parrot gets 0.5, however rare a label is."


def _returns(rewards: list[int], discount: float) -> list[float]:
    backwards = accumulate(map(float, rewards[::-1]), lambda later, now: now + discount * later)
    return list(backwards)[::-1]


def _same(got: list[float], wanted: list[float]) -> bool:
    return all(isclose(a, b, abs_tol=NEAR) for a, b in zip(got, wanted, strict=True))


@exercise("discounted-returns")
def discounted_returns(answer: Any) -> str:
    for rewards, discount in (
        ([0, 0, 1], 0.5),
        ([1, 0, 1, 1], 0.5),
        ([0, 1, 0, 2, 0], 0.8),
        ([1], 1),
    ):
        given = call(answer, list(rewards), discount)
        need(
            isinstance(given, Iterable) and not isinstance(given, str),
            f"This needs a list, with a return for each step, not {described(given)}.",
        )
        got, wanted = [number(each) for each in given], _returns(rewards, discount)
        need(
            len(got) == len(wanted), f"{len(wanted)} rewards need as many returns, not {len(got)}."
        )
        if _same(got, wanted):
            continue
        hint = "A step's return is its reward, plus the discount times the next step's return."
        if _same(got[::-1], wanted):
            hint = "Yours are backwards: put the first step first."
        elif _same(got, _returns(rewards[::-1], discount)[::-1]):
            hint = "A return adds the later rewards, not the earlier ones. Start from the end."
        elif _same(got, [discount * each for each in wanted]):
            hint = "A step's own reward counts in full."
        raise NotYet(
            f"For {rewards} and a discount of {discount}, the returns are "
            f"{[round(x, 2) for x in wanted]}, not {[round(x, 2) for x in got]}. {hint}"
        )
    return "Right. Now discount the draws in learn_from, and watch the weight of any move."
