"""A small neural network, from the features of a position to the chance of a win.

Each feature has a vector. The vectors of a row are added up and cut off at zero, and the rows'
results are pooled by adding. One hidden layer follows. tools/train_network.py learns the weights.
"""

import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from klondike.kernels.cards import Ints
from klondike.kernels.jit import helper
from klondike.kernels.lanes import (
    WIDTH,
    Floats,
    Lanes,
    get,
    plus,
    put,
    spread,
    times,
    where_positive,
)
from klondike.kernels.lookahead.features import (
    EACH,
    EACH_LIMITED,
    FEATURES,
    SHAPE,
    STATE_SLOTS,
    Features,
)

# The rows of the weights: the features' vectors, then these, then any vectors for a pass limit.
HIDDEN = FEATURES  # one for each pooled lane
BIAS, OUTPUT, ROWS = range(HIDDEN + WIDTH, HIDDEN + WIDTH + 3)
POOLED, UNITS, _LAYERS = range(3)


class Network(NamedTuple):
    """The weights, and space to work in for one thread."""

    free_weights: Floats
    limited_weights: Floats  # for a pass limit
    states: Ints
    features: Features
    layers: Floats


def network_of(free: Floats, limited: Floats) -> Network:
    states, features = np.zeros(STATE_SLOTS, np.int64), np.zeros(SHAPE, np.uint16)
    return Network(free, limited, states, features, np.zeros((_LAYERS, WIDTH), np.float32))


def aligned(weights: Floats) -> Floats:
    """A copy that starts on a cache line, as rows that straddle them take far longer to add."""
    space = np.empty(weights.size + WIDTH, np.float32)
    first = -space.ctypes.data // space.itemsize % WIDTH
    space[first : first + weights.size] = weights.ravel()
    return space[first : first + weights.size].reshape(weights.shape)


@cache
def load_weights(name: str) -> Floats:
    """The file has a byte for each weight, and a scale for each row."""
    with (files(__package__) / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        return aligned(stored["bytes"] * stored["scales"])


@helper
def summed(weights: Floats, features: Features, row: int) -> Lanes:
    total = get(weights, features[row, 0])
    for i in range(1, EACH):
        total = plus(total, get(weights, features[row, i]))
    if len(weights) > ROWS:
        for i in range(EACH, EACH_LIMITED):
            total = plus(total, get(weights, features[row, i]))
    return total


@helper
def log_odds(weights: Floats, features: Features, rows: int, layers: Floats) -> float:
    """It leaves the pooled lanes and the hidden units in ``layers``."""
    pooled = spread(0)
    for row in range(rows):
        total = summed(weights, features, row)
        pooled = plus(pooled, where_positive(total, total))
    put(layers, POOLED, pooled)
    units = get(weights, BIAS)
    for lane in range(WIDTH):
        units = plus(units, times(spread(layers[POOLED, lane]), get(weights, HIDDEN + lane)))
    put(layers, UNITS, where_positive(units, units))
    odds = 0.0
    for lane in range(WIDTH):
        odds += layers[UNITS, lane] * weights[OUTPUT, lane]
    return odds


@helper
def probability(odds: float) -> float:
    """From log odds."""
    return 1 / (1 + math.exp(-odds))
