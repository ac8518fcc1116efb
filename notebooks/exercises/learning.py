"""Lesson 10: let the computer learn."""

from collections.abc import Iterable
from itertools import accumulate
from math import isclose
from statistics import fmean
from typing import Any

from klondike import Rules
from klondike.course import NotYet, exercise, need

from .answers import call, described, number, same_with_numpy, single
from .trials import moves_met

NEAR = 0.0051  # an answer may be rounded to two places
PLAIN_ONLY = " Give it plain lists: with NumPy's own True and False, it does not work."


def _labels(text: str) -> list[bool]:
    return [letter == "y" for letter in text]


def _judge(got: float, wanted: float, case: str, others: dict[str, float]) -> None:
    """Refuse a wrong share. If it answers just one other question, say which."""
    others = others | {"a percentage": 100 * wanted}
    known = [what for what, value in others.items() if isclose(got, value, abs_tol=NEAR)]
    yours = f" Yours is {known[0]}." if len(known) == 1 else ""
    need(
        isclose(got, wanted, abs_tol=NEAR),
        f"For {case}, you give {got:.2f}, and the answer is {wanted:.2f}.{yours}",
    )


@exercise("baseline-accuracy")
def baseline_accuracy(answer: Any) -> str:
    for labels in map(_labels, ["yyyny", "nynn", "ynnnyyy", "yn", "nnn", "yy"]):
        yes = fmean(labels)
        wanted = max(yes, 1 - yes)
        others = {"the count of the commoner label": wanted * len(labels), "the share of True": yes}
        _judge(number(call(answer, list(labels))), wanted, str(labels), others)
    caution = "" if same_with_numpy(answer, 0.8, _labels("yyyny")) else PLAIN_ONLY
    return f"Right. A model has learnt something only if it beats this.{caution}"


@exercise("balanced-accuracy")
def balanced_accuracy(answer: Any) -> str:
    for case in ("yyyyyynn", "yyynnnnn"), ("yyyn", "yyyy"), ("ynnnny", "ynyyyn"), ("ny", "yn"):
        labels, answers = map(_labels, case)
        pairs = list(zip(labels, answers, strict=True))
        yes, no = (fmean(a == b for a, b in pairs if a == kind) for kind in (True, False))
        others = {
            "the plain accuracy": fmean(a == b for a, b in pairs),
            "the sum of the two shares": yes + no,
        }
        got = number(call(answer, list(labels), list(answers)))
        _judge(got, (yes + no) / 2, f"labels {labels} and answers {answers}", others)
    fits_numpy = same_with_numpy(answer, 0.75, _labels("yynn"), _labels("ynnn"))
    caution = "" if fits_numpy else PLAIN_ONLY
    return f"Right. By this measure a parrot gets 0.5, however rare a label is.{caution}"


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
        need(
            _same(got, wanted),
            f"For {rewards} and a discount of {discount}, the returns are "
            f"{[round(x, 2) for x in wanted]}, not {[round(x, 2) for x in got]}. A step's return "
            "is its reward, plus the discount times the next step's return.",
        )
    return "Right. Now discount the draws in learn_from, and watch the weight of any move."


def _feature(value: Any) -> float:
    return float(value) if isinstance(single(value), bool) else number(value)


@exercise("another-game")
def another_game(answer: Any) -> str:
    moves = [move for move in moves_met(Rules(draw=3)) if move.source == "waste"]
    rows = [call(answer, move) for move in moves]
    for row in rows:
        need(isinstance(row, dict), f"This needs a dictionary of features, not {described(row)}.")
    counts = [move.playable_after for move in moves]
    for name in rows[0]:
        values = [_feature(row.get(name)) for row in rows]
        if len(set(zip(values, counts, strict=True))) == len(set(values)) == len(set(counts)):
            return "That is the fact. Now run try_in_draw_3(richer_features) in a new cell."
    raise NotYet(
        f"None of your {len(rows[0])} features shows the fact that the expert asks about a waste "
        "card when a draw turns more than one card."
    )
