"""A quick guess at how good the end of a way is. It only serves to compare ways from one place."""

import numpy as np

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.jit import helper
from klondike.kernels.search.position import (
    ACES,
    AHEAD,
    ALL,
    BENEATH,
    DRAW,
    KINGS,
    RULES,
    Ints,
    Position,
    either,
    legal,
)

# What each of some counts adds to the chance of a win, in thousandths. The columns are for draw 1,
# draw 1 in a hurry, draw 3, and draw 3 in a hurry. docs/lookahead.md says how they were found.
WEIGHTS = np.array(
    [
        (0, -62, 0, -46),  # a draw
        (14, 20, 20, 16),  # face-down cards in the pile just opened
        (6, -28, 1, -36),  # cards in the stock
        (0, 3, 2, 3),  # cards on the foundations
        (-3, -3, -4, -3),  # those of them that a column may yet need
        (14, 0, 25, 0),  # heads
        (3, 20, 23, 20),  # a head can move
        (8, 0, 16, 0),  # face-down cards under heads that can move
        (4, 16, 13, 16),  # heads that fit on a playable stock card
        (-8, 0, 19, 0),  # a stock card is playable
        (0, 0, 16, 16),  # draws that playing the first such card would shift
        (-4, 0, -6, 0),  # stock cards whose twin has taken a parent
        (-2, 0, -11, 0),  # unseen cards whose twin has taken a parent
        (-10, -10, -10, -10),  # heads and unseen cards like that, from the seven up
        (-15, -10, -10, -10),  # heads and unseen cards like that, with a parent unseen or gone up
        (-2, -32, -6, 0),  # cards up to the four that lie on a parent
    ]
)
_UP_TO_FOUR, _FROM_SEVEN = (1 << 4 * 4) - 1, ALL >> 4 * 6 << 4 * 6


@helper
def _depth(layout: Ints, cards: int) -> int:
    """How many face-down cards lie under some cards."""
    total = 0
    while cards:
        beneath = layout[BENEATH, lowest(cards)]
        total, cards = total + (beneath != 0), cards & cards - 1 | beneath
    return total


@helper
def worth(layout: Ints, position: Position, shown: int, secret: int, hurry: bool) -> int:
    """It looks neither at ``shown``, the card just turned up, nor at those in ``secret``."""
    up, heads, home, stock, waste, turns, key = position
    up, heads, size = up & ~shown, heads & ~shown, count(stock)
    rise, land = legal(layout, Position(up, heads, home, stock, waste, turns, key))
    if shown and count(heads | up & KINGS) == COLUMNS - 1:  # its column only seems empty
        land &= ~KINGS
    stock &= ~secret
    unseen, stacked = ALL & ~(up | home | stock), up & ~heads & ~KINGS
    crowded = either(stacked) & ~stacked
    stuck = crowded & (heads | unseen)

    first = size
    playable = cards = (rise | land) & stock
    while cards:
        first = min(first, count(position.stock & layout[AHEAD, lowest(cards)]))
        cards &= cards - 1
    counts = (
        int(not shown),
        count(shown) + _depth(layout, shown),
        size,
        count(home),
        count(home & either(ALL & ~home & ~ACES) << 4),
        count(heads),
        int((rise | land) & heads != 0),
        _depth(layout, (rise | land) & heads),
        count(heads & either(land & stock) >> 4),
        int(playable != 0),
        (size - first) // 3,
        count(crowded & stock),
        count(crowded & unseen),
        count(stuck & _FROM_SEVEN),
        count(stuck & either(home | unseen) >> 4),
        count(stacked & _UP_TO_FOUR),
    )
    column, total = layout[RULES, DRAW] - 1 + hurry, 0
    for i, number in enumerate(counts):
        total += WEIGHTS[i, column] * number
    return total
