"""The search's memory: a stack of positions, a table of transpositions, and some counters."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from klondike.formats.dealt_cards import STOCK
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import Cards, Ints
from klondike.kernels.jit import helper, kernel
from klondike.kernels.random import GAMMA
from klondike.kernels.search.position import (
    KEYS,
    ONTO_COLUMN,
    ROW,
    STOCK_SIZES,
    Layout,
    Position,
    Step,
    card_of,
    unlimited,
)


class Outcome(IntEnum):
    LOST = 0
    WON = 1
    OPEN = 2  # not settled yet


UNSEEN = -1

# A row of the stack also holds the steps from it that are not tried yet, as two sets of cards.
FOUNDATION_STEPS, COLUMN_STEPS, STACK_ROW = range(ROW, ROW + 3)

COUNTERS = np.dtype(
    [
        ("depth", np.int64),  # the top row of the real game
        ("states", np.int64),  # positions visited
        ("entries", np.int64),  # slots of the table in use
        ("oldest", np.int64),  # no row below this one has an untried step
        ("next_jump", np.int64),  # the count of states at which to go back to that row
        ("at", np.int64),  # the current row of the relaxed game; 0 between its searches
        ("top", np.int64),  # its top row, likewise
    ],
    align=True,
)


class Workspace(NamedTuple):
    stack: Ints
    transpositions: Ints
    counters: Any  # a record of COUNTERS


# An entry is key * _SPAN + 1 + value, and 0 is an empty slot. That needs all 64 bits, and signed
# overflow is undefined in Numba, so the keys are shifted to lie around 0. In the real game the
# value is a clock, turns * STOCK_SIZES + waste. In the relaxed game it is an Outcome.
_VALUES = STOCK_SIZES**2
_SPAN = _VALUES + 1
_MIDDLE = KEYS // 2


@helper
def strike(stack: Ints, row: int, step: Step) -> None:
    """Take a step off a row's untried ones."""
    stack[row, COLUMN_STEPS if step & ONTO_COLUMN else FOUNDATION_STEPS] ^= 1 << card_of(step)


@helper
def untried(stack: Ints, row: int) -> Cards:
    return int(stack[row, FOUNDATION_STEPS]) | int(stack[row, COLUMN_STEPS])


@helper
def _slot(table: Ints, key: int) -> int:
    return int(np.int64(np.uint64(key) * GAMMA >> np.uint64(64 - lowest(len(table)))))


@helper
def _as_good(clock: int, other: int, size: int, draw: int) -> bool:
    """Can drawing alone lead from one state of a stock of ``size`` cards to another?"""
    turns, waste = divmod(clock, STOCK_SIZES)
    later_turns, later = divmod(other, STOCK_SIZES)
    if turns < later_turns:
        return False
    if later == size or (later >= waste and (draw == 1 or (later - waste) % 3 == 0)):
        return True
    return turns > later_turns and (draw == 1 or later % 3 == 0)


@helper
def is_new(layout: Layout, work: Workspace, position: Position) -> bool:
    """Enter a position in the table, unless one as good is there."""
    _, table, counters = work
    size, draw, waste = count(position.stock), layout.draw, position.waste
    if unlimited(position) and (draw == 1 or waste % 3 == 0):
        waste = size
    key, clock = position.key - _MIDDLE, min(position.turns, size) * STOCK_SIZES + waste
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
    counters.entries += 1
    return True


@helper
def _find_note(table: Ints, position: Position) -> tuple[int, int]:
    key = _MIDDLE + (position.key >> STOCK)  # beyond every position's key
    slot, base = _slot(table, key), key * _SPAN + 1
    while table[slot] and not base <= table[slot] < base + _VALUES:
        slot = slot + 1 & len(table) - 1
    return slot, base


@helper
def recall(work: Workspace, position: Position) -> int:
    """The note kept for a position's columns and foundations, whatever its stock; or UNSEEN."""
    table = work.transpositions
    slot, base = _find_note(table, position)
    return int(table[slot] - base) if table[slot] else UNSEEN


@helper
def note(work: Workspace, position: Position, outcome: Outcome) -> None:
    _, table, counters = work
    slot, base = _find_note(table, position)
    counters.entries += not table[slot]
    table[slot] = base + outcome.value


@kernel
def rehash(entries: Ints, table: Ints) -> None:
    """Copy part of a table into a larger one."""
    for entry in entries:
        if entry:
            slot = _slot(table, entry // _SPAN)
            while table[slot]:
                slot = slot + 1 & len(table) - 1
            table[slot] = entry
