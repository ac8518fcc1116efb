"""What shortening and hints ask about a position, short of a search for the win."""

import numpy as np

from klondike.kernels.bits import lowest
from klondike.kernels.cards import ALL, Ints
from klondike.kernels.jit import kernel
from klondike.kernels.search.position import (
    END,
    FOUNDATION_STATES,
    FOUNDATION_UNIT,
    ONTO_COLUMN,
    ROW,
    Setup,
    Start,
    after,
    arrange,
    card_of,
    draws,
    legal,
    load,
    store,
)


@kernel
def play_path(setup: Setup, rows: Ints, path: Ints, played: Ints) -> tuple[int, int]:
    """Play a path from the position in the first of some rows, skipping any illegal step.

    Returns how many steps were played, or -1 if they do not win, and the draws that they need.
    ``played`` gets those steps in its first row, and the draws before each in its second.
    """
    position, length, total = load(rows, 0), 0, 0
    for step in path:
        to_foundation, to_column = legal(setup, position)
        card, movable = card_of(step), to_column if step & ONTO_COLUMN else to_foundation
        if position.home != ALL and movable >> card & 1:
            played[0, length], played[1, length] = step, draws(setup, position, card)
            length, total = length + 1, total + played[1, length]
            position = after(setup, position, step)
    return length if position.home == ALL else -1, total


@kernel
def rearrangements(setup: Setup, start: Start) -> Ints:
    """Rows for all that steps which can be undone lead to, each by a shortest path.

    Those steps are take-backs, and sending home a column's card other than its head.
    """
    rows, seen = np.empty((FOUNDATION_STATES, ROW), np.int64), np.zeros(FOUNDATION_STATES, np.uint8)
    position, row, size = arrange(setup, start), 0, 1
    store(rows, 0, position, END, END)
    seen[position.key // FOUNDATION_UNIT] = 1
    while row < size:
        position = load(rows, row)
        to_foundation, to_column = legal(setup, position)
        cards = to_foundation & position.face_up & ~position.heads | to_column & position.home
        while cards:
            step = lowest(cards) + (position.home >> lowest(cards) & 1) * ONTO_COLUMN
            then, cards = after(setup, position, step), cards & cards - 1
            if not seen[then.key // FOUNDATION_UNIT]:
                store(rows, size, then, row, step)
                seen[then.key // FOUNDATION_UNIT], size = 1, size + 1
        row += 1
    return rows[:size]
