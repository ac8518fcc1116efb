"""Learn lookahead's network from its own play: python tools/train_network.py [--draw 3 1]

It rewrites the weights in klondike/kernels/lookahead/, the same on any number of cores. Draw 1
starts from the weights of draw 3. docs/internals/lookahead.md has the method and the next steps.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import COLUMNS
from klondike.formats.dealt_cards import STOCK
from klondike.kernels.cards import Ints
from klondike.kernels.lanes import WIDTH, Floats, get, plus, put, spread, times, where_positive
from klondike.kernels.lookahead import network as net
from klondike.kernels.lookahead.evaluation import evaluate, log_odds_after
from klondike.kernels.lookahead.features import EACH, SHAPE, Features, describe
from klondike.kernels.lookahead.lines import (
    VALUE,
    Scope,
    Tree,
    end_of,
    explore,
    face_down,
    tree_for,
)
from klondike.kernels.search.position import (
    END,
    SETUP,
    STOCK_SIZES,
    Position,
    Setup,
    Start,
    arrange,
    blank,
)

F = TypeVar("F", bound=Callable[..., Any])
FOLDER = Path(net.__file__).parent


class Stage(NamedTuple):
    rounds: int
    enough: int  # positions in a search. Narrow ones are quicker, and teach the basics as well
    rate: float  # of learning, which falls to nothing over the stage


STAGES = {3: [Stage(700, 50, 3e-3), Stage(900, 120, 1.2e-3)], 1: [Stage(600, 120, 2e-3)]}
PIECES, GAMES = 4, 250  # of a round, and of a piece
RIVALS = 4  # lines of a decision that are played out: the best two, and others at random
DECISIONS = 21  # in a game, at most
FADE = 0.88  # TD(lambda): the share of a label that is left to the next decision's
CONTRAST = 15.0  # how much more an error counts between rival lines than in their mean
BATCH, DECAY = 512, 0.02


class Examples(NamedTuple):
    """A row for each decision, and a column for each rival line."""

    features: Features
    rows: Ints  # of those features; 0 where there was no such line
    labels: NDArray[np.float64]


def compiled(function: F) -> F:
    return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


@compiled
def opening(setup: Setup, deck: Ints, draw: int) -> Position:
    piles, face_up, dealt = np.full((COLUMNS + 1, STOCK_SIZES), END, np.int64), 0, 0
    for column in range(COLUMNS):
        piles[column, : column + 1] = deck[dealt : dealt + column + 1]
        face_up, dealt = face_up | 1 << deck[dealt + column], dealt + column + 1
    piles[COLUMNS, :STOCK] = deck[dealt:]
    return arrange(setup, Start(piles, face_up, 0, STOCK, STOCK, draw, True))


@compiled
def choose(
    setup: Setup, position: Position, scope: Scope, tree: Tree, network: net.Network
) -> tuple[int, int]:
    """How many lines there are, and the best."""
    _, found = explore(setup, position, scope, tree)
    return found, evaluate(setup, 0, scope, tree, found, network)


@compiled
def label(
    setup: Setup,
    position: Position,
    scope: Scope,
    tree: Tree,
    network: net.Network,
    known: dict[tuple[int, int], float],
) -> float:
    """How the game goes on from here. Rival lines often meet again, so results are ``known``."""
    trail, key = [], (position.key, position.waste)
    while key not in known:
        found, best = choose(setup, position, scope, tree, network)
        if not found or not face_down(position):
            known[key] = 1.0 if found else 0.0
        else:
            end = end_of(setup, tree, best)
            trail.append((key, net.probability(log_odds_after(setup, position, end, network))))
            position, key = end, (end.key, end.waste)
    result = known[key]
    for earlier, guess in trail[::-1]:
        result = known[earlier] = FADE * result + (1 - FADE) * guess
    return result


@compiled
def play(
    setup: Setup,
    draw: int,
    scope: Scope,
    tree: Tree,
    network: net.Network,
    rng: np.random.Generator,
    examples: Examples,
) -> int:
    """Fill in the examples of a piece's games, and return how many of those were won."""
    decision = wins = 0
    for _ in range(GAMES):
        position, known = opening(setup, np.argsort(rng.random(52)), draw), {(END, END): 0.0}
        found, _ = choose(setup, position, scope, tree, network)
        while found and face_down(position):
            order = np.argsort(-tree.lines[:found, VALUE], kind="mergesort")
            order[2:] = order[2:][np.argsort(rng.random(len(order[2:])))]
            ends = [end_of(setup, tree, line) for line in order[:RIVALS]]
            for i, end in enumerate(ends):
                shown, features = end.face_up & face_down(position), examples.features[decision, i]
                examples.rows[decision, i] = describe(setup, end, shown, network.states, features)
                examples.labels[decision, i] = label(setup, end, scope, tree, network, known)
            position, decision = ends[0], decision + 1
            found, _ = choose(setup, position, scope, tree, network)
        wins += found > 0
    return wins


