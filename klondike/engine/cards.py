"""The 52 cards, and which may lie on which."""

from __future__ import annotations

import reprlib
from functools import lru_cache
from typing import TYPE_CHECKING

from klondike.support.typos import warn_on_typos

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13

_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")  # drops the emoji selectors


@warn_on_typos(SUITS, "a suit is 'C', 'D', 'H' or 'S'")
class Suit(str):
    pass


@warn_on_typos(["red", "black"], "a colour is 'red' or 'black'")
class Colour(str):
    pass


class Card(str):
    """A card is its two-letter name, so ``Card("10♥") == "TH"``, with a few facts attached.

    >>> card = klondike.Card("10h")
    >>> card, card.rank, card.colour, card.fits_on("JS")
    (TH, 10, 'red', True)
    """

    rank: int  # 1 for an ace, up to 13 for a king
    suit: str  # "C", "D", "H" or "S"
    colour: str  # "red" or "black"

    def __new__(cls, text: str) -> Card:
        card = find_card(text)
        if card is None:
            raise ValueError(
                f"{reprlib.repr(text)} is not a card: write a rank (A, 2 to 10 or T, J, Q, K) "
                "and a suit (C, D, H, S), such as '7H', '10h' or 'Q♠'"
            )
        return card

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a card cannot be changed")

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name):
            mend = (
                "Write .colour, with a u" if name == "color" else "It has .rank, .suit and .colour"
            )
            raise AttributeError(f"the card {self} has no {name!r}. {mend}")

    def fits_on(self, other: str) -> bool:
        """May this card lie on ``other`` in a column?"""
        return self in CHILDREN[other if type(other) is Card else Card(other)]


def find_card(text: object) -> Card | None:
    """The card that a text names, however it is spelt."""
    if not isinstance(text, str):
        return None
    return _BY_NAME.get(text) or _BY_NAME.get(
        text.upper().translate(_SYMBOLS).strip().replace("10", "T")
    )


def suit_index(text: str) -> int:
    """The place in SUITS of the suit that a text names, spelt as in a card."""
    if isinstance(text, Suit):
        return SUITS.index(text)
    ace = find_card("A" + text.strip()) if isinstance(text, str) else None
    if ace is None:
        raise ValueError(f"{reprlib.repr(text)} is not a suit: write 'C', 'D', 'H' or 'S'")
    return SUITS.index(ace.suit)


def _make(rank: int, suit: str) -> Card:
    card = str.__new__(Card, RANKS[rank - 1] + suit)
    colour = Colour("red" if suit in "DH" else "black")
    vars(card).update(rank=rank, suit=Suit(suit), colour=colour)
    return card


DECK = tuple(_make(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS)  # AC AD AH ...
_BY_NAME = {str(card): card for card in DECK}

KINGS = DECK[-4:]
BY_SUIT = tuple(DECK[suit::4] for suit in range(4))  # each from ace to king, in the order of SUITS
CHILDREN = {  # the cards that may lie on it
    card: tuple(c for c in DECK if c.rank == card.rank - 1 and c.colour != card.colour)
    for card in DECK
}
PARENTS = {card: tuple(p for p in DECK if card.fits_on(p)) for card in DECK}  # it may lie on


@lru_cache(maxsize=256)
def cards_home(foundations: tuple[int, ...]) -> frozenset[Card]:
    """The cards on foundations of these heights."""
    piles = (suit[:height] for suit, height in zip(BY_SUIT, foundations, strict=True))
    return frozenset().union(*piles)
