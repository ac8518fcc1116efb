"""Depth-first search for a win. docs/internals/solver.md explains why each cut is sound."""

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, Cards, Ints, TwinCard
from klondike.kernels.jit import helper, kernel
from klondike.kernels.search.position import (
    END,
    ONTO_COLUMN,
    STOCK_SIZES,
    Position,
    Setup,
    Start,
    Step,
    after,
    arrange,
    either,
    legal,
    load,
    next_home,
    openings,
    other_colour,
    safe,
    store,
    successors,
    tops,
    unlimited,
)
from klondike.kernels.search.relaxed import solve_relaxed
from klondike.kernels.search.transpositions import (
    COLUMN_STEPS,
    FOUNDATION_STEPS,
    STACK_ROW,
    Outcome,
    Workspace,
    is_new,
    mark_tried,
    untried,
)

JUMP_INTERVAL = 300  # states before the first jump; later intervals are longer


@helper
def promising(setup: Setup, position: Position) -> tuple[Cards, Cards]:
    """The legal steps, less those that safe cards rule out. It looks at no face-down card."""
    to_foundation, to_column = legal(setup, position)
    needless = safe(position.home, setup.take_back)
    free = setup.draw == 1 and unlimited(position)
    forced = to_foundation & needless & (ALL if free else position.face_up)
    if forced:
        return forced & -forced, 0
    return to_foundation, to_column & ~(needless & position.home)


@helper
def needed_now(setup: Setup, position: Position) -> tuple[Cards, Cards]:
    """With a free stock: the cards worth sending home, and those worth moving to a column.

    A card in the stock or on a foundation can wait there until a card in the columns needs it.
    """
    face_up, heads, home, stock = position.face_up, position.heads, position.home, position.stock
    to_send_home = face_up | safe(home, setup.take_back)
    leading = face_up
    while leading:
        leading = other_colour(leading) >> 4 & stock
        to_send_home |= leading

    uncovered, fitting = openings(face_up, heads)
    waiting = stock | (home if setup.take_back else 0)
    more = either(heads & ~fitting) << 4 | either(next_home(home) & face_up & ~uncovered)
    wanted = 0
    while more & waiting & ~wanted:
        more &= waiting
        wanted |= more
        more = successors(more & home) & home | either(more & ~fitting & (stock | tops(home))) << 4
    return to_send_home, heads | wanted


@helper
def nearest(setup: Setup, position: Position, cards: Cards) -> TwinCard:
    """Which of some stock cards comes first, starting from the top of the waste."""
    first, least = END, STOCK_SIZES
    while cards:
        card = lowest(cards)
        distance = count(position.stock & setup.ahead[card]) - position.waste
        if distance < 0:  # only after a turn-over
            distance += STOCK_SIZES
        if distance < least:
            first, least = card, distance
        cards &= cards - 1
    return first


@helper
def _before_safe(setup: Setup, position: Position, ready: Cards) -> tuple[Cards, Cards]:
    """In draw 1, never draw past a safe card that is ``ready`` to go home: what remains."""
    card, stock = nearest(setup, position, ready), position.stock
    ahead = setup.ahead[card]
    if 0 <= count(stock & ahead) - position.waste <= 1:
        return 1 << card, 0
    # The cards under the top of the waste come only after a turn-over.
    buried, rest = 0, stock
    while rest:
        if count(stock & setup.ahead[lowest(rest)]) < position.waste:
            buried |= rest & -rest
        rest &= rest - 1
    beyond = buried & ~ahead if buried >> card & 1 else buried | stock & ~ahead
    return ~beyond, ~beyond ^ 1 << card


@helper
def _worth_trying(setup: Setup, position: Position) -> tuple[Cards, Cards]:
    to_foundation, to_column = promising(setup, position)
    to_send_home = to_place = ALL
    if setup.draw == 1:
        ready = to_foundation & position.stock & safe(position.home, setup.take_back)
        if unlimited(position):
            to_send_home, to_place = needed_now(setup, position)
        elif ready:
            to_send_home, to_place = _before_safe(setup, position, ready)
    return to_foundation & to_send_home, to_column & to_place


@helper
def _next_step(setup: Setup, stack: Ints, row: int) -> Step:
    """The most hopeful of a row's untried steps."""
    position = load(stack, row)
    to_foundation, to_column = stack[row, FOUNDATION_STEPS], stack[row, COLUMN_STEPS]
    heads, stock = position.heads, position.stock
    movable = to_foundation | to_column
    if movable & heads:
        card = lowest(movable & heads)
    elif movable & stock and not unlimited(position):
        card = nearest(setup, position, movable & stock)
    else:
        card = lowest(
            to_foundation & stock & safe(position.home, setup.take_back)
            or to_column & stock & either(heads) << 4
            or to_foundation & stock
            or to_column & stock
            or to_foundation
            or to_column
        )
    return card if to_foundation >> card & 1 else card + ONTO_COLUMN


@helper
def _enter(setup: Setup, work: Workspace, position: Position, step: Step) -> None:
    stack, _, counters = work
    if is_new(setup, work, position):
        row = counters.depth + 1
        store(stack, row, position, counters.depth, step)
        stack[row, FOUNDATION_STEPS], stack[row, COLUMN_STEPS] = _worth_trying(setup, position)
        counters.depth, counters.states = row, counters.states + 1


@helper
def _backtrack(work: Workspace) -> Outcome:
    """Drop the rows that have no step left to try, and say how the search stands."""
    stack, _, counters = work
    while counters.depth >= 0:
        row = counters.depth
        if load(stack, row).home == ALL:
            return Outcome.WON
        if untried(stack, row):
            return Outcome.OPEN
        counters.depth -= 1
    return Outcome.LOST


@helper
def _jump(work: Workspace) -> None:
    """An early mistake can take very long to refute, so lift the oldest open row to the top."""
    stack, _, counters = work
    row = counters.oldest
    while not untried(stack, row):
        row += 1
    counters.depth += 1
    for field in range(STACK_ROW):
        stack[counters.depth, field] = stack[row, field]
    stack[row, FOUNDATION_STEPS] = stack[row, COLUMN_STEPS] = 0
    counters.oldest = row
    counters.next_jump = counters.states + JUMP_INTERVAL + counters.states // 256


@kernel
def begin(setup: Setup, start: Start, work: Workspace) -> None:
    """Set up the search in a workspace whose hash table and counters are zeros."""
    work.counters.depth, work.counters.next_jump = END, JUMP_INTERVAL
    _enter(setup, work, arrange(setup, start), END)


@kernel
def advance(setup: Setup, work: Workspace, until: int) -> Outcome:
    """Go on with the search until the count of states reaches ``until``.

    The hash table must have a slot for each of them, and the stack a row for each and for each
    jump. After a win, its path leads to the top row.
    """
    stack, _, counters = work
    while _backtrack(work) == Outcome.OPEN and counters.states < until:
        if counters.states >= counters.next_jump and not counters.relaxed_row:
            _jump(work)
        row = counters.depth
        step = _next_step(setup, stack, row)
        position = after(setup, load(stack, row), step)
        relaxed = solve_relaxed(setup, work, position, until)
        if relaxed != Outcome.OPEN:
            mark_tried(stack, row, step)
        if relaxed == Outcome.WON:
            _enter(setup, work, position, step)
    return _backtrack(work)
