"""Learn lookahead's networks from its own play: python tools/train_network.py [--network draw3]

It rewrites the weights in klondike/kernels/lookahead/, the same on any number of cores. Each
network but the first starts from another. docs/internals/lookahead.md has the method and the next
steps.
"""

import argparse
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from klondike.engine.deals import STOCK
from klondike.engine.moves import COLUMNS
from klondike.kernels.cards import Cards, Ints
from klondike.kernels.lanes import WIDTH, Floats, get, plus, put, spread, times, where_positive
from klondike.kernels.lookahead import network as net
from klondike.kernels.lookahead.evaluation import WIN, evaluate, log_odds_after
from klondike.kernels.lookahead.features import (
    EACH,
    EACH_LIMITED,
    FEATURES,
    SHAPE,
    Features,
    describe,
)
from klondike.kernels.lookahead.lines import Scope, Tree, end_of, explore, face_down, tree_for
from klondike.kernels.search.position import (
    END,
    SETUP,
    STOCK_SIZES,
    Position,
    Setup,
    Start,
    arrange,
    blank,
    undrawn,
    unlimited,
)

F = TypeVar("F", bound=Callable[..., Any])
FOLDER = Path(net.__file__).parent


class Stage(NamedTuple):
    rounds: int
    enough: int  # positions in a search. Narrow ones are quicker, and teach the basics as well
    rate: float  # of learning, which falls to nothing over the stage
    passes: tuple[int, ...] = ()  # the limits, which the games take in turn; or no limit


class Course(NamedTuple):
    draw: int
    start: str | None  # the network whose weights it starts from
    stages: list[Stage]


MOSTLY_3 = (2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 8)
MOSTLY_1 = (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5)
COURSES = {
    "draw3": Course(3, None, [Stage(700, 50, 3e-3), Stage(900, 120, 1.2e-3)]),
    "draw1": Course(1, "draw3", [Stage(600, 120, 2e-3)]),
    "draw3-limited": Course(3, "draw3", [Stage(90, 600, 2.5e-3, MOSTLY_3)]),
    "draw1-limited": Course(1, "draw1", [Stage(50, 60, 3e-3, MOSTLY_1)]),
}
PIECES, GAMES = 4, 250  # of a round, and of a piece
REPLAYS, KEPT = 3, 32  # under a limit, each piece is followed by this many of the latest ones
RIVALS = 4  # lines of a decision that are played out: the best two, and others at random
DECISIONS = 21 + 2 * STOCK  # in a game, at most
SETTLED = 0.015  # under a limit, a game this near to its result stops at the toss of a coin
FADE = 0.88  # TD(lambda): the share of a label that is left to the next decision's
LIMITED_FADE, HORIZON = 0.8, 8  # under a limit, a label looks only this many decisions ahead
CONTRAST = 15.0  # how much more an error counts between rival lines than in their mean
BATCH, DECAY = 512, 0.02
INHERITED_PACE = 0.15  # under a limit, the weights that it starts from change this much slower


class Examples(NamedTuple):
    """A row for each decision, and a column for each rival line."""

    features: Features
    rows: Ints  # of those features; 0 where there was no such line
    labels: NDArray[np.float64]


def compiled(function: F) -> F:
    return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


@compiled
def opening(setup: Setup, deck: Ints, draw: int, passes: int) -> Position:
    """With no limit, which is 0 passes, the stock has been looked through."""
    piles, face_up, dealt = np.full((COLUMNS + 1, STOCK_SIZES), END, np.int64), 0, 0
    for column in range(COLUMNS):
        piles[column, : column + 1] = deck[dealt : dealt + column + 1]
        face_up, dealt = face_up | 1 << deck[dealt + column], dealt + column + 1
    piles[COLUMNS, :STOCK] = deck[dealt:]
    waste, turns = (0, passes - 1) if passes else (STOCK, STOCK)
    return arrange(setup, Start(piles, face_up, 0, waste, turns, draw, True))


class Table(NamedTuple):
    """What a game is played with."""

    setup: Setup
    scope: Scope
    tree: Tree
    network: net.Network


@compiled
def choose(table: Table, position: Position, passes: int) -> tuple[int, int, Cards]:
    """How many lines there are, the best, and the cards of the stock that are still unseen."""
    setup, scope, tree, network = table
    first_pass = position.turns == passes - 1 and not unlimited(position)
    secret = undrawn(setup, position) if first_pass else 0
    _, found = explore(setup, position, secret, scope, tree)
    return found, evaluate(setup, secret, tree, found, network), secret


@compiled
def stops(chance: float, passes: int, rng: np.random.Generator) -> bool:
    return passes > 0 and min(chance, 1 - chance) < SETTLED and rng.random() < 0.5


@compiled
def label(
    table: Table,
    position: Position,
    passes: int,
    rng: np.random.Generator,
    known: dict[tuple[int, int, int], float],
) -> float:
    """How the game goes on from here. Rival lines often meet again, so results are ``known``."""
    setup, _, tree, network = table
    trail, key = [], (position.key, position.waste, position.turns if passes else 0)
    steps = 0
    while key not in known:
        found, best, secret = choose(table, position, passes)
        if not found or not face_down(position) | secret:
            known[key] = 1.0 if found else 0.0
            break
        end = end_of(setup, tree, best)
        guess = net.probability(log_odds_after(setup, position, end, secret, network))
        if stops(guess, passes, rng) or (passes and steps == HORIZON):
            known[key] = guess
            break
        trail.append((key, guess))
        steps += 1
        position, key = end, (end.key, end.waste, end.turns if passes else 0)
    result = known[key]
    fade = LIMITED_FADE if passes else FADE
    for earlier, guess in trail[::-1]:
        result = known[earlier] = fade * result + (1 - fade) * guess
    return result


