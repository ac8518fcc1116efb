"""What the readers of all the forms share."""

import re
from collections.abc import Sequence

from klondike.engine.cards import find_card
from klondike.engine.moves import COLUMNS

Piles = tuple[Sequence[Sequence[str]], Sequence[str]]  # columns, stock

WORD = re.compile(r"""<[^<>]*>|[^\s,;|"'<>]+""")


def deal_out(cards: Sequence[str], places: list[int]) -> Piles:
    """Give a card to each of these columns in turn. The rest are the stock."""
    columns: list[list[str]] = [[] for _ in range(COLUMNS)]
    for card, place in zip(cards, places, strict=False):
        columns[place].append(card)
    return columns, cards[len(places) :]


def share_of_cards(words: list[str]) -> float:
    """Over a half tells cards with a slip among them from a title with a word such as "as"."""
    return sum(bool(find_card(word.strip("<>"))) for word in words) / max(len(words), 1)


def wrong_faces(number: int) -> ValueError:
    return ValueError(f"column {number} must have its face-down cards first, then one face up")


def under_way(pile: str) -> ValueError:
    return ValueError(
        f"it is a game under way: its {pile!r} is not empty. "
        "In this form, only a deal before its first move can be read"
    )