@compiled
def add_slope(
    weights: Floats, features: Features, rows: int, layers: Floats, error: float, slope: Floats
) -> None:
    """Back-propagation, from an error in the log odds."""
    units = get(layers, net.UNITS)
    put(slope, net.OUTPUT, plus(get(slope, net.OUTPUT), times(spread(error), units)))
    at_units = where_positive(units, times(spread(error), get(weights, net.OUTPUT)))
    put(slope, net.BIAS, plus(get(slope, net.BIAS), at_units))
    for lane in range(WIDTH):
        row, pooled = net.HIDDEN + lane, spread(layers[net.POOLED, lane])
        put(slope, row, plus(get(slope, row), times(pooled, at_units)))
        put(layers, net.UNITS, times(get(weights, row), at_units))
        layers[net.POOLED, lane] = layers[net.UNITS].sum()
    for row in range(rows):
        at_row = where_positive(net.summed(weights, features, row), get(layers, net.POOLED))
        for i in range(EACH):
            put(slope, features[row, i], plus(get(slope, features[row, i]), at_row))


@compiled
def slope_of(weights: Floats, examples: Examples, batch: Ints, slope: Floats) -> None:
    """Only the differences between rival lines decide a game, so those count the most."""
    layers = np.zeros((RIVALS, 2, WIDTH), np.float32)
    for decision in batch:
        features, rows = examples.features[decision], examples.rows[decision]
        errors = -examples.labels[decision, : np.count_nonzero(rows)]
        for i in range(len(errors)):
            errors[i] += net.probability(net.log_odds(weights, features[i], rows[i], layers[i]))
        mean = errors.mean()
        for i in range(len(errors)):
            error = mean / len(errors) + CONTRAST * (errors[i] - mean)
            add_slope(weights, features[i], rows[i], layers[i], error, slope)


def piece(
    weights: Floats, draw: int, enough: int, rng: np.random.Generator
) -> tuple[int, Examples]:
    shape, scope = (GAMES * DECISIONS, RIVALS), Scope(enough, broad=300, most=1500)
    space = Examples(np.empty(shape + SHAPE, np.uint16), np.zeros(shape, np.int64), np.zeros(shape))
    wins = play(blank(SETUP), draw, scope, tree_for(scope), net.network_of(weights), rng, space)
    return wins, space


def train(weights: Floats, draw: int, stage: Stage, rng: np.random.Generator) -> None:
    """Play a round, learn from each of its decisions once by AdamW, and so on."""
    mean, square, wins = np.zeros_like(weights), np.ones_like(weights), []
    with ThreadPoolExecutor() as pool:
        for done in range(stage.rounds):
            rate = stage.rate * min(1, 1.5 * (1 - done / stage.rounds), (done + 1) / 10)
            pieces = pool.map(partial(piece, weights, draw, stage.enough), rng.spawn(PIECES))
            for won, examples in list(pieces):
                wins.append(won / GAMES)
                decisions = rng.permutation(np.flatnonzero(examples.rows[:, 0]))
                for batch in np.array_split(decisions, len(decisions) // BATCH):
                    slope = net.aligned(np.zeros_like(weights))
                    slope_of(weights, examples, batch, slope)
                    slope += 1e-12  # so that no average decays into the slow subnormal numbers
                    mean += 0.1 * (slope - mean)
                    square += 0.002 * (slope * slope - square)
                    weights -= rate * (mean / (np.sqrt(square) + 0.01) + DECAY * weights)
            if (done + 1) % 100 == 0:
                recent, minutes = np.mean(wins[-100 * PIECES :]), time.process_time() / 60
                print(f"round {done + 1}: won {recent:.1%}, {minutes:.1f} CPU minutes", flush=True)
                save(weights, draw)


def save(weights: Floats, draw: int) -> None:
    scales = np.abs(weights).max(axis=1, keepdims=True) / 127
    rounded = np.round(weights / scales).astype(np.int8)
    np.savez_compressed(FOLDER / f"draw{draw}.npz", bytes=rounded, scales=scales)


def main(draw: int) -> None:
    rng = np.random.default_rng(draw)  # it shuffles its own deals, and plays no numbered one
    if draw == 1:
        weights = net.aligned(net.load_weights(3))
    else:
        weights = net.aligned(rng.normal(0, 0.02, (net.ROWS, WIDTH)).astype(np.float32))
        weights[net.HIDDEN :] *= 5
    for stage in STAGES[draw]:
        print(f"Draw {draw}: {stage}", flush=True)
        train(weights, draw, stage, rng)
    save(weights, draw)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", type=int, nargs="+", choices=STAGES, default=list(STAGES))
    for chosen in parser.parse_args().draw:
        main(chosen)
