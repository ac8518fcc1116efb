"""Cards as numbers. A set of cards is an int64 with a bit for each, four bits to a rank.

So ``cards << 4`` is one rank higher in both of the numberings::

    bit          ...  11 10  9  8    7  6  5  4    3  2  1  0
    DeckCard     ...  3S 3H 3D 3C   2S 2H 2D 2C   AS AH AD AC
    TwinCard     ...  3S 3C 3H 3D   2H 2D 2S 2C   AS AC AH AD

A DeckCard is an index into the engine's DECK: shuffles and scored play must keep its order. The
searches use TwinCards. There twins are neighbours and the colours change places from rank to rank,
so a card's parents are the pair four bits above it.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK

DeckCard: TypeAlias = int
TwinCard: TypeAlias = int
Cards: TypeAlias = int  # a set
Ints = NDArray[np.int64]

ALL, ACES, KINGS = (1 << len(DECK)) - 1, 0xF, 0xF << 48  # in either numbering

# The one conversion, and its inverse. DECK[number] is the Card of a DeckCard.
TWIN_NUMBER = {c: 4 * (c.rank - 1) + ("CSDH".index(c.suit) ^ (c.rank % 2 * 2)) for c in DECK}
TWIN_DECK = tuple(sorted(DECK, key=TWIN_NUMBER.__getitem__))
