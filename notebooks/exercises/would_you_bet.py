"""Lesson 13: would you bet on it?"""

from math import isclose
from typing import Any

from klondike import Deal, Rules, strategies
from klondike.course import NotYet, exercise, need

from .answers import call, number
from .trials import trial

# Gains, and the length of a sitting. Only the last two have games left over.
SITTINGS = [
    ([-7, 208, 3, -52, 8], 1),
    ([208, -2, -2, -2], 1),
    ([208, -52, -47, 3, -2, 8], 2),
    ([-2, -2, -2, -2, 13, 3, 3, 3, 3, -52], 5),
    ([-2, -2, -2, 3, 3, 3, 3, 3, 3, 3], 5),
    ([3, 3, -52, -52, 208], 2),
    ([8, 8, 8, -52, 3, 3, 13, -2, -2, -47, -47], 3),
]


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


@exercise("in-profit")
def in_profit(answer: Any) -> str:
    for gains, length in SITTINGS:
        totals = [sum(gains[i : i + length]) for i in range(0, len(gains) - length + 1, length)]
        ahead = sum(total > 0 for total in totals)
        wanted, got = ahead / len(totals), number(call(answer, list(gains), length))
        if isclose(got, wanted, abs_tol=0.005):
            continue
        remarks = ""
        if 0 in totals:
            remarks += " A total of exactly 0 is no profit."
        if left_over := gains[len(totals) * length :]:
            remarks += f" The unfinished sitting, {left_over}, is neither added up nor counted."
        raise NotYet(
            f"For {gains} and length {length}, the sittings' totals are {totals}. So the share in "
            f"profit is {ahead} of {len(totals)}, or {wanted:.2f}, not {got:.2f}.{remarks}"
        )
    return "Right. How often could the control go home after ten games and boast?"


@exercise("pick-your-deals")
def pick_your_deals(answer: Any) -> str:
    for deal in map(Deal.from_seed, range(200)):
        face_up = [column[-1] for column in deal.columns]
        wanted, got = sum(card.rank == 1 for card in face_up), number(call(answer, deal))
        need(
            got == wanted,
            f"In deal {deal.seed} the face-up cards are {' '.join(face_up)}. So the number of aces "
            f"in sight is {wanted}, not {got:g}.",
        )
    return "Right. Now give it to summary as by=, and see which deals are worth the price."
