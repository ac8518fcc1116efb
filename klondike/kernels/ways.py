"""The ways ahead: series of moves with known cards that end as soon as there is news.

A way ends by turning up a card or by winning. When passes are short, a draw ends one too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count, lowest
from klondike.kernels.jit import helper
from klondike.kernels.marks import MARKS, marks
from klondike.kernels.position import (
    ALL,
    BENEATH,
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
from klondike.kernels.search import promising

DRAWING = 2 * TO_COLUMN  # the one move that the solver does without
FEW_TURNS = 6

# A row of the tree is a position, how it was reached, and the moves that its parents had.
HOME, STOCK, WASTE, TURNS, KEY = map(
    Position._fields.index, ("home", "stock", "waste", "turns", "key")
)
PARENT, MOVE, OLD_RISE, OLD_LAND = range(len(Position._fields), len(Position._fields) + 4)
# A row of the ends is the row of the tree from which a way's last move is made, and that move.
NODE, LAST_MOVE, WORTH, FIRST_MARK = range(4)

_MOST_MOVES = 64  # from one position
_SLOT_BITS, _GOLDEN = 16, -0x61C8864680B583EB


class Limits(NamedTuple):
    """Counts of positions."""

    enough: int  # stop here if a way has been found
    broad: int  # go breadth first until here, and then depth first
    most: int


class Room(NamedTuple):
    tree: Ints
    ends: Ints
    todo: Ints
    slots: NDArray[np.uint16]


def room(limits: Limits) -> Room:
    """Space for searches within some limits. It needs no clearing between them."""
    rows = limits.most + _MOST_MOVES
    return Room(
        tree=np.empty((rows, OLD_LAND + 1), np.int64),
        ends=np.empty((limits.enough + _MOST_MOVES, FIRST_MARK + len(MARKS)), np.int64),
        todo=np.empty(rows, np.int64),
        slots=np.zeros(1 << _SLOT_BITS, np.uint16),
    )


@helper
def hurried(position: Position) -> bool:
    """Are passes so short that each draw is a decision?"""
    return position.turns < FEW_TURNS and not unlimited(position)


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
    """The row that holds a position: ``size`` if it is new."""
    tree, waste, turns, key = room.tree, position.waste, position.turns, position.key
    slot = ((key * 25 + waste) * 25 + turns) * _GOLDEN >> 64 - _SLOT_BITS & len(room.slots) - 1
    row = int(np.int64(room.slots[slot]))
    if row < size and (tree[row, KEY], tree[row, WASTE], tree[row, TURNS]) == (key, waste, turns):
        return row
    room.slots[slot] = size
    store(tree, size, position)
    tree[size, PARENT], tree[size, MOVE] = parent, move
    tree[size, OLD_RISE] = tree[size, OLD_LAND] = 0
    return size


@helper
def _moves(layout: Ints, position: Position, hurry: bool) -> tuple[int, int]:
    """The solver's moves, but in a hurry none that needs a draw first."""
    rise, land = promising(layout, position)
    cards = (rise | land) & position.stock if hurry else 0
    while cards:
        if draws(layout, position, lowest(cards)):
            rise, land = rise & ~(cards & -cards), land & ~(cards & -cards)
        cards &= cards - 1
    return rise, land


@helper
def explore(
    layout: Ints, start: Position, secret: int, weights: Ints, limits: Limits, room: Room
) -> tuple[int, int]:
    """Fill the tree and the ends, and return how many rows of each are used.

    No face-down card is looked at, nor any of the stock cards in ``secret``.
    """
    tree, ends, todo = room.tree, room.ends, room.todo
    hurry = hurried(start)
    broad = limits.broad if hurry or face_down(start) else 0
    _enter(room, 0, start if hurry else _plain(layout, start), 0, 0)
    size, found, queued, stacked = 1, 0, 0, 0
    while (queued < size or stacked) and size < limits.most and found < limits.enough:
        if found and size >= limits.enough:
            break
        if size < broad and queued < size:
            node, queued = queued, queued + 1
        else:
            for row in range(size - 1, queued - 1, -1):
                todo[stacked], stacked = row, stacked + 1
            node, queued, stacked = todo[stacked - 1], size, stacked - 1

        position = load(tree, node)
        all_rise, all_land = rise, land = _moves(layout, position, hurry)
        can_draw = hurry and position.stock != 0
        can_draw &= position.turns > 0 or position.waste < count(position.stock)
        while rise | land or can_draw:
            if rise:
                move, old, rise = lowest(rise), tree[node, OLD_RISE], rise & rise - 1
            elif land:
                card = lowest(land & ~position.home or land)
                move, old, land = card + TO_COLUMN, tree[node, OLD_LAND], land ^ 1 << card
            else:
                move, old, can_draw = DRAWING, 0, False
            then = position if move == DRAWING else after(layout, position, move)
            shown = then.up & face_down(position)
            if shown or move == DRAWING or then.home == ALL:
                # A card that could have been turned up a move sooner should have been.
                if not (shown and old >> move % TO_COLUMN & 1):
                    end, found = ends[found], found + 1
                    worth = 0
                    for i, mark in enumerate(marks(layout, then, shown, secret)):
                        end[FIRST_MARK + i], worth = mark, worth + weights[i] * mark
                    end[NODE], end[LAST_MOVE], end[WORTH] = node, move, worth
                    if then.home == ALL:
                        end[WORTH] = 1 << 40
                        return size, found
                continue
            row = _enter(room, size, then if hurry else _plain(layout, then), node, move)
            tree[row, OLD_RISE] |= all_rise
            tree[row, OLD_LAND] |= all_land
            size += row == size
    return size, found
