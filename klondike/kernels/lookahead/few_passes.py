"""A quick guess at how good the end of a line is. It only compares lines from one position."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, ALL, KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.search.position import Layout, Position, either, legal

T = TypeVar("T")


class Features(NamedTuple, Generic[T]):
    """What is counted at the end of a line. A card is crowded if its twin has taken a parent."""

    draws: T  # 1 if the line ends with a draw
    depth_opened: T  # face-down cards in the pile just opened
    stock: T
    home: T
    home_but_needed: T  # a column may yet need them
    heads: T
    head_can_move: T
    depth_under_movable: T  # face-down cards under heads that can move
    heads_fitting_stock: T  # heads that fit on a playable stock card
    stock_playable: T
    draws_shifted: T  # by playing the first playable stock card
    crowded_stock: T
    crowded_unseen: T
    stuck_high: T  # crowded heads and unseen cards, from the seven up
    stuck_without_parent: T  # crowded heads and unseen cards with a parent unseen or home
    stacked_low: T  # cards up to the four that lie on a parent


# What one of each adds to the chance of a win, in thousandths: in draw 1, draw 1 with few passes,
# draw 3, and draw 3 with few passes. docs/lookahead.md says how they were found.
WEIGHTS = Features(
    draws=(0, -62, 0, -46),
    depth_opened=(14, 20, 20, 16),
    stock=(6, -28, 1, -36),
    home=(0, 3, 2, 3),
    home_but_needed=(-3, -3, -4, -3),
    heads=(14, 0, 25, 0),
    head_can_move=(3, 20, 23, 20),
    depth_under_movable=(8, 0, 16, 0),
    heads_fitting_stock=(4, 16, 13, 16),
    stock_playable=(-8, 0, 19, 0),
    draws_shifted=(0, 0, 16, 16),
    crowded_stock=(-4, 0, -6, 0),
    crowded_unseen=(-2, 0, -11, 0),
    stuck_high=(-10, -10, -10, -10),
    stuck_without_parent=(-15, -10, -10, -10),
    stacked_low=(-2, -32, -6, 0),
)
_WEIGHTS = np.array(WEIGHTS)
_UP_TO_FOUR, _FROM_SEVEN = (1 << 4 * 4) - 1, ALL >> 4 * 6 << 4 * 6


@helper
def _depth(layout: Layout, cards: Cards) -> int:
    """How many face-down cards lie under some cards."""
    total = 0
    while cards:
        beneath = layout.beneath[lowest(cards)]
        total, cards = total + (beneath != 0), cards & cards - 1 | beneath
    return total


@helper
def evaluate(
    layout: Layout, position: Position, shown: Cards, secret: Cards, few_passes: bool
) -> int:
    """It looks neither at ``shown``, the card just turned up, nor at those in ``secret``."""
    face_up, heads, home, stock, waste, turns, key = position
    face_up, heads, size = face_up & ~shown, heads & ~shown, count(stock)
    to_foundation, to_column = legal(
        layout, Position(face_up, heads, home, stock, waste, turns, key)
    )
    if shown and count(heads | face_up & KINGS) == COLUMNS - 1:  # its column only seems empty
        to_column &= ~KINGS
    stock &= ~secret
    unseen, stacked = ALL & ~(face_up | home | stock), face_up & ~heads & ~KINGS
    crowded = either(stacked) & ~stacked
    stuck = crowded & (heads | unseen)

    first = size
    playable = cards = (to_foundation | to_column) & stock
    while cards:
        first = min(first, count(position.stock & layout.ahead[lowest(cards)]))
        cards &= cards - 1
    movable = (to_foundation | to_column) & heads
    features = Features(
        draws=int(not shown),
        depth_opened=count(shown) + _depth(layout, shown),
        stock=size,
        home=count(home),
        home_but_needed=count(home & either(ALL & ~home & ~ACES) << 4),
        heads=count(heads),
        head_can_move=int(movable != 0),
        depth_under_movable=_depth(layout, movable),
        heads_fitting_stock=count(heads & either(to_column & stock) >> 4),
        stock_playable=int(playable != 0),
        draws_shifted=(size - first) // 3,
        crowded_stock=count(crowded & stock),
        crowded_unseen=count(crowded & unseen),
        stuck_high=count(stuck & _FROM_SEVEN),
        stuck_without_parent=count(stuck & either(home | unseen) >> 4),
        stacked_low=count(stacked & _UP_TO_FOUR),
    )
    setting, total = layout.draw - 1 + few_passes, 0
    for i, number in enumerate(features):
        total += _WEIGHTS[i, setting] * number
    return total
