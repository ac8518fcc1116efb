"""The search's memory: a stack of positions, a hash table of transpositions, and some counters."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from klondike.engine.deals import STOCK
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import Cards, Ints
from klondike.kernels.jit import helper, kernel
from klondike.kernels.random import GAMMA
from klondike.kernels.search.position import (
    KEYS,
    ONTO_COLUMN,
    ROW,
    STOCK_SIZES,
    Position,
    Setup,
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
        ("slots_used", np.int64),  # in the hash table
        ("oldest", np.int64),  # no row below this one has an untried step
        ("next_jump", np.int64),  # the count of states at which to go back to that row
        ("relaxed_row", np.int64),  # the current row of the relaxed game; 0 between its searches
        ("relaxed_top", np.int64),  # its top row, likewise
    ],
    align=True,
)


class Workspace(NamedTuple):
    stack: Ints
    transpositions: Ints
    counters: Any  # one value of the type COUNTERS


# A slot holds key * _SPAN + 1 + value, or 0 if it is empty. That needs all 64 bits, and signed
# overflow is undefined in Numba, so the keys are shifted to lie around 0. In the real game the
# value is the stock's state, turns * STOCK_SIZES + waste. In the relaxed game it is an Outcome.
_VALUES = STOCK_SIZES**2
_SPAN = _VALUES + 1
_MIDDLE = KEYS // 2


@helper
def mark_tried(stack: Ints, row: int, step: Step) -> None:
    """Take a step off a row's untried ones."""
    stack[row, COLUMN_STEPS if step & ONTO_COLUMN else FOUNDATION_STEPS] ^= 1 << card_of(step)


@helper
def untried(stack: Ints, row: int) -> Cards:
    return int(stack[row, FOUNDATION_STEPS]) | int(stack[row, COLUMN_STEPS])


@helper
def _slot(slots: Ints, key: int) -> int:
    return int(np.int64(np.uint64(key) * GAMMA >> np.uint64(64 - lowest(len(slots)))))


@helper
def _as_good(stock_state: int, other: int, size: int, multiples: int) -> bool:
    """Can drawing alone lead from one state of a stock of ``size`` cards to another?"""
    turns, waste = divmod(stock_state, STOCK_SIZES)
    later_turns, later = divmod(other, STOCK_SIZES)
    if turns < later_turns:
        return False
    if later == size or multiples << waste >> later & 1:
        return True
    return turns > later_turns and multiples >> later & 1 == 1


@helper
def is_new(setup: Setup, work: Workspace, position: Position) -> bool:
    """Enter a position in the hash table, unless one as good is there."""
    _, slots, counters = work
    size, multiples, waste = count(position.stock), setup.multiples, position.waste
    if unlimited(position) and multiples >> waste & 1:
        waste = size
    key, stock_state = position.key - _MIDDLE, min(position.turns, size) * STOCK_SIZES + waste
    slot, base = _slot(slots, key), key * _SPAN + 1
    while slots[slot]:
        if base <= slots[slot] < base + _VALUES:
            other = slots[slot] - base
            if _as_good(other, stock_state, size, multiples):
                return False
            if _as_good(stock_state, other, size, multiples):
                slots[slot] = base + stock_state
                return True
        slot = slot + 1 & len(slots) - 1
    slots[slot] = base + stock_state
    counters.slots_used += 1
    return True


@helper
def _find_relaxed(slots: Ints, position: Position) -> tuple[int, int]:
    key = _MIDDLE + (position.key >> STOCK)  # beyond every position's key
    slot, base = _slot(slots, key), key * _SPAN + 1
    while slots[slot] and not base <= slots[slot] < base + _VALUES:
        slot = slot + 1 & len(slots) - 1
    return slot, base


@helper
def relaxed_outcome(work: Workspace, position: Position) -> int:
    """The Outcome kept for a position's columns and foundations, whatever its stock; or UNSEEN."""
    slots = work.transpositions
    slot, base = _find_relaxed(slots, position)
    return int(slots[slot] - base) if slots[slot] else UNSEEN


@helper
def store_relaxed(work: Workspace, position: Position, outcome: Outcome) -> None:
    _, slots, counters = work
    slot, base = _find_relaxed(slots, position)
    counters.slots_used += not slots[slot]
    slots[slot] = base + outcome.value


@kernel
def rehash(old_slots: Ints, slots: Ints) -> None:
    """Copy part of a hash table into a larger one."""
    for content in old_slots:
        if content:
            slot = _slot(slots, content // _SPAN)
            while slots[slot]:
                slot = slot + 1 & len(slots) - 1
            slots[slot] = content
