"""An easier game, in which any stock card can be played at any time and put back again.

What is lost here is lost in the real game too. The stock has no state, so there are few positions.
"""

from klondike.kernels.bits import lowest
from klondike.kernels.jit import helper
from klondike.kernels.search.position import (
    ALL,
    FIRST_TWINS,
    KINGS,
    RULES,
    SUPPLY,
    TAKE_BACK,
    TO_COLUMN,
    Ints,
    Position,
    after,
    both,
    either,
    load,
    next_up,
    openings,
    safe,
    store,
    tops,
)
from klondike.kernels.search.table import (
    AT,
    DEPTH,
    LAND,
    LOST,
    OPEN,
    PARENT,
    RISE,
    STATES,
    TOP,
    WON,
    Room,
    note,
    recall,
    strike,
)


@helper
def _moves(layout: Ints, position: Position) -> tuple[int, int]:
    """The cards that can go up, and the cards that can go to a column or back to the stock."""
    supply, heads, home = layout[RULES, SUPPLY], position.heads, position.home
    # Keep only those stock cards in the columns that another card has to lie on.
    up, spare = position.up & ~supply, supply & ~home
    while True:
        carried = (up & ~heads & ~KINGS) << 4
        missing = spare & (either(carried) & ~either(up) | both(carried) & ~both(up))
        if not missing:
            break
        missing &= ~((missing & FIRST_TWINS) << 1)  # one of a pair at a time
        up, spare = up | missing, spare ^ missing

    uncovered, fitting = openings(up, heads)
    more = fitting
    while more:  # a spare card that has a place makes another
        more = either(more & spare) >> 4
        fitting |= more
    rise = next_up(home) & (up & (uncovered | either(fitting & spare)) | supply & either(spare))
    needless = safe(home, layout[RULES, TAKE_BACK])
    forced = rise & needless
    if forced:
        return forced & -forced, 0
    returning = tops(home) & ~needless if layout[RULES, TAKE_BACK] else 0
    return rise, fitting & heads | returning & (fitting | supply)


@helper
def _visit(layout: Ints, room: Room, position: Position) -> None:
    stack, _, counters = room
    row = max(counters[TOP], counters[DEPTH]) + 1
    up, heads, home, _, _, _, key = position
    store(stack, row, Position(up, heads, home, 0, 0, 0, key))
    stack[row, RISE], stack[row, LAND] = _moves(layout, position)
    stack[row, PARENT] = counters[AT]
    counters[AT] = counters[TOP] = row
    counters[STATES] += 1
    note(room, position, OPEN)


@helper
def _settle(room: Room, first: int, verdict: int) -> None:
    """Give the rows from ``first`` upward their verdict, and drop them."""
    stack, _, counters = room
    for row in range(first, counters[TOP] + 1):
        note(room, load(stack, row), verdict)
    counters[TOP] = first - 1


@helper
def screen(layout: Ints, room: Room, position: Position, until: int) -> int:
    """LOST if even the easier game is lost from here, and otherwise WON.

    OPEN when the count of states reaches ``until``: call it again with the same position.
    Its rows lie on top of the real game's.
    """
    stack, _, counters = room
    while True:
        verdict = WON if position.home == ALL else recall(room, position)
        if verdict == WON:
            if counters[AT]:
                _settle(room, counters[DEPTH] + 1, WON)
            counters[AT] = counters[TOP] = 0
            return WON
        if verdict < 0:
            _visit(layout, room, position)
        if counters[STATES] >= until:
            return OPEN

        at = counters[AT]
        while at and not stack[at, RISE] | stack[at, LAND]:
            # A position may have led back to one below it, so it waits for its verdict until
            # the search retreats over a move that cannot be undone.
            parent = stack[at, PARENT]
            if not parent or load(stack, at).heads != load(stack, parent).heads:
                _settle(room, at, LOST)
            at = counters[AT] = parent
        if not at:
            counters[TOP] = 0
            return LOST

        position, rise, land = load(stack, at), stack[at, RISE], stack[at, LAND]
        card = lowest(rise & position.heads or land & position.heads or rise or land)
        move = card if rise >> card & 1 else card + TO_COLUMN
        strike(stack, at, move)
        position = after(layout, position, move)
