"""Lesson 4: Three tips on trial."""

from functools import partial
from itertools import pairwise
from typing import Any

import klondike
from klondike import Rules, autoplay, strategies
from klondike.course.checks import call, exercise, need, number
from klondike.course.checks.cards_and_seeds import dealt
from klondike.strategies.facts import Facts


@exercise
def hold_back_in_one_pass(answer: Any) -> str:
    need(hasattr(answer, "only_first"), "This needs what results.difference(..., ...) returns.")
    need(answer.deals >= 10_000, f"That rests on {answer.deals:,} deals. Use at least 10,000.")
    pair = {"hold back": strategies.tips(hold_back=True), "control": strategies.tips()}
    truth = klondike.compare(pair, 20_000, Rules(passes=1), progress=False).difference(*pair)
    slack = truth.high - truth.low
    need(abs(answer.estimate + truth.estimate) > slack, "The sign is wrong: name hold back first.")
    need(
        abs(answer.estimate - truth.estimate) < slack,
        "That is not the gap in one pass. Use Rules(passes=1), and switch on hold_back alone.",
    )
    return f"Yes: {100 * answer.estimate:+.1f} points. With one pass, this good tip does harm."


@exercise
def shallow_first(answer: Any) -> str:
    facts = partial(
        Facts,
        Rules(),
        target="column",
        rank=7,
        needed=True,
        king_waiting=False,
        opens_reveal=False,
        leads_to_reveal=False,
    )

    def score(source: Any, **more: Any) -> float:
        return number(call(getattr(answer, "score", answer), facts(source, **more)))

    others = [score("waste"), score("column", empties=True), score("column", hidden=3, splits=True)]
    need(not any(others), "A move that turns up no card should score 0: look at move.reveals.")
    reveals = [score("column", hidden=hidden, reveals=True) for hidden in range(1, 7)]
    need(
        all(shallow > deep for shallow, deep in pairwise(reveals)),
        f"With 1 to 6 cards hidden, your scores are {reveals}. They should fall with depth.",
    )
    need(
        min(reveals) > 0,
        "Every move that turns up a card must score above 0, or the player would rather not.",
    )
    return "That is the contrary tip. Now compare it with the control and with reveal first."


@exercise
def the_exception(answer: Any) -> str:
    deal = dealt(answer)
    control = autoplay(strategies.tips(), deal).status == "won"
    tip = autoplay(strategies.tips(reveal_first=True), deal).status == "won"
    need(control or tip, f"Neither wins deal {deal.seed}.")
    need(control, f"On deal {deal.seed} it is the other way round: only reveal first wins.")
    need(not tip, f"Both win deal {deal.seed}.")
    return f"Yes, only the control wins deal {deal.seed}. One game proves nothing about a tip."
