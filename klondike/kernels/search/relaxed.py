"""A relaxed game, in which any stock card can be played at any time and put back again.

What is lost here is lost in the real game too. The stock has no state, so there are few positions.
"""

from klondike.kernels.bits import lowest
from klondike.kernels.cards import ALL, KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.search.position import (
    END,
    FIRST_TWINS,
    ONTO_COLUMN,
    PARENT,
    Position,
    Setup,
    after,
    both,
    either,
    load,
    next_home,
    openings,
    safe,
    store,
    tops,
)
from klondike.kernels.search.transpositions import (
    COLUMN_STEPS,
    FOUNDATION_STEPS,
    UNSEEN,
    Outcome,
    Workspace,
    mark_tried,
    relaxed_outcome,
    store_relaxed,
    untried,
)


@helper
def _steps(setup: Setup, position: Position) -> tuple[Cards, Cards]:
    """The cards that can go home, and the cards that can go to a column or back to the stock."""
    supply, heads, home = setup.supply, position.heads, position.home
    # Keep only those stock cards in the columns that another card has to lie on.
    face_up, spare = position.face_up & ~supply, supply & ~home
    while True:
        carried = (face_up & ~heads & ~KINGS) << 4
        missing = spare & (either(carried) & ~either(face_up) | both(carried) & ~both(face_up))
        if not missing:
            break
        missing &= ~((missing & FIRST_TWINS) << 1)  # one of a pair at a time
        face_up, spare = face_up | missing, spare ^ missing

    uncovered, fitting = openings(face_up, heads)
    more = fitting
    while more:  # a spare card that has a place makes another
        more = either(more & spare) >> 4
        fitting |= more
    free = face_up & (uncovered | either(fitting & spare)) | supply & either(spare)
    to_foundation = next_home(home) & free
    needless = safe(home, setup.take_back)
    forced = to_foundation & needless
    if forced:
        return forced & -forced, 0
    returning = tops(home) & ~needless if setup.take_back else 0
    return to_foundation, fitting & heads | returning & (fitting | supply)


@helper
def _visit(setup: Setup, work: Workspace, position: Position) -> None:
    stack, _, counters = work
    row = max(counters.relaxed_top, counters.depth) + 1
    face_up, heads, home, _, _, _, key = position
    store(stack, row, Position(face_up, heads, home, 0, 0, 0, key), counters.relaxed_row, END)
    stack[row, FOUNDATION_STEPS], stack[row, COLUMN_STEPS] = _steps(setup, position)
    counters.relaxed_row = counters.relaxed_top = row
    counters.states += 1
    store_relaxed(work, position, Outcome.OPEN)


@helper
def _store_outcomes(work: Workspace, first: int, outcome: Outcome) -> None:
    """Give the rows from ``first`` upward their outcome, and drop them."""
    stack, _, counters = work
    for row in range(first, counters.relaxed_top + 1):
        store_relaxed(work, load(stack, row), outcome)
    counters.relaxed_top = first - 1


@helper
def solve_relaxed(setup: Setup, work: Workspace, position: Position, until: int) -> Outcome:
    """LOST if even the relaxed game is lost from here, and otherwise WON.

    OPEN when the count of states reaches ``until``: call it again with the same position.
    Its rows lie on top of the real game's.
    """
    stack, _, counters = work
    while True:
        known = relaxed_outcome(work, position)
        if known == Outcome.WON or position.home == ALL:
            if counters.relaxed_row:
                _store_outcomes(work, counters.depth + 1, Outcome.WON)
            counters.relaxed_row = counters.relaxed_top = 0
            return Outcome.WON
        if known == UNSEEN:
            _visit(setup, work, position)
        if counters.states >= until:
            return Outcome.OPEN

        at = counters.relaxed_row
        while at and not untried(stack, at):
            # A position may have led back to one below it, so it waits for its outcome until
            # the search retreats over a step that cannot be undone.
            parent = stack[at, PARENT]
            if not parent or load(stack, at).heads != load(stack, parent).heads:
                _store_outcomes(work, at, Outcome.LOST)
            at = counters.relaxed_row = parent
        if not at:
            counters.relaxed_top = 0
            return Outcome.LOST

        position = load(stack, at)
        to_foundation, to_column = stack[at, FOUNDATION_STEPS], stack[at, COLUMN_STEPS]
        heads = position.heads
        card = lowest(to_foundation & heads or to_column & heads or to_foundation or to_column)
        step = card if to_foundation >> card & 1 else card + ONTO_COLUMN
        mark_tried(stack, at, step)
        position = after(setup, position, step)
