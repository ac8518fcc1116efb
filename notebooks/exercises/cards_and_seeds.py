"""Lesson 2: Cards, deals and seeds."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise, permutations
from random import Random
from typing import Any

import scipy

from klondike import Card, Deal
from klondike.course import NotYet, exercise, need

from .answers import call, dealt, described, number, saved_file

Order = tuple[str, ...]

ACE = 1
DECK = tuple(Card(rank + suit) for rank in "A23456789TJQK" for suit in "CDHS")

_UNFAIR = 1e-6  # a fair shuffle fails a test at this p-value once in a million tries
_FULL_DECKS = 4_000  # enough to show the bias of the lesson's swap_with_any


def _shuffles(shuffle: Any, cards: tuple[Card, ...], times: int) -> list[Order]:
    rng, decks, each_once = Random(0), [], sorted(cards, key=str)
    for _ in range(times):
        deck = call(shuffle, list(cards), rng)
        if not isinstance(deck, Collection) or isinstance(deck, str | set):
            raise NotYet(f"Your function should return a list of cards, not {described(deck)}.")
        decks.append(tuple(map(str, deck)))
        same = sorted(decks[-1]) == each_once
        need(same, "Your shuffle lost or doubled a card: each must come out exactly once.")
    return decks


def _uneven_places(decks: list[Order]) -> str | None:
    """Words for the place that is most choosy about its cards, if chance cannot explain it.

    Each place is tested by itself, which is valid even if the cards move together.
    """
    places = [Counter(cards) for cards in zip(*decks, strict=True)]
    table = [[counts[card] for card in DECK] for counts in places]
    p_values = [scipy.stats.chisquare(counts).pvalue for counts in table]
    # A card that never comes to some place is too rare an event for that test to be sure of.
    gaps = [place for place, counts in enumerate(table) if 0 in counts]
    if not gaps and min(p_values) > _UNFAIR / len(DECK):
        return None
    place = min(gaps or range(len(DECK)), key=lambda place: p_values[place])
    return (
        f"in {len(decks):,} shuffles of the full deck, one card came to place {place} "
        f"{max(table[place]):,} times and another {min(table[place]):,} times"
    )


def _sign_of_order(decks: list[Order]) -> str | None:
    """Words for what a card player would notice about these decks, if there is anything."""
    neighbours = Counter(pair for deck in decks for pair in pairwise(deck))
    if scipy.stats.chisquare([neighbours[pair] for pair in permutations(DECK, 2)]).pvalue < _UNFAIR:
        (first, second), times = neighbours.most_common(1)[0]
        share = times / len(decks)
        return f"{second} follows {first} in {share:.0%} of your decks. A fair shuffle gives 2%"
    if (orders := len(set(decks))) < len(decks):
        return f"{len(decks):,} shuffles gave only {orders:,} orders. A fair shuffle never repeats"
    return None


@exercise("aces-in-stock")
def aces_in_stock(answer: Any) -> str:
    for deal in map(Deal.from_seed, range(30)):
        count = number(call(answer, deal))
        aces = [card for card in deal.stock if card.rank == ACE]
        need(
            count == len(aces),
            f"Given Deal.from_seed({deal.seed}), your function says {count:g}, and the answer is "
            f"{len(aces)}. That deal's stock is {' '.join(deal.stock)}.",
        )
    return "Right. On average the stock holds 4 × 24/52 of them, nearly two."


@exercise("dream-start")
def dream_start(answer: Any) -> str:
    deal = dealt(answer)
    showing = [column[-1] for column in deal.columns]
    aces = sum(card.rank == ACE for card in showing)
    need(
        aces >= 3,
        f"Deal {deal.seed} shows {showing}, with {aces} of the 3 aces that you need.",
    )
    return f"Deal {deal.seed} shows {showing}.\nTry it: import klondike; klondike.play({deal.seed})"


def _need_fair_on_four_cards(shuffle: Any) -> None:
    cards = DECK[:4]
    try:
        orders = Counter(_shuffles(shuffle, cards, 12_000))
    except (IndexError, ValueError):  # it was written for 52 cards, which is fair enough
        return
    counts = [orders[order] for order in permutations(cards)]
    need(min(counts), f"Only {len(orders)} of the 24 orders of four cards ever come up.")
    need(
        scipy.stats.chisquare(counts).pvalue > _UNFAIR,
        f"With four cards, one order came up {max(counts)} times and another {min(counts)}. "
        "A fair shuffle gives each about 500 times.",
    )


@exercise("from-the-front")
def from_the_front(answer: Any) -> str:
    decks = _shuffles(answer, DECK, _FULL_DECKS)
    need(
        any(deck[0] == DECK[0] for deck in decks),
        f"In {len(decks):,} shuffles, the first card never stays in its place. In a fair shuffle "
        "it stays one time in 52.",
    )
    need(
        any(deck[-1] != DECK[-1] for deck in decks),
        f"In {len(decks):,} shuffles, the last card never moves. In a fair shuffle it moves 51 "
        "times in 52. Write down which places your j can be when i is 0, and when i is 50.",
    )
    _need_fair_on_four_cards(answer)
    uneven = _uneven_places(decks)
    need(not uneven, f"That is not fair: {uneven}.")
    sign = _sign_of_order(decks)
    need(not sign, f"That is not fair: {sign}.")
    return "Right. j is one of the cards not yet placed, so every order is equally likely."


@exercise("fool-the-test")
def fool_the_test(answer: Any) -> str:
    decks = _shuffles(answer, DECK, _FULL_DECKS)
    uneven = _uneven_places(decks)
    need(
        not uneven,
        f"The table gives it away: {uneven}. Every card must reach every place, equally often.",
    )
    sign = _sign_of_order(decks)
    need(
        sign,
        "That passes the test, but it looks like a good shuffle in other ways too. Do much less: "
        "what do players do just after shuffling?",
    )
    return f"Every card gets to every place equally often, yet {sign}."


@exercise("save-a-picture")
def save_a_picture(answer: Any) -> str:
    path = saved_file(answer)
    with path.open("rb") as file:
        start = file.read(1_000)
    need(start.startswith(b"\x89PNG") or b"<svg" in start, f"{path.name} is not a PNG or an SVG.")
    return f"{path.name} is a picture. Double-click it in the list of files: do the aces show?"
