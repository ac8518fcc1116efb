"""Lesson 7: luck or skill?"""

from collections.abc import Collection
from math import isclose
from typing import Any

from klondike import Deal
from klondike.course import NotYet, exercise, need

from .answers import call, described, number


@exercise("what-lies-beneath")
def what_lies_beneath(answer: Any) -> str:
    share = number(answer)
    need(0 <= share <= 1, f"This needs a share from 0 to 1, not {share:g}.")
    columns = Deal.from_seed(819).columns
    clubs = 13 - sum(column[-1].suit == "C" for column in columns)
    unknown = 52 - len(columns)
    need(
        abs(share - clubs / unknown) < 0.022,  # over three standard errors of 5,000 samples
        f"5,000 samples should not give {share:.3f}. Make one random.Random before the loop, and "
        "a new sample from it each time round. Count the clubs, and divide by the samples.",
    )
    return (
        f"Right. {clubs} of the {unknown} unknown cards are clubs, so the exact chance is "
        f"{clubs / unknown:.3f}."
    )


@exercise("price-of-hiding")
def price_of_hiding(answer: Any) -> str:
    is_pair = isinstance(answer, Collection) and not isinstance(answer, str) and len(answer) == 2
    need(is_pair, f"This needs two numbers, (least, most), not {described(answer)}.")
    least, most = (round(number(part), 6) for part in answer)  # 0.8 - 0.5 is not quite 0.3
    solver, best_honest = 80, 50
    need(least <= most, "Give the least first, and then the most.")
    need(not 0 < most < 1, "Give percentage points, such as 12, and not shares such as 0.12.")
    need(
        most <= solver - best_honest,
        f"A perfect honest player wins at least as often as the best program, {best_honest}%. "
        "How far below the solver can it be?",
    )
    need(
        most == solver - best_honest,
        "The most could be higher: what if the best program is already perfect?",
    )
    need(
        least != most,
        "That assumes that the best program is perfect. The gap is a bound, not a measurement.",
    )
    need(least >= 0, "An honest player cannot beat the solver, so the cost is never below 0.")
    need(least == 0, "Do the figures rule out an honest player that wins as often as the solver?")
    return "Right: anything from 0 to 30 points. A better program would lower the 30."


@exercise("blame-the-deal")
def blame_the_deal(answer: Any) -> str:
    for win_rate, hopeless in (0.6, 0.1), (0.2, 0.3), (0.75, 0.25), (0, 0.15):
        wanted, got = hopeless / (1 - win_rate), number(call(answer, win_rate, hopeless))
        if not isclose(got, wanted, abs_tol=0.006):
            raise NotYet(
                f"For a win rate of {win_rate} and {hopeless} hopeless, the share is {wanted:g}, "
                f"not {got:g}. Of 100 games, how many are lost? How many of those were hopeless?"
            )
    return "Right. The better you play, the more of your losses you may blame on the deal."
