"""The lines ahead: paths with known cards, which end by turning up a card or by winning.

While the stock has ``secret`` cards, which the player has not seen, a draw ends a line too. With
few passes, so does a stock card that was played where the search had to stop.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, Cards, Ints
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.features import depth
from klondike.kernels.random import GAMMA
from klondike.kernels.search.position import (
    DRAW_STEP,
    END,
    ONTO_COLUMN,
    PARENT,
    ROW,
    STEP,
    STOCK_SIZES,
    Position,
    Setup,
    Step,
    after,
    card_of,
    load,
    safe,
    store,
    unlimited,
    with_waste,
)
from klondike.kernels.search.search import nearest, needed_now, promising

# A node is a row that also holds the steps which could have come sooner: two sets of cards, and
# whether a draw could.
_OLD_FOUNDATION_STEPS, _OLD_COLUMN_STEPS, _OLD_DRAW, _NODE_ROW = range(ROW, ROW + 4)
# A line is the node from which it takes its last step, and that step.
NODE, LAST_STEP, _LINE_ROW = range(3)

_MOST_STEPS = 64  # from one position
_SLOT_BITS = 16


class Scope(NamedTuple):
    """How many positions a search visits."""

    enough: int  # it stops here if it has found a line
    broad: int  # it goes breadth first until here, and then depth first
    most: int  # under 65,000, so that a node's number fits a slot
    idle: bool = False  # whether to take, in draw 1, the steps that no line needs


class Tree(NamedTuple):
    nodes: Ints
    lines: Ints
    values: NDArray[np.float64]  # the evaluation of each line
    stack: Ints
    transpositions: NDArray[np.uint16]  # by hash, the node that last had it


def tree_for(scope: Scope) -> Tree:
    """Space for any number of searches, one after another."""
    rows = scope.most + _MOST_STEPS
    return Tree(
        nodes=np.empty((rows, _NODE_ROW), np.int64),
        lines=np.empty((2 * rows, _LINE_ROW), np.int64),
        values=np.empty(2 * rows),
        stack=np.empty(rows, np.int64),
        transpositions=np.zeros(1 << _SLOT_BITS, np.uint16),
    )


@helper
def face_down(position: Position) -> Cards:
    return ALL & ~(position.face_up | position.home | position.stock)


@helper
def take(setup: Setup, position: Position, step: Step) -> Position:
    """The position after a step, which may be a draw."""
    if step != DRAW_STEP:
        return after(setup, position, step)
    waste = min(position.waste + setup.draw, count(position.stock))
    return with_waste(position, waste, position.turns)


@helper
def end_of(setup: Setup, tree: Tree, line: int) -> Position:
    return take(setup, load(tree.nodes, tree.lines[line, NODE]), tree.lines[line, LAST_STEP])


@helper
def _canonical(setup: Setup, position: Position, secret: Cards) -> Position:
    """One form for all the positions that differ only by draws which cost nothing."""
    if secret or not unlimited(position):
        return position
    aligned = position.waste % setup.draw == 0
    size = count(position.stock)
    return with_waste(position, size if aligned else position.waste, size)


@helper
def _add_node(tree: Tree, size: int, position: Position, parent: int, step: Step) -> int:
    """The node that holds a position: ``size`` if it is new."""
    clock = np.uint64(position.turns * STOCK_SIZES + position.waste)
    slot = (np.uint64(position.key) * GAMMA + clock) * GAMMA >> np.uint64(64 - _SLOT_BITS)
    node = int(np.int64(tree.transpositions[slot]))
    if node < size and load(tree.nodes, node) == position:
        return node
    tree.transpositions[slot] = size
    store(tree.nodes, size, position, parent, step)
    for field in range(ROW, _NODE_ROW):
        tree.nodes[size, field] = 0
    return size


@helper
def _steps(
    setup: Setup, position: Position, secret: Cards, idle: bool
) -> tuple[Cards, Cards, bool]:
    """The solver's steps, and whether a draw is one. No step may draw a secret card on its way."""
    if secret:
        last_pass = with_waste(position, position.waste, 0)  # only the waste's top is left
        to_foundation, to_column = promising(setup, last_pass)
        forced = to_foundation & position.face_up & safe(position.home, setup.take_back)
        # Left the choice, the network puts off turning a card up, a little loss at a time.
        turns_up = depth(setup, (to_foundation | to_column) & position.heads)
        return to_foundation & ~secret, to_column & ~secret, not forced and not turns_up
    to_foundation, to_column = promising(setup, position)
    if setup.draw == 1 and unlimited(position) and not idle:
        homing, placing = needed_now(setup, position)
        return to_foundation & homing, to_column & placing, False
    return to_foundation, to_column, False


