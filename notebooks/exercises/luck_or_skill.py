"""Lesson 7: luck or skill?"""

from collections.abc import Collection
from math import isclose
from typing import Any

from klondike import Rules, strategies
from klondike.course import NotYet, exercise, need

from .answers import call, described, number
from .trials import trial


@exercise("fair-price")
def fair_price(answer: Any) -> str:
    price = number(answer)
    sent_up = trial({"expert": strategies.expert}, 20_000, Rules(3, 3)).games["foundation"]
    cards, usual = sent_up.mean(), 52
    fair = 5 * cards
    gain = fair - usual
    need(abs(price - cards) > 1, "That is the expert's mean number of cards. Each card pays $5.")
    need(
        abs(abs(price) - abs(gain)) > 3,
        f"That is about what the expert loses in a game at a price of ${usual}. Which price ends "
        "that?",
    )
    fate = "lose" if price > fair else "gain"
    outcome = f"At ${price:.2f} a deck, the expert would {fate} money."
    need(
        abs(price - fair) < 3,
        f"{outcome} A fair price equals the mean pay-out, under Rules(3, passes=3).",
    )
    need(  # an estimate from the lesson's deals is within a dollar
        abs(price - fair) < 1.5,
        f"{outcome} You are near. Do not round, and if the games are your own, play 20,000.",
    )
    return f"Right. On 20,000 deals the expert sends up {cards:.1f} cards a game, or ${fair:.2f}."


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


@exercise("in-profit")
def in_profit(answer: Any) -> str:
    # A total that is never reset stays ahead after a win, and behind after a loss.
    if number(call(answer, [208, -2, -2, -2], 1)) == 1 and call(answer, [-52, 3, 3, 3], 1) == 0:
        raise NotYet("Your total runs on from one sitting to the next. Start each one from 0.")
    for gains, length, hint in (
        ([-7, 208, 3, -52, 8], 1, "Divide the sittings in profit by all the sittings."),
        ([208, -52, -47, 3, -2, 8], 2, "Add up each sitting by itself. Sittings do not overlap."),
        ([-2, -2, -2, -2, 13, 3, 3, 3, 3, -52], 5, "Add up all of each sitting, by itself."),
        ([3, 3, -52, -52, 208], 2, "Leave out the unfinished sitting at the end."),
        ([-2, -2, -2, 3, 3] + [3] * 5, 5, "A total of exactly 0 is no profit."),
    ):
        totals = [sum(gains[i : i + length]) for i in range(0, len(gains) - length + 1, length)]
        wanted = sum(total > 0 for total in totals) / len(totals)
        got = number(call(answer, list(gains), length))
        if isclose(got, wanted, abs_tol=0.005):
            continue
        if isclose(got, 100 * wanted, abs_tol=0.5):
            hint = "Give a share from 0 to 1, not a percentage."
        elif isclose(got, sum(total > 0 for total in totals[:-1]) / (len(totals) - 1)):
            hint += " The last full sitting counts too."
        raise NotYet(
            f"For {gains} and length {length}, the share is {wanted:.2f}, not {got:.2f}. {hint}"
        )
    return "Right. How often could the control go home after ten games and boast?"
