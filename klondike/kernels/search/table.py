"""The search's memory: a stack of positions, a hash table of those seen, and some counters."""

import numpy as np

from klondike.kernels.bits import count, lowest
from klondike.kernels.chance import GAMMA
from klondike.kernels.jit import helper, kernel
from klondike.kernels.search.position import (
    DRAW,
    KEYS,
    RULES,
    STOCK_BITS,
    TO_COLUMN,
    Ints,
    Position,
    unlimited,
)

LOST, WON, OPEN = 0, 1, 2  # how a search stands

Room = tuple[Ints, Ints, Ints]  # stack, table, counters

# A row of the stack is a position, the moves from it that are not tried yet, the one that is
# being tried, and the row that it came from.
RISE, LAND, MOVE, PARENT, ROW = 7, 8, 9, 10, 11

DEPTH = 0  # the top row of the real game
STATES = 1  # positions visited
ENTRIES = 2  # slots of the table in use
OLDEST = 3  # no row below this one has an untried move
NEXT_JUMP = 4  # the count of states at which to go back to that row
AT, TOP = 5, 6  # the current and the top row of the relaxed game; 0 between its searches
COUNTERS = 7

# An entry is key * _SPAN + 1 + value, and 0 is an empty slot. That needs all 64 bits, and signed
# overflow is undefined in Numba, so the keys are shifted to lie around 0.
_VALUES = 25 * 25
_SPAN = _VALUES + 1
_MIDDLE = KEYS // 2


@helper
def strike(stack: Ints, row: int, move: int) -> None:
    """Take a move off a row's untried ones."""
    stack[row, LAND if move & TO_COLUMN else RISE] ^= 1 << (move & TO_COLUMN - 1)


@helper
def _slot(table: Ints, key: int) -> int:
    return int(np.int64(np.uint64(key) * GAMMA >> np.uint64(64 - lowest(len(table)))))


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
def is_new(layout: Ints, room: Room, position: Position) -> bool:
    """Enter a position in the table, unless one as good is there."""
    _, table, counters = room
    size, draw, waste = count(position.stock), layout[RULES, DRAW], position.waste
    if unlimited(position) and (draw == 1 or waste % 3 == 0):
        waste = size
    key, clock = position.key - _MIDDLE, min(position.turns, size) * 25 + waste
    slot, base = _slot(table, key), key * _SPAN + 1
    while table[slot]:
        if base <= table[slot] < base + _VALUES:
            other = table[slot] - base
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
def _find_note(table: Ints, position: Position) -> tuple[int, int]:
    key = _MIDDLE + (position.key >> STOCK_BITS)  # beyond every position's key
    slot, base = _slot(table, key), key * _SPAN + 1
    while table[slot] and not base <= table[slot] < base + _VALUES:
        slot = slot + 1 & len(table) - 1
    return slot, base


@helper
def recall(room: Room, position: Position) -> int:
    """The note kept for a position's columns and foundations, whatever its stock; or -1."""
    table = room[1]
    slot, base = _find_note(table, position)
    return int(table[slot] - base) if table[slot] else -1


@helper
def note(room: Room, position: Position, value: int) -> None:
    _, table, counters = room
    slot, base = _find_note(table, position)
    counters[ENTRIES] += not table[slot]
    table[slot] = base + value


@kernel
def rehash(entries: Ints, table: Ints) -> None:
    """Copy part of a table into a larger one."""
    for entry in entries:
        if entry:
            slot = _slot(table, entry // _SPAN)
            while table[slot]:
                slot = slot + 1 & len(table) - 1
            table[slot] = entry
