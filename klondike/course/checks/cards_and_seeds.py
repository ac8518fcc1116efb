"""Lesson 2: Cards, deals and seeds."""

from collections import Counter
from itertools import pairwise, permutations
from random import Random
from typing import Any

import scipy

from klondike import Card, Deal
from klondike.course.checks import NotYet, call, exercise, need, number
from klondike.engine.cards import ACE, DECK

_UNFAIR = 1e-6  # a fair shuffle fails a test at this p-value once in a million tries


def dealt(answer: Any) -> Deal:
    """The deal of an answer that should be a seed."""
    try:
        return Deal.from_seed(answer)
    except (TypeError, ValueError) as error:
        raise NotYet(f"This needs the number of a deal: {error}.") from None


def _shuffles(shuffle: Any, cards: tuple[Card, ...], times: int) -> list[tuple[Card, ...]]:
    rng, decks = Random(0), []
    for _ in range(times):
        deck = call(shuffle, list(cards), rng)
        need(isinstance(deck, list | tuple), "Your function should return the cards, as a list.")
        same = Counter(map(str, deck)) == Counter(cards)
        need(same, "Your shuffle lost or doubled a card: each must come out exactly once.")
        decks.append(tuple(deck))
    return decks


@exercise
def aces_in_stock(answer: Any) -> str:
    deals = [Deal.from_seed(n) for n in range(30)]
    counts = [number(call(answer, deal)) for deal in deals]
    need(any(counts), 'You never find an ace. Its rank is the number 1, not the text "A".')
    for deal, count in zip(deals, counts, strict=True):
        aces = [card for card in deal.stock if card.rank == ACE]
        need(
            count == len(aces),
            f"For deal {deal.seed} you count {count:g}, but the aces in its stock are {aces}. "
            "Look through all of deal.stock, and nowhere else.",
        )
    return "Right. On average the stock holds 4 × 24/52 of them, nearly two."


@exercise
def dream_start(answer: Any) -> str:
    deal = dealt(answer)
    showing = [column[-1] for column in deal.columns]
    aces = sum(card.rank == ACE for card in showing)
    need(aces >= 3, f"Deal {deal.seed} shows {showing}. The face-up card is column[-1].")
    return f"Deal {deal.seed} shows {showing}. Try it: klondike.play({deal.seed})"


@exercise
def from_the_front(answer: Any) -> str:
    cards = DECK[:4]
    orders = Counter(_shuffles(answer, cards, 12_000))
    need(
        any(order[0] == cards[0] for order in orders),
        "The first card never stays in its place. A fair shuffle must let j be i itself.",
    )
    counts = [orders[order] for order in permutations(cards)]
    need(min(counts), f"Only {len(orders)} of the 24 orders of four cards ever come up.")
    need(
        scipy.stats.chisquare(counts).pvalue > _UNFAIR,
        f"With four cards, one order came up {max(counts)} times and another {min(counts)}. "
        "Pick only among the cards not yet placed.",
    )
    return "All 24 orders of four cards come up about equally often."


@exercise
def fool_the_test(answer: Any) -> str:
    decks = _shuffles(answer, DECK, 2_000)
    landings = Counter(pair for deck in decks for pair in enumerate(deck))
    counts = [landings[place, card] for place in range(len(DECK)) for card in DECK]
    # Cards that move together make the counts lumpier than the chi-square test allows for.
    need(
        0 < min(counts) <= max(counts) < 2.5 * len(decks) / len(DECK),
        f"The table gives it away: one count is {min(counts)} and another {max(counts)}. "
        "Every card must reach every place, equally often.",
    )
    neighbours = Counter(pair for deck in decks for pair in pairwise(deck))
    pairs = [neighbours[pair] for pair in permutations(DECK, 2)]
    need(
        scipy.stats.chisquare(pairs).pvalue < _UNFAIR,
        "That looks like a good shuffle. Do much less: what do players do just after shuffling?",
    )
    (first, second), times = neighbours.most_common(1)[0]
    return (
        f"Every card gets to every place, yet {second} follows {first} in "
        f"{times / len(decks):.0%} of your decks. A fair shuffle gives 2%."
    )
