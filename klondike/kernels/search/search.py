"""Depth-first search for a win. docs/solver.md explains why each cut is sound."""

from klondike.kernels.bits import count, lowest
from klondike.kernels.jit import helper, kernel
from klondike.kernels.search.position import (
    AHEAD,
    ALL,
    DRAW,
    RULES,
    TAKE_BACK,
    TO_COLUMN,
    Ints,
    Position,
    Start,
    after,
    arrange,
    either,
    legal,
    load,
    next_up,
    openings,
    other_colour,
    safe,
    store,
    successors,
    tops,
    unlimited,
)
from klondike.kernels.search.relaxed import screen
from klondike.kernels.search.table import (
    AT,
    DEPTH,
    LAND,
    LOST,
    MOVE,
    NEXT_JUMP,
    OLDEST,
    OPEN,
    PARENT,
    RISE,
    ROW,
    STATES,
    WON,
    Room,
    is_new,
    strike,
)

DIVE = 300  # states before the first jump; later dives are longer


@helper
def promising(layout: Ints, position: Position) -> tuple[int, int]:
    """The legal moves, less those that safe cards rule out. It looks at no face-down card."""
    rise, land = legal(layout, position)
    needless = safe(position.home, layout[RULES, TAKE_BACK])
    free = layout[RULES, DRAW] == 1 and unlimited(position)
    forced = rise & needless & (ALL if free else position.up)
    if forced:
        return forced & -forced, 0
    return rise, land & ~(needless & position.home)


@helper
def _needed_now(layout: Ints, position: Position) -> tuple[int, int]:
    """With a free stock: the cards worth sending up, and those worth moving to a column.

    A card in the stock or on a foundation can wait there until a card in the columns needs it.
    """
    up, heads, home, stock = position.up, position.heads, position.home, position.stock
    rising = up | safe(home, layout[RULES, TAKE_BACK])
    leading = up
    while leading:
        leading = other_colour(leading) >> 4 & stock
        rising |= leading

    uncovered, fitting = openings(up, heads)
    waiting = stock | (home if layout[RULES, TAKE_BACK] else 0)
    more = either(heads & ~fitting) << 4 | either(next_up(home) & up & ~uncovered)
    wanted = 0
    while more & waiting & ~wanted:
        more &= waiting
        wanted |= more
        more = successors(more & home) & home | either(more & ~fitting & (stock | tops(home))) << 4
    return rising, heads | wanted


@helper
def _nearest(layout: Ints, position: Position, cards: int) -> int:
    """Which of some stock cards comes first, starting from the top of the waste."""
    best = 1 << 20
    while cards:
        card = lowest(cards)
        place = count(position.stock & layout[AHEAD, card])
        best = min(best, (place - position.waste & 31) << 6 | card)
        cards &= cards - 1
    return best & 63


@helper
def _before_safe(layout: Ints, position: Position, ready: int) -> tuple[int, int]:
    """In draw 1, never draw past a safe card that is ``ready`` to go up: the cards that remain."""
    card, stock = _nearest(layout, position, ready), position.stock
    ahead = layout[AHEAD, card]
    if 0 <= count(stock & ahead) - position.waste <= 1:
        return 1 << card, 0
    # The cards under the top of the waste come only after a turn-over.
    buried, rest = 0, stock
    while rest:
        if count(stock & layout[AHEAD, lowest(rest)]) < position.waste:
            buried |= rest & -rest
        rest &= rest - 1
    beyond = buried & ~ahead if buried >> card & 1 else buried | stock & ~ahead
    return ~beyond, ~beyond ^ 1 << card


@helper
def _push(layout: Ints, stack: Ints, row: int, position: Position) -> None:
    rise, land = promising(layout, position)
    rising = landing = ALL
    if layout[RULES, DRAW] == 1:
        ready = rise & position.stock & safe(position.home, layout[RULES, TAKE_BACK])
        if unlimited(position):
            rising, landing = _needed_now(layout, position)
        elif ready:
            rising, landing = _before_safe(layout, position, ready)
    store(stack, row, position)
    stack[row, RISE], stack[row, LAND], stack[row, PARENT] = rise & rising, land & landing, row - 1


@helper
def _next_move(layout: Ints, stack: Ints, row: int) -> int:
    """The most hopeful of a row's untried moves."""
    position, rise, land = load(stack, row), stack[row, RISE], stack[row, LAND]
    heads, stock = position.heads, position.stock
    movable = rise | land
    if movable & heads:
        card = lowest(movable & heads)
    elif movable & stock and not unlimited(position):
        card = _nearest(layout, position, movable & stock)
    else:
        card = lowest(
            rise & stock & safe(position.home, layout[RULES, TAKE_BACK])
            or land & stock & either(heads) << 4
            or rise & stock
            or land & stock
            or rise
            or land
        )
    return card if rise >> card & 1 else card + TO_COLUMN


@helper
def _enter(layout: Ints, room: Room, position: Position) -> None:
    stack, _, counters = room
    if is_new(layout, room, position):
        counters[DEPTH] += 1
        counters[STATES] += 1
        _push(layout, stack, counters[DEPTH], position)


@helper
def _retreat(room: Room) -> int:
    """Drop the rows that have no move left to try, and say how the search stands."""
    stack, _, counters = room
    while counters[DEPTH] >= 0:
        row = counters[DEPTH]
        if load(stack, row).home == ALL:
            return WON
        if stack[row, RISE] | stack[row, LAND]:
            return OPEN
        counters[DEPTH] -= 1
    return LOST


@helper
def _jump(room: Room) -> None:
    """An early mistake can take very long to refute, so lift the oldest open row to the top."""
    stack, _, counters = room
    row = counters[OLDEST]
    while not stack[row, RISE] | stack[row, LAND]:
        row += 1
    counters[DEPTH] += 1
    for field in range(ROW):
        stack[counters[DEPTH], field] = stack[row, field]
    stack[row, RISE] = stack[row, LAND] = 0
    counters[OLDEST] = row
    counters[NEXT_JUMP] = counters[STATES] + DIVE + counters[STATES] // 256


@kernel
def begin(layout: Ints, start: Start, room: Room) -> None:
    """Set up the search from ``start = encode(game)``, in a table and counters of zeros."""
    counters = room[2]
    counters[DEPTH], counters[NEXT_JUMP] = -1, DIVE
    _enter(layout, room, arrange(layout, *start))


@kernel
def advance(layout: Ints, room: Room, until: int) -> int:
    """Go on with the search until the count of states reaches ``until``.

    The table must have a slot for each of them, and the stack a row for each and for each jump.
    After a win, the rows of the path are found by following PARENT from the top.
    """
    stack, _, counters = room
    while _retreat(room) == OPEN and counters[STATES] < until:
        if counters[STATES] >= counters[NEXT_JUMP] and not counters[AT]:
            _jump(room)
        row = counters[DEPTH]
        move = _next_move(layout, stack, row)
        position = after(layout, load(stack, row), move)
        relaxed = screen(layout, room, position, until)
        if relaxed != OPEN:
            stack[row, MOVE] = move
            strike(stack, row, move)
        if relaxed == WON:
            _enter(layout, room, position)
    return _retreat(room)