@helper
def _first_step(setup: Setup, position: Position, to_foundation: Cards, to_column: Cards) -> Step:
    """Foundations come first, and take-backs last. With few passes the stock goes in its order."""
    in_stock = (to_foundation | to_column) & position.stock
    if in_stock and not unlimited(position) and not to_foundation & position.face_up:
        card = nearest(setup, position, in_stock)
        return card if to_foundation >> card & 1 else card + ONTO_COLUMN
    if to_foundation:
        return lowest(to_foundation)
    return lowest(to_column & ~position.home or to_column) + ONTO_COLUMN


@helper
def explore(
    setup: Setup, root: Position, secret: Cards, scope: Scope, tree: Tree
) -> tuple[int, int]:
    """Fill the tree, and return how many nodes and lines it has. No unseen card sways it."""
    nodes, lines, _, stack, _ = tree
    broad = scope.broad if secret or face_down(root) else 0  # a win is far, and rarely hard
    _add_node(tree, 0, _canonical(setup, root, secret), END, END)
    size, found, taken, stacked = 1, 0, 0, 0
    while (taken < size or stacked) and (
        max(size, found) < scope.enough if found else size < scope.most
    ):
        if size < broad:
            node, taken = taken, taken + 1
        else:
            for row in range(size - 1, taken - 1, -1):
                stack[stacked], stacked = row, stacked + 1
            node, taken, stacked = stack[stacked - 1], size, stacked - 1

        position = load(nodes, node)
        to_foundation, to_column, can_draw = _steps(setup, position, secret, scope.idle)
        if can_draw and not nodes[node, _OLD_DRAW]:
            lines[found, NODE], lines[found, LAST_STEP] = node, DRAW_STEP
            found += 1
        foundation_steps, column_steps = to_foundation, to_column
        while to_foundation | to_column:
            step = _first_step(setup, position, to_foundation, to_column)
            card = 1 << card_of(step)
            if step & ONTO_COLUMN:
                to_column, old = to_column ^ card, nodes[node, _OLD_COLUMN_STEPS]
            else:
                to_foundation, old = to_foundation ^ card, nodes[node, _OLD_FOUNDATION_STEPS]
            then = after(setup, position, step)
            if then.home == ALL:
                lines[0, NODE], lines[0, LAST_STEP] = node, step
                return size, 1

            if not then.face_up & face_down(position):
                row = _add_node(tree, size, _canonical(setup, then, secret), node, step)
                nodes[row, _OLD_FOUNDATION_STEPS] |= foundation_steps
                nodes[row, _OLD_COLUMN_STEPS] |= column_steps
                if not card & position.stock:  # a draw would not have buried it
                    nodes[row, _OLD_DRAW] |= can_draw | nodes[node, _OLD_DRAW]
                size += row == size
            elif not old & card:  # or the step before could have waited for it
                lines[found, NODE], lines[found, LAST_STEP] = node, step
                found += 1
    if found and not unlimited(root):  # the short lines alone would waste passes
        for node in range(taken, size):
            if root.stock >> card_of(nodes[node, STEP]) & 1:
                lines[found, NODE], lines[found, LAST_STEP] = nodes[node, PARENT], nodes[node, STEP]
                found += 1
    return size, found
