"""The lines ahead: paths with known cards, which end by turning up a card or by winning.

With few passes left, a draw ends a line too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, Cards, Ints
from klondike.kernels.jit import helper
from klondike.kernels.random import GAMMA
from klondike.kernels.search.position import (
    DRAW_STEP,
    END,
    ONTO_COLUMN,
    ROW,
    STOCK_SIZES,
    Position,
    Setup,
    Step,
    after,
    card_of,
    draws,
    load,
    store,
    unlimited,
)
from klondike.kernels.search.search import needed_now, promising

FEW_TURNS = 6

# A node is a row that also holds the steps which its parents had, as two sets of cards.
_OLD_FOUNDATION_STEPS, _OLD_COLUMN_STEPS, _NODE_ROW = range(ROW, ROW + 3)
# A line is the node from which it takes its last step, that step, and the evaluation of its end.
NODE, LAST_STEP, VALUE, _LINE_ROW = range(4)

_MOST_STEPS = 64  # from one position
_SLOT_BITS = 16


class Scope(NamedTuple):
    """How many positions a search visits, and how it treats draws."""

    enough: int  # it stops here if it has found a line
    broad: int  # it goes breadth first until here, and then depth first
    most: int  # under 65,000, so that a node's number fits a slot
    few_turns: int = FEW_TURNS  # with fewer left, passes are few
    idle: bool = False  # whether to take, in draw 1, the steps that no line needs


class Tree(NamedTuple):
    nodes: Ints
    lines: Ints
    stack: Ints
    transpositions: NDArray[np.uint16]  # by hash, the node that last had it


def tree_for(scope: Scope) -> Tree:
    """Space for any number of searches, one after another."""
    rows = scope.most + _MOST_STEPS
    return Tree(
        nodes=np.empty((rows, _NODE_ROW), np.int64),
        lines=np.empty((scope.enough + _MOST_STEPS, _LINE_ROW), np.int64),
        stack=np.empty(rows, np.int64),
        transpositions=np.zeros(1 << _SLOT_BITS, np.uint16),
    )


@helper
def face_down(position: Position) -> Cards:
    return ALL & ~(position.face_up | position.home | position.stock)


@helper
def has_few_passes(position: Position, scope: Scope) -> bool:
    return position.turns < scope.few_turns and not unlimited(position)


@helper
def _with_waste(position: Position, waste: int, turns: int) -> Position:
    face_up, heads, home, stock, _, _, key = position
    return Position(face_up, heads, home, stock, waste, turns, key)


@helper
def take(setup: Setup, position: Position, step: Step) -> Position:
    """The position after a step, which may be a draw."""
    if step != DRAW_STEP:
        return after(setup, position, step)
    size = count(position.stock)
    if position.waste == size:
        return _with_waste(position, 0, position.turns - 1)
    return _with_waste(position, min(position.waste + setup.draw, size), position.turns)


@helper
def end_of(setup: Setup, tree: Tree, line: int) -> Position:
    return take(setup, load(tree.nodes, tree.lines[line, NODE]), tree.lines[line, LAST_STEP])


@helper
def _canonical(setup: Setup, position: Position) -> Position:
    """One form for all the positions that differ only by draws which cost nothing."""
    if not unlimited(position):
        return position
    aligned = position.waste % setup.draw == 0
    size = count(position.stock)
    return _with_waste(position, size if aligned else position.waste, size)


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
    tree.nodes[size, _OLD_FOUNDATION_STEPS] = tree.nodes[size, _OLD_COLUMN_STEPS] = 0
    return size


@helper
def _steps(
    setup: Setup, position: Position, few_passes: bool, idle: bool
) -> tuple[Cards, Cards, bool]:
    """The solver's steps, and whether to draw. With few passes no step may hide a draw."""
    to_foundation, to_column = promising(setup, position)
    if not few_passes:
        if setup.draw == 1 and unlimited(position) and not idle:
            homing, placing = needed_now(setup, position)
            return to_foundation & homing, to_column & placing, False
        return to_foundation, to_column, False
    cards, at_hand = (to_foundation | to_column) & position.stock, ALL
    while cards:
        if draws(setup, position, lowest(cards)):
            at_hand ^= cards & -cards
        cards &= cards - 1
    size = count(position.stock)
    can_draw = position.waste < size or (size > 0 and position.turns > 0)
    return to_foundation & at_hand, to_column & at_hand, can_draw


@helper
def explore(setup: Setup, root: Position, scope: Scope, tree: Tree) -> tuple[int, int]:
    """Fill the tree, and return how many nodes and lines it has. No unseen card sways it."""
    nodes, lines, stack, _ = tree
    few_passes = has_few_passes(root, scope)
    broad = scope.broad if few_passes or face_down(root) else 0  # a win is far, and rarely hard
    _add_node(tree, 0, root if few_passes else _canonical(setup, root), END, END)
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
        to_foundation, to_column, can_draw = _steps(setup, position, few_passes, scope.idle)
        foundation_steps, column_steps = to_foundation, to_column
        while to_foundation | to_column or can_draw:
            if to_foundation:
                step, old = lowest(to_foundation), nodes[node, _OLD_FOUNDATION_STEPS]
                to_foundation ^= 1 << step
            elif to_column:
                card = lowest(to_column & ~position.home or to_column)  # take-backs last
                step, old = card + ONTO_COLUMN, nodes[node, _OLD_COLUMN_STEPS]
                to_column ^= 1 << card
            else:
                step, old, can_draw = DRAW_STEP, 0, False
            then = take(setup, position, step)
            if then.home == ALL:
                lines[0, NODE], lines[0, LAST_STEP] = node, step
                return size, 1

            shown = then.face_up & face_down(position)
            if not shown and step != DRAW_STEP:
                row = _add_node(
                    tree, size, then if few_passes else _canonical(setup, then), node, step
                )
                nodes[row, _OLD_FOUNDATION_STEPS] |= foundation_steps
                nodes[row, _OLD_COLUMN_STEPS] |= column_steps
                size += row == size
            elif not old >> card_of(step) & 1:  # or the step before could have waited for it
                lines[found, NODE], lines[found, LAST_STEP] = node, step
                found += 1
    return size, found
