"""One level of the beam search for a short win. Here a step costs its draws and hops too."""

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, Cards, Ints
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
# position from others. STRAIGHT is the set of cards that lie on the parent four bits above them,
# and CROSSED those on its twin. A card that had the choice is in neither until the choice matters.
MOVES, ESTIMATE, IDENTITY, STRAIGHT, CROSSED, BEAM_ROW = range(ROW, ROW + 6)
MOST_STEPS = 20  # from one position: 4 to the foundations, and at most 16 to the columns


@helper
def _hops(position: Position, step: Step, straight: Cards, crossed: Cards) -> tuple[int, int, int]:
    """How many hops a step needs, 0 or 1, and the two sets after it."""
    face_up, card, twin = position.face_up, 1 << card_of(step), 1 << (card_of(step) ^ 1)
    if step & ONTO_COLUMN:
        if straight & twin or not face_up & twin << 4:
            return 0, straight | card, crossed
        if crossed & twin or not face_up & card << 4:
            return 0, straight, crossed | card
        return 0, straight, crossed
    hops = count(straight & card >> 4 | crossed & twin >> 4)
    # Once this card is home, a child can lie only on its twin.
    children, moved = face_up & ~position.heads, card | card >> 4 | twin >> 4
    return hops, straight & ~moved | children & twin >> 4, crossed & ~moved | children & card >> 4


@helper
def _moves_left(setup: Setup, position: Position, blockers: Cards) -> int:
    """A guess, in hundredths. The weights were tuned on seeds from 500,000 up."""
    face_down, size = (
        ALL & ~(position.face_up | position.home | position.stock),
        count(position.stock),
    )
    moves = count(ALL & ~position.home) + count(face_down)
    moves += count(blockers & (face_down | position.heads))
    return int(100 * moves + 50 * size + 50 * (size + position.waste) // setup.draw)


@kernel
def expand(
    setup: Setup, rows: Ints, guide: Step, blockers: Cards, to_beat: int, children: Ints
) -> int:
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
            then, child = after(setup, position, step), children[size]
            hops, child[STRAIGHT], child[CROSSED] = _hops(
                position, step, rows[row, STRAIGHT], rows[row, CROSSED]
            )
            store(children, size, then, row, step)
            child[MOVES] = rows[row, MOVES] + draws(setup, position, card_of(step)) + hops + 1
            child[ESTIMATE] = 100 * child[MOVES] + _moves_left(setup, then, blockers)
            child[IDENTITY] = then.key * STOCK_SIZES + then.waste
            if guide != END:  # it is always kept, and hides no shorter way to its position
                child[ESTIMATE] = child[IDENTITY] = -1
                size, guide = size + 1, END
            elif child[MOVES] + count(ALL & ~then.home) < to_beat:
                size += 1
    return size