@compiled
def play(
    table: Table, draw: int, limits: Ints, rng: np.random.Generator, examples: Examples
) -> float:
    """Fill in the examples of a piece's games, and return how many of those were won."""
    setup, _, tree, network = table
    decision, wins = 0, 0.0
    for game in range(GAMES):
        passes, known = limits[game % len(limits)], {(END, END, END): 0.0}
        position = opening(setup, np.argsort(rng.random(52)), draw, passes)
        while True:
            found, best, secret = choose(table, position, passes)
            unseen, chance = face_down(position) | secret, tree.values[best] / WIN
            if not found or not unseen:
                wins += found > 0
                break
            if (passes and unlimited(position)) or stops(chance, passes, rng):
                wins += chance
                break
            order = np.argsort(-tree.values[:found], kind="mergesort")
            order[2:] = order[2:][np.argsort(rng.random(len(order[2:])))]
            ends = [end_of(setup, tree, line) for line in order[:RIVALS]]
            for i, end in enumerate(ends):
                features = examples.features[decision, i]
                rows = describe(setup, end, unseen, passes > 0, network.states, features)
                examples.rows[decision, i] = rows
                examples.labels[decision, i] = label(table, end, passes, rng, known)
            position, decision = ends[0], decision + 1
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
        for i in range(EACH_LIMITED if len(weights) > net.ROWS else EACH):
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
    weights: Floats, draw: int, stage: Stage, rng: np.random.Generator
) -> tuple[float, Examples]:
    shape, scope = (
        (GAMES * DECISIONS, RIVALS),
        Scope(stage.enough, broad=max(300, 2 * stage.enough), most=1500),
    )
    space = Examples(np.empty(shape + SHAPE, np.uint16), np.zeros(shape, np.int64), np.zeros(shape))
    free = net.load_weights(f"draw{draw}") if stage.passes else weights
    table = Table(blank(SETUP), scope, tree_for(scope), net.network_of(free, weights))
    return play(table, draw, np.array(stage.passes or [0]), rng, space), space


def train(weights: Floats, name: str, stage: Stage, rng: np.random.Generator) -> None:
    """Play a round, learn from its decisions by AdamW, and so on."""
    mean, square, wins = np.zeros_like(weights), np.ones_like(weights), []
    pace, damping = np.ones_like(weights), 0.01
    if stage.passes:  # there are few games to learn from, so keep what is known, and doubt the rare
        pace[: net.ROWS], damping = INHERITED_PACE, 0.2
        square *= 0.1
    warm_up = 2 if stage.passes else 10  # rounds
    latest: deque[Examples] = deque(maxlen=KEPT)
    with ThreadPoolExecutor() as pool:
        for done in range(stage.rounds):
            rate = stage.rate * min(1, 1.5 * (1 - done / stage.rounds), (done + 1) / warm_up)
            lessons = []
            games = partial(piece, weights, COURSES[name].draw, stage)
            for won, examples in pool.map(games, rng.spawn(PIECES)):
                wins.append(won / GAMES)
                latest.append(examples)
                if stage.passes:
                    lessons += [latest[i] for i in rng.integers(len(latest), size=REPLAYS)]
                lessons.append(examples)
            for examples in lessons:
                decisions = rng.permutation(np.flatnonzero(examples.rows[:, 0]))
                for batch in np.array_split(decisions, max(1, len(decisions) // BATCH)):
                    slope = net.aligned(np.zeros_like(weights))
                    slope_of(weights, examples, batch, slope)
                    slope += 1e-12  # so that no average decays into the slow subnormal numbers
                    mean += 0.1 * (slope - mean)
                    square += 0.002 * (slope * slope - square)
                    step = mean / (np.sqrt(square) + damping) + DECAY * weights
                    weights -= rate * pace * step
            if (done + 1) % 10 == 0:
                recent, minutes = np.mean(wins[-10 * PIECES :]), time.process_time() / 60
                print(f"round {done + 1}: won {recent:.1%}, {minutes:.1f} CPU minutes", flush=True)
                save(weights, name)


def save(weights: Floats, name: str) -> None:
    scales = np.abs(weights).max(axis=1, keepdims=True) / 127
    rounded = np.round(weights / scales).astype(np.int8)
    np.savez_compressed(FOLDER / f"{name}.npz", bytes=rounded, scales=scales)


def main(name: str) -> None:
    draw, start, stages = COURSES[name]
    rng = np.random.default_rng(draw)  # it shuffles its own deals, and plays no numbered one
    if start is None:
        weights = rng.normal(0, 0.02, (net.ROWS, WIDTH)).astype(np.float32)
        weights[net.HIDDEN :] *= 5
    else:
        weights = net.load_weights(start)
    if stages[0].passes:  # at first, the features of a pass limit count for nothing
        weights = np.vstack([weights, np.zeros((FEATURES, WIDTH), np.float32)])
    weights = net.aligned(weights)
    for stage in stages:
        print(f"{name}: {stage}", flush=True)
        train(weights, name, stage, rng)
    save(weights, name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", nargs="+", choices=COURSES, default=list(COURSES))
    for chosen in parser.parse_args().network:
        main(chosen)
