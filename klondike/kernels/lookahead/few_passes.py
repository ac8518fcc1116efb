"""The evaluation with few passes, where a draw may end a line: a weighted sum of counts."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, ALL, KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.features import depth, without
from klondike.kernels.search.position import Position, Setup, either, legal

T = TypeVar("T")


class Counts(NamedTuple, Generic[T]):
    """What is counted at the end of a line. A card is crowded if its twin has taken a parent."""

    draws: T  # 1 if the line ends with a draw
    depth_opened: T  # face-down cards in the pile just opened
    stock: T
    home: T
    home_but_needed: T  # a column may yet need them
    head_can_move: T
    heads_fitting_stock: T  # heads that fit on a playable stock card
    draws_shifted: T  # by playing the first playable stock card
    stuck_high: T  # crowded heads and unseen cards, from the seven up
    stuck_without_parent: T  # crowded heads and unseen cards with a parent unseen or home
    stacked_low: T  # cards up to the four that lie on a parent


# What one of each adds to the chance of a win, in thousandths: in draw 1 and in the others.
WEIGHTS = Counts(
    draws=(-62, -46),
    depth_opened=(20, 16),
    stock=(-28, -36),
    home=(3, 3),
    home_but_needed=(-3, -3),
    head_can_move=(20, 20),
    heads_fitting_stock=(16, 16),
    draws_shifted=(0, 16),
    stuck_high=(-10, -10),
    stuck_without_parent=(-10, -10),
    stacked_low=(-32, 0),
)
_WEIGHTS = np.array(WEIGHTS)
_UP_TO_FOUR, _FROM_SEVEN = (1 << 4 * 4) - 1, ALL >> 4 * 6 << 4 * 6


@helper
def weighted_sum(setup: Setup, end: Position, shown: Cards, secret: Cards) -> int:
    """It looks neither at ``shown``, the card just turned up, nor at those in ``secret``."""
    position = without(end, shown)
    face_up, heads, home, size = position.face_up, position.heads, end.home, count(end.stock)
    to_foundation, to_column = legal(setup, position)
    if shown and count(heads | face_up & KINGS) == COLUMNS - 1:  # its column only seems empty
        to_column &= ~KINGS
    stock = end.stock & ~secret
    unseen, stacked = ALL & ~(face_up | home | stock), face_up & ~heads & ~KINGS
    stuck = either(stacked) & ~stacked & (heads | unseen)

    first, cards = size, (to_foundation | to_column) & stock
    while cards:
        first = min(first, count(end.stock & setup.ahead[lowest(cards)]))
        cards &= cards - 1
    counts = Counts(
        draws=int(not shown),
        depth_opened=count(shown) + depth(setup, shown),
        stock=size,
        home=count(home),
        home_but_needed=count(home & either(ALL & ~home & ~ACES) << 4),
        head_can_move=int((to_foundation | to_column) & heads != 0),
        heads_fitting_stock=count(heads & either(to_column & stock) >> 4),
        draws_shifted=(size - first) // setup.draw,
        stuck_high=count(stuck & _FROM_SEVEN),
        stuck_without_parent=count(stuck & either(home | unseen) >> 4),
        stacked_low=count(stacked & _UP_TO_FOUR),
    )
    total = 0
    for i, number in enumerate(counts):
        total += _WEIGHTS[i, int(setup.draw > 1)] * number
    return total
