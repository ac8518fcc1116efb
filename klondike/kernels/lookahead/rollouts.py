"""Listing the lines ahead, and trying them out on imagined deals."""

from typing import NamedTuple

import numpy as np

from klondike.kernels.cards import Cards, Ints
from klondike.kernels.jit import helper, kernel
from klondike.kernels.lookahead.evaluation import WIN, evaluate
from klondike.kernels.lookahead.lines import (
    LAST_STEP,
    NODE,
    Scope,
    Tree,
    explore,
    face_down,
    take,
)
from klondike.kernels.lookahead.memo import EVALUATION, HASH, look_up
from klondike.kernels.lookahead.network import Network
from klondike.kernels.random import below
from klondike.kernels.search.position import (
    END,
    STEP,
    Position,
    Setup,
    Start,
    arrange,
    load,
    store,
    undrawn,
    unlimited,
)

_LEAST_SHARE = 0.15  # a rollout stops once the rest of it would have less than this share


class ImaginedGame(NamedTuple):
    """A game with its unseen cards in some order."""

    setup: Setup
    start: Start
    unseen: Cards
    places: Ints  # where those lie in the start's piles: a row and a column for each
    network: Network
    memo: Ints


@helper
def _secret(game: ImaginedGame, position: Position) -> Cards:
    """The cards still to be drawn, if one of them is unseen and looking is not free."""
    if unlimited(position) or position.turns < game.start.turns:  # a turn has shown them all
        return 0
    cards = undrawn(game.setup, position)
    return cards if cards & game.unseen else 0


@kernel
def list_lines(game: ImaginedGame, scope: Scope, tree: Tree) -> tuple[int, int]:
    """Fill the tree, and return how many nodes and lines it has."""
    root = arrange(game.setup, game.start)
    secret = _secret(game, root)
    size, found = explore(game.setup, root, secret, scope, tree)
    evaluate(game.setup, secret, tree, found, game.network)
    return size, found


@helper
def _choose(game: ImaginedGame, position: Position, secret: Cards, scope: Scope, tree: Tree) -> int:
    """The row of the memo that has the line which looks best. Its step is END if there is none."""
    row, hashed = look_up(game.setup, position, secret)
    if game.memo[row, HASH] != hashed:
        _, found = explore(game.setup, position, secret, scope, tree)
        game.memo[row, HASH], game.memo[row, STEP] = hashed, END
        if found:
            best = evaluate(game.setup, secret, tree, found, game.network)
            line = tree.lines[best]
            store(game.memo, row, load(tree.nodes, line[NODE]), END, line[LAST_STEP])
            game.memo[row, EVALUATION] = tree.values[best]
    return row


@helper
def _rollout(game: ImaginedGame, position: Position, scope: Scope, tree: Tree, decay: float) -> int:
    """The reward for always taking the line that looks best.

    It blends the evaluations on the way, each leaving ``decay`` of its share to the next.
    """
    reward, share = 0.0, 1.0
    while face_down(position) or position.stock:
        secret = _secret(game, position)
        row = _choose(game, position, secret, scope, tree)
        step, value = game.memo[row, STEP], game.memo[row, EVALUATION]
        if step == END:
            return int(reward)
        if not face_down(position) and not secret:  # the line is a win
            break
        if share * decay < _LEAST_SHARE:
            return int(reward + share * value)
        reward, share = reward + share * (1 - decay) * value, share * decay
        position = take(game.setup, load(game.memo, row), step)
    return int(reward + share * WIN)


@kernel
def run_rollouts(
    game: ImaginedGame,
    scope: Scope,
    tree: Tree,
    decay: float,
    paths: Ints,
    seed: int,
    done: int,
    rewards: Ints,
) -> None:
    """Fill in a row of rewards for each sample, after the ``done`` that this game has had.

    The unseen cards are shuffled where they lie, and then move on one place for each sample until
    each has been everywhere. That evens out the luck of the next card.
    """
    piles, places, state = game.start.piles, game.places, np.uint64(seed)
    for sample in range(len(rewards)):
        for i in range(len(places) - 1, 0, -1):
            j = i - 1
            if not (done + sample) % len(places):
                state, j = below(state, i + 1)
            a, b = (places[i, 0], places[i, 1]), (places[j, 0], places[j, 1])
            piles[a], piles[b] = piles[b], piles[a]
        root = arrange(game.setup, game.start)
        for line in range(len(paths)):
            position = root
            for step in paths[line]:
                if step != END:
                    position = take(game.setup, position, step)
            rewards[sample, line] = _rollout(game, position, scope, tree, decay)
