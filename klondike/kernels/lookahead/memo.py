"""The choices that rollouts have made, since rival lines and imagined deals often meet again.

No unseen card sways a choice, so one is good for any position that looks the same to the player.
"""

import numpy as np

from klondike.kernels.bits import lowest
from klondike.kernels.cards import Cards, Ints
from klondike.kernels.jit import helper
from klondike.kernels.random import advance
from klondike.kernels.search.position import ROW, Position, Setup

# A row has the chosen line's last node and step, its evaluation, and the hash of its start.
EVALUATION, HASH, _MEMO_ROW = range(ROW, ROW + 3)
_ROWS = 4096


def empty_memo() -> Ints:
    return np.zeros((_ROWS, _MEMO_ROW), np.int64)


@helper
def _mixed(bits: np.uint64, number: int) -> np.uint64:
    return advance(bits ^ np.uint64(number))[1]


@helper
def look_up(setup: Setup, position: Position, secret: Cards) -> tuple[int, int]:
    """The row for a position, and a 64-bit hash of all that a choice depends on."""
    bits, cards = _mixed(np.uint64(0), secret), position.heads | position.stock
    for field in position:
        bits = _mixed(bits, field)
    while cards:  # which column each head has, and the order of the stock
        bits, cards = _mixed(bits, setup.key_when_gone[lowest(cards)]), cards & cards - 1
    return int(np.int64(bits % np.uint64(_ROWS))), int(np.int64(bits))
