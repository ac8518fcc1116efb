"""Listing the lines ahead, and trying them out on imagined deals."""

from typing import NamedTuple

import numpy as np

from klondike.kernels.bits import count
from klondike.kernels.cards import Cards, Ints
from klondike.kernels.chance import below
from klondike.kernels.jit import helper, kernel
from klondike.kernels.lookahead.lines import (
    LAST_STEP,
    NODE,
    VALUE,
    Scope,
    Tree,
    explore,
    face_down,
    take,
)
from klondike.kernels.search.position import END, Layout, Position, Start, arrange, load

WIN = 1000  # the reward for a won game; a lost one gets a little for each card turned up
_PER_CARD, _FACE_DOWN = 10, 21


class Imagined(NamedTuple):
    """A game with its unseen cards in some order."""

    layout: Layout
    start: Start
    unseen: Cards
    places: Ints  # where those lie in the start's piles: a row and a column for each


@kernel
def survey(game: Imagined, scope: Scope, tree: Tree) -> tuple[int, int]:
    """See ``explore``."""
    return explore(game.layout, arrange(game.layout, game.start), game.unseen, scope, tree)


@helper
def _rollout(game: Imagined, position: Position, scope: Scope, tree: Tree) -> int:
    """The reward for always taking the line that looks best."""
    lines, turns = tree.lines, position.turns
    while face_down(position) or position.stock:
        secret = game.unseen if position.turns == turns else 0  # a turn has shown the whole stock
        _, found = explore(game.layout, position, secret, scope, tree)
        if not found:
            return _PER_CARD * (_FACE_DOWN - count(face_down(position)))
        best = 0
        for i in range(1, found):
            if lines[i, VALUE] > lines[best, VALUE]:
                best = i
        position = take(game.layout, load(tree.nodes, lines[best, NODE]), lines[best, LAST_STEP])
    return WIN


@kernel
def try_out(game: Imagined, scope: Scope, tree: Tree, paths: Ints, seed: int, samples: int) -> Ints:
    """Each path's total reward. For each sample, the unseen cards are shuffled where they lie."""
    piles, places, state = game.start.piles, game.places, np.uint64(seed)
    rewards = np.zeros(len(paths), np.int64)
    for _ in range(samples):
        for i in range(len(places) - 1, 0, -1):
            state, j = below(state, i + 1)
            a, b = (places[i, 0], places[i, 1]), (places[j, 0], places[j, 1])
            piles[a], piles[b] = piles[b], piles[a]
        root = arrange(game.layout, game.start)
        for line in range(len(paths)):
            position = root
            for step in paths[line]:
                if step != END:
                    position = take(game.layout, position, step)
            rewards[line] += _rollout(game, position, scope, tree)
    return rewards
