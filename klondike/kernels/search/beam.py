"""One level of the beam search for a short win. Here a step costs its draws too."""

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, Ints
from klondike.kernels.jit import helper, kernel
from klondike.kernels.search.position import (
    END,
    ONTO_COLUMN,
    ROW,
    STOCK_SIZES,
    Position,
    Setup,
    Step,
    after,
    card_of,
    draws,
    legal,
    load,
    safe,
    store,
)

# A row also holds the moves so far, a guess at those of the whole win, and a number to tell its
# position from others.
MOVES, ESTIMATE, IDENTITY, BEAM_ROW = range(ROW, ROW + 4)
MOST_STEPS = 20  # from one position: 4 to the foundations, and at most 16 to the columns


@helper
def _moves_left(setup: Setup, position: Position) -> int:
    """A guess, in hundredths. The weights were tuned on seeds from 500,000 up."""
    left, size = ALL & ~position.home, count(position.stock)
    moves = count(left) + count(left & ~position.face_up & ~position.stock)
    return int(100 * moves + 50 * size + 50 * (size + position.waste) // setup.draw)


@kernel
def expand(setup: Setup, rows: Ints, guide: Step, to_beat: int, children: Ints) -> int:
    """Store what one more step leads to from each row, and return how many children that makes.

    The ``guide`` step from row 0 comes first, and ranks best, unless it is END. No other step is a
    take-back, or leads to a position that cannot be won in fewer moves than ``to_beat``.
    """
    size = 0
    for row in range(len(rows)):
        position = load(rows, row)
        to_foundation, to_column = legal(setup, position)
        to_column &= ~position.home
        forced = to_foundation & position.face_up & safe(position.home, False)
        if forced:
            to_foundation, to_column = forced & -forced, 0
        while guide != END or to_foundation | to_column:
            if guide != END:
                step = guide
            elif to_foundation:
                step, to_foundation = lowest(to_foundation), to_foundation & to_foundation - 1
            else:
                step, to_column = lowest(to_column) + ONTO_COLUMN, to_column & to_column - 1
            then = after(setup, position, step)
            moves = rows[row, MOVES] + draws(setup, position, card_of(step)) + 1
            store(children, size, then, row, step)
            children[size, MOVES] = moves
            children[size, ESTIMATE] = 100 * moves + _moves_left(setup, then)
            children[size, IDENTITY] = then.key * STOCK_SIZES + then.waste
            if guide != END:  # it is always kept, and hides no shorter way to its position
                children[size, ESTIMATE] = children[size, IDENTITY] = -1
                size, guide = size + 1, END
            elif moves + count(ALL & ~then.home) < to_beat:
                size += 1
    return size
