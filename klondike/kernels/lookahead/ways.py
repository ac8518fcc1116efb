"""The ways ahead: series of moves with known cards, which end as soon as there is news.

A way ends by turning up a card or by winning. In a hurry, a draw ends one too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count, lowest
from klondike.kernels.chance import GAMMA
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.worth import worth
from klondike.kernels.search.position import (
    ALL,
    DRAW,
    RULES,
    TO_COLUMN,
    Ints,
    Position,
    after,
    draws,
    load,
    store,
    unlimited,
)
from klondike.kernels.search.search import promising

DRAWING = 2 * TO_COLUMN  # the one move that the solver does without
FEW_TURNS = 6  # with fewer turn-overs left, the player is in a hurry

# A row of the tree is a position, how it was first reached, and the moves that its parents had.
HOME, STOCK = Position._fields.index("home"), Position._fields.index("stock")
PARENT, MOVE, _OLD_RISE, _OLD_LAND, _ROW = range(len(Position._fields), len(Position._fields) + 5)
# A row of the ends is the row of the tree from which a way makes its last move, and that move.
NODE, LAST_MOVE, WORTH = 0, 1, 2

_MOST_MOVES = 64  # from one position
_SLOT_BITS = 16


class Limits(NamedTuple):
    """How many positions a search visits."""

    enough: int  # it stops here if it has found a way
    broad: int  # it goes breadth first until here, and then depth first
    most: int  # under 65,000, so that a row's number fits a slot


class Room(NamedTuple):
    tree: Ints
    ends: Ints
    stack: Ints
    slots: NDArray[np.uint16]  # by hash, the row that last had it


def room_for(limits: Limits) -> Room:
    """Space for any number of searches, one after another."""
    rows = limits.most + _MOST_MOVES
    return Room(
        tree=np.empty((rows, _ROW), np.int64),
        ends=np.empty((limits.enough + _MOST_MOVES, WORTH + 1), np.int64),
        stack=np.empty(rows, np.int64),
        slots=np.zeros(1 << _SLOT_BITS, np.uint16),
    )


@helper
def face_down(position: Position) -> int:
    return ALL & ~(position.up | position.home | position.stock)


@helper
def _with_waste(position: Position, waste: int, turns: int) -> Position:
    up, heads, home, stock, _, _, key = position
    return Position(up, heads, home, stock, waste, turns, key)


@helper
def step(layout: Ints, position: Position, move: int) -> Position:
    """The position after a move, which may be a draw."""
    if move != DRAWING:
        return after(layout, position, move)
    size = count(position.stock)
    if position.waste == size:
        return _with_waste(position, 0, position.turns - 1)
    return _with_waste(position, min(position.waste + layout[RULES, DRAW], size), position.turns)


@helper
def _plain(layout: Ints, position: Position) -> Position:
    """One form for all the positions that differ only by draws which cost nothing."""
    if not unlimited(position):
        return position
    aligned = layout[RULES, DRAW] == 1 or position.waste % 3 == 0
    size = count(position.stock)
    return _with_waste(position, size if aligned else position.waste, size)


@helper
def _enter(room: Room, size: int, position: Position, parent: int, move: int) -> int:
    """The row of the tree that holds a position: ``size`` if it is new."""
    clock = position.turns * 25 + position.waste
    slot = (np.uint64(position.key) * GAMMA + np.uint64(clock)) * GAMMA >> np.uint64(
        64 - _SLOT_BITS
    )
    row = int(np.int64(room.slots[slot]))
    if row < size and load(room.tree, row) == position:
        return row
    room.slots[slot] = size
    store(room.tree, size, position)
    room.tree[size, PARENT], room.tree[size, MOVE] = parent, move
    room.tree[size, _OLD_RISE] = room.tree[size, _OLD_LAND] = 0
    return size


@helper
def _moves(layout: Ints, position: Position, hurry: bool) -> tuple[int, int, bool]:
    """The solver's moves, and whether to draw. In a hurry no move may hide a draw."""
    rise, land = promising(layout, position)
    if not hurry:
        return rise, land, False
    cards = (rise | land) & position.stock
    while cards:
        if draws(layout, position, lowest(cards)):
            rise, land = rise & ~(cards & -cards), land & ~(cards & -cards)
        cards &= cards - 1
    size = count(position.stock)
    return rise, land, position.waste < size or (size > 0 and position.turns > 0)


@helper
def explore(
    layout: Ints, start: Position, secret: int, limits: Limits, room: Room
) -> tuple[int, int]:
    """Fill the tree and the ends, and return how many rows of each are used.

    No face-down card sways it, nor does any of the stock cards in ``secret``.
    """
    tree, ends, stack = room.tree, room.ends, room.stack
    hurry = start.turns < FEW_TURNS and not unlimited(start)
    broad = limits.broad if hurry or face_down(start) else 0  # a win is far, and rarely hard
    _enter(room, 0, start if hurry else _plain(layout, start), 0, 0)
    size, found, taken, stacked = 1, 0, 0, 0
    while (taken < size or stacked) and (
        max(size, found) < limits.enough if found else size < limits.most
    ):
        if size < broad:
            node, taken = taken, taken + 1
        else:
            for row in range(size - 1, taken - 1, -1):
                stack[stacked], stacked = row, stacked + 1
            node, taken, stacked = stack[stacked - 1], size, stacked - 1

        position = load(tree, node)
        rise, land, can_draw = _moves(layout, position, hurry)
        all_rise, all_land = rise, land
        while rise | land or can_draw:
            if rise:
                move, old, rise = lowest(rise), tree[node, _OLD_RISE], rise & rise - 1
            elif land:
                card = lowest(land & ~position.home or land)  # take-backs last
                move, old, land = card + TO_COLUMN, tree[node, _OLD_LAND], land ^ 1 << card
            else:
                move, old, can_draw = DRAWING, 0, False
            then = step(layout, position, move)
            if then.home == ALL:
                ends[0, NODE], ends[0, LAST_MOVE], ends[0, WORTH] = node, move, 0
                return size, 1

            shown = then.up & face_down(position)
            if not shown and move != DRAWING:
                row = _enter(room, size, then if hurry else _plain(layout, then), node, move)
                tree[row, _OLD_RISE] |= all_rise
                tree[row, _OLD_LAND] |= all_land
                size += row == size
            elif not old >> move % TO_COLUMN & 1:  # or the move before could have waited for it
                ends[found, NODE], ends[found, LAST_MOVE] = node, move
                ends[found, WORTH] = worth(
                    layout, then if shown else position, shown, secret, hurry
                )
                found += 1
    return size, found
