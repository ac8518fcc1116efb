"""Random numbers that never change: SplitMix64 (Steele, Lea and Flood) and a shuffle.

Python and NumPy promise no stable stream, and a seed must keep its deal for good.
"""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

GAMMA, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
LOW_32, LOW_64 = 2**32 - 1, 2**64 - 1  # masks, which are quicker than remainders


class SplitMix64:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def next(self) -> int:
        """64 random bits."""
        self.state = z = (self.state + GAMMA) & LOW_64
        z = (z ^ z >> 30) * MIX_1 & LOW_64
        z = (z ^ z >> 27) * MIX_2 & LOW_64
        return z ^ z >> 31

    def below(self, n: int) -> int:
        """One of 0 to n - 1, all exactly as likely (Lemire's multiply and reject)."""
        while True:
            product = (self.next() >> 32) * n
            if product & LOW_32 >= 2**32 % n:
                return product >> 32


def shuffled(items: Sequence[T], seed: int) -> list[T]:
    """A Fisher-Yates shuffle: each place in turn, from the last, picks from what is left."""
    generator = SplitMix64(seed)
    deck = list(items)
    for i in range(len(deck) - 1, 0, -1):
        j = generator.below(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    return deck
