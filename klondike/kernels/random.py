"""The engine's generator and shuffle, compiled."""

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.jit import helper, kernel

GAMMA = np.uint64(0x9E3779B97F4A7C15)
MIX_1, MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@helper
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """SplitMix64: the next state, and 64 random bits."""
    state = z = state + GAMMA
    z = (z ^ z >> np.uint64(30)) * MIX_1
    z = (z ^ z >> np.uint64(27)) * MIX_2
    return state, z ^ z >> np.uint64(31)


@helper
def below(state: np.uint64, n: int) -> tuple[np.uint64, int]:
    """The next state, and one of 0 to n - 1, all exactly as likely."""
    while True:
        state, bits = advance(state)
        product = int(np.int64(bits >> np.uint64(32))) * n
        low = product & 0xFFFFFFFF
        if low >= n or low >= (1 << 32) % n:
            return state, product >> 32


@helper
def shuffle(cards: NDArray[np.int8], state: np.uint64) -> None:
    for i in range(len(cards) - 1, 0, -1):
        state, j = below(state, i + 1)
        cards[i], cards[j] = cards[j], cards[i]


@kernel
def shuffled_decks(seeds: NDArray[np.int64]) -> NDArray[np.int8]:
    """A row for each seed: its deal's DeckCards column by column, then the stock."""
    decks = np.empty((len(seeds), 52), np.int8)
    for row in range(len(seeds)):
        for i in range(52):
            decks[row, i] = i
        shuffle(decks[row], np.uint64(seeds[row]))
    return decks
