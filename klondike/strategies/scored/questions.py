"""Turning a question from the kernel into facts for a strategy, and noting which it reads."""

from collections.abc import Iterator
from itertools import compress, product
from typing import Any

import numpy as np

from klondike.engine.cards import KING, KINGS, Card, suit_index
from klondike.engine.moves import COLUMNS
from klondike.kernels.scored.open_facts import DIGIT_BITS, FACTS, Fact
from klondike.kernels.scored.position import STOCK
from klondike.strategies.scored.facts import (
    CARDS,
    MOST_PLAYABLE,
    RANKS,
    SOURCES,
    TARGETS,
    Covering,
    Heights,
)
from klondike.strategies.scored.useful import ORDER, QUEENS


def _subsets(cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """By number, with a bit for each card."""
    spelt = [CARDS[card] for card in cards]
    return [tuple(compress(spelt, bits[::-1])) for bits in product((0, 1), repeat=len(cards))]


_EITHER, _CARD_OR_NONE = (False, True), (*CARDS.values(), None)
_VALUES: dict[int, Any] = {  # by fact: what each of the kernel's numbers stands for
    Fact.SOURCE: SOURCES,
    Fact.TARGET: TARGETS,
    Fact.RANK: RANKS,
    Fact.NEEDED: _EITHER,
    Fact.HIDDEN: range(COLUMNS),
    Fact.REVEALS: _EITHER,
    Fact.EMPTIES: _EITHER,
    Fact.SPLITS: _EITHER,
    Fact.LAST_PASS: _EITHER,
    Fact.KING_WAITING: _EITHER,
    Fact.OPENS_REVEAL: _EITHER,
    Fact.LEADS_TO_REVEAL: _EITHER,
    Fact.PLAYABLE_LATER: _EITHER,
    Fact.PLAYABLE_AFTER: range(MOST_PLAYABLE + 1),
    Fact.ONTO: _CARD_OR_NONE,
    Fact.BENEATH_ONTO: _CARD_OR_NONE,
    Fact.ONTO_HIDDEN: range(COLUMNS),
    Fact.ONTO_LENGTH: range(KING + 1),
    Fact.CARD: _CARD_OR_NONE,
    Fact.UNCOVERS: _CARD_OR_NONE,
    Fact.KINGS: _subsets(KINGS),
    Fact.QUEENS: _subsets(QUEENS),
    Fact.EMPTY_COLUMNS: range(COLUMNS + 1),
    Fact.FACE_DOWN: range(sum(range(COLUMNS)) + 1),
    Fact.UNSEEN: range(STOCK + 1),
}
_BY_NAME = {Fact(fact).name.lower(): (int(fact), values) for fact, values in _VALUES.items()}
_DIGITS = range(Fact.PASSES_LEFT, Fact.HEIGHT)
_HEIGHTS = range(Fact.HEIGHT, Fact.HEIGHT + 4)
_COVERING_CARDS = range(Fact.COVERING_CARD, Fact.COVERING_CARD + COLUMNS)
_IS_COVERING = range(Fact.IS_COVERING, Fact.IS_COVERING + len(CARDS))
_VALUES |= dict.fromkeys(_DIGITS, range(1 << DIGIT_BITS))
_VALUES |= dict.fromkeys(_HEIGHTS, range(KING + 1))
_VALUES |= dict.fromkeys(_COVERING_CARDS, _CARD_OR_NONE)
_VALUES |= dict.fromkeys(_IS_COVERING, _EITHER)
WIDTHS = np.array([len(_VALUES[fact]) for fact in range(FACTS)], np.int64)


class Question:
    """The facts about a move, as the kernel left them. It notes which of them are read."""

    __slots__ = ("numbers", "passes", "reads", "view_read")

    def __init__(self, numbers: bytes, passes: int) -> None:
        self.numbers = numbers  # by fact
        self.passes = passes  # the limit
        self.reads = bytearray()
        self.view_read = False

    def lookup(self, name: str) -> Any:
        if name in _BY_NAME:
            fact, values = _BY_NAME[name]
            self.reads.append(fact)
            return values[self.numbers[fact]]
        if name == "foundations":
            self.reads.extend(_HEIGHTS)
            return Heights(self.numbers[_HEIGHTS.start : _HEIGHTS.stop])
        if name == "passes_left":  # only as many digits as the limit has
            shifts = range(0, self.passes.bit_length(), DIGIT_BITS)
            return sum(self._read(_DIGITS[i]) << shift for i, shift in enumerate(shifts))
        if name == "height":
            return lambda suit: self._read(_HEIGHTS[suit_index(suit)])
        if name == "covering":
            return Covering(lambda card: self._read(_IS_COVERING[ORDER[card]]), self._covering)
        self.view_read = True
        raise LookupError("a question holds no view")

    def _read(self, fact: int) -> Any:
        self.reads.append(fact)
        return _VALUES[fact][self.numbers[fact]]

    def _covering(self) -> Iterator[Card]:
        return filter(None, map(self._read, _COVERING_CARDS))
