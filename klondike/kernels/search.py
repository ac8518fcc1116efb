"""Depth-first search for a win, in slices. docs/solver.md explains why each cut is sound."""

import numpy as np

from klondike.kernels.bits import count, lowest
from klondike.kernels.jit import helper, kernel
from klondike.kernels.position import (
    ALL,
    DRAW,
    RULES,
    TAKE_BACK,
    TO_COLUMN,
    Ints,
    Position,
    after,
    arrange,
    legal,
    load,
    safe,
    store,
    unlimited,
)

LOST, WON, OPEN = 0, 1, 2

# A row of the stack is a position, the moves from it not tried yet, and the one being tried.
RISE, LAND, MOVE, ROW = 7, 8, 9, 10
# The counters: the stack's top row, the states visited, and the table's entries.
DEPTH, STATES, ENTRIES, COUNTERS = 0, 1, 2, 3

_CLOCKS = 25 * 25 + 1  # turn-overs left by length of the waste, and none for an empty slot
_GOLDEN = -0x61C8864680B583EB

Scratch = tuple[Ints, Ints, Ints]  # stack, table, counters


def scratch(budget: int) -> Scratch:
    """Room for a search of up to ``budget`` states. It can be used again and again."""
    table = np.zeros(2 << budget.bit_length(), np.int64)
    return np.empty((budget + 2, ROW), np.int64), table, np.zeros(COUNTERS, np.int64)


@helper
def promising(layout: Ints, position: Position) -> tuple[int, int]:
    """The legal moves, less some that a shortest win can do without."""
    rise, land = legal(layout, position)
    needless = safe(position.home, layout[RULES, TAKE_BACK])
    free = layout[RULES, DRAW] == 1 and unlimited(position)
    forced = rise & needless & (ALL if free else position.up)
    if forced:
        return forced & -forced, 0
    return rise, land & ~(needless & position.home)


@helper
def _first(position: Position, rise: int, land: int) -> int:
    """The move to try next."""
    if land & position.heads:
        return lowest(land & position.heads) + TO_COLUMN
    if rise & position.up:
        return lowest(rise & position.up)
    if land & position.stock:
        return lowest(land & position.stock) + TO_COLUMN
    return lowest(rise) if rise else lowest(land) + TO_COLUMN


@helper
def _slot(table: Ints, key: int) -> int:
    return (key * _GOLDEN >> 64 - lowest(len(table))) & len(table) - 1


@helper
def _as_good(clock: int, other: int, size: int, draw: int) -> bool:
    """Can drawing alone lead from one state of a stock of ``size`` cards to another?"""
    turns, waste, later_turns, later = clock // 25, clock % 25, other // 25, other % 25
    if turns < later_turns:
        return False
    if later == size or (later >= waste and (draw == 1 or (later - waste) % 3 == 0)):
        return True
    return turns > later_turns and (draw == 1 or later % 3 == 0)


@helper
def _is_new(layout: Ints, table: Ints, counters: Ints, position: Position) -> bool:
    """Enter a position in the table, unless one as good is there."""
    size, draw, waste = count(position.stock), layout[RULES, DRAW], position.waste
    if unlimited(position) and (draw == 1 or waste % 3 == 0):
        waste = size
    clock, base = min(position.turns, size) * 25 + waste, position.key * _CLOCKS + 1
    slot = _slot(table, position.key)
    while table[slot]:
        other = table[slot] - base
        if 0 <= other < _CLOCKS - 1:
            if _as_good(other, clock, size, draw):
                return False
            if _as_good(clock, other, size, draw):
                table[slot] = base + clock
                return True
        slot = slot + 1 & len(table) - 1
    table[slot] = base + clock
    counters[ENTRIES] += 1
    return True


@helper
def _push(layout: Ints, stack: Ints, depth: int, position: Position) -> None:
    store(stack, depth, position)
    stack[depth, RISE], stack[depth, LAND] = promising(layout, position)


@helper
def _begin(layout: Ints, position: Position, room: Scratch) -> None:
    stack, table, counters = room
    for slot in range(len(table)):
        table[slot] = 0
    counters[DEPTH] = counters[STATES] = counters[ENTRIES] = 0
    _is_new(layout, table, counters, position)
    _push(layout, stack, 0, position)


@helper
def _advance(layout: Ints, room: Scratch, until: int) -> int:
    stack, table, counters = room
    depth, states, verdict = counters[DEPTH], counters[STATES], LOST
    while depth >= 0:
        position, rise, land = load(stack, depth), stack[depth, RISE], stack[depth, LAND]
        if position.home == ALL:
            verdict = WON
            break
        if not rise | land:
            depth -= 1
            continue
        if states >= until:
            verdict = OPEN
            break
        move = stack[depth, MOVE] = _first(position, rise, land)
        stack[depth, LAND if move & TO_COLUMN else RISE] ^= 1 << (move & TO_COLUMN - 1)
        position = after(layout, position, move)
        if _is_new(layout, table, counters, position):
            depth, states = depth + 1, states + 1
            _push(layout, stack, depth, position)
    counters[DEPTH], counters[STATES] = depth, states
    return verdict


@helper
def search(layout: Ints, position: Position, room: Scratch, budget: int) -> int:
    """LOST, WON or OPEN, within ``budget`` states and in ``room = scratch(budget)``.

    After a win, the moves are ``stack[: counters[DEPTH], MOVE]``.
    """
    _begin(layout, position, room)
    return _advance(layout, room, budget)


@kernel
def begin(layout: Ints, start: tuple[Ints, int, int, int, int, int, int], room: Scratch) -> None:
    """Set up a search from ``start = encode(game)``."""
    _begin(layout, arrange(layout, *start), room)


@kernel
def advance(layout: Ints, room: Scratch, until: int) -> int:
    """Go on until the count of states reaches ``until``. There must be room for them."""
    return _advance(layout, room, until)


@kernel
def rehash(entries: Ints, table: Ints) -> None:
    """Copy part of a table into a larger one."""
    for entry in entries:
        if entry:
            slot = _slot(table, int(np.int64(np.uint64(entry) // np.uint64(_CLOCKS))))
            while table[slot]:
                slot = slot + 1 & len(table) - 1
            table[slot] = entry
