"""Running the compiled search in short slices, within limits on time, states and memory."""

import math
import numbers
import reprlib
import threading
import time
from functools import cache

import numpy as np

from klondike.engine.checks import whole_number
from klondike.engine.game import Game
from klondike.kernels import jit
from klondike.kernels.search import search, table
from klondike.kernels.search.position import LAYOUT_SHAPE, Ints, encode
from klondike.kernels.search.rehearse import rehearse

SECONDS, MEMORY = 10, 10**9  # the default limits
_LEAST_MEMORY = 10**7
_FIRST_SLICE, _LONGEST_SLICE = 1 << 10, 1 << 13  # states; the longest takes a few milliseconds
_FULLEST = 0.7  # share of the table in use
_REHASH_SLICE = 1 << 16


class Limits:
    """What one call may still spend. The clock starts once the code is compiled."""

    def __init__(
        self,
        seconds: float | None,
        states: int | None,
        memory: int = MEMORY,
        stop: threading.Event | None = None,
    ) -> None:
        if seconds is not None:
            complaint = "seconds must be a number above 0, or None for no limit, not "
            if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real):
                raise TypeError(complaint + reprlib.repr(seconds))
            if not seconds > 0:
                raise ValueError(complaint + reprlib.repr(seconds))
        most = 2**63 - 1
        accepted = "a whole number above 0, or None for no limit"
        self.states = most if states is None else whole_number(states, "states", 1, most, accepted)
        accepted = f"a whole number of bytes, at least {_LEAST_MEMORY:,}"
        self.memory = whole_number(memory, "memory", _LEAST_MEMORY, most, accepted)
        self._stop = stop
        _compile()
        self._deadline = time.perf_counter() + (math.inf if seconds is None else min(seconds, most))

    @property
    def expired(self) -> bool:
        return time.perf_counter() >= self._deadline or bool(self._stop and self._stop.is_set())


class Search:
    """The search from one position."""

    def __init__(self, game: Game) -> None:
        self.layout = np.zeros(LAYOUT_SHAPE, np.int64)
        self.stack = np.empty((1 + _rows_for(_FIRST_SLICE), table.ROW), np.int64)
        self._table = np.zeros(2 * _FIRST_SLICE, np.int64)
        self._counters = np.zeros(table.COUNTERS, np.int64)
        search.begin(self.layout, encode(game), self._room)

    @property
    def _room(self) -> table.Room:
        return self.stack, self._table, self._counters

    @property
    def states(self) -> int:
        return int(self._counters[table.STATES])

    @property
    def path(self) -> Ints:
        """The search's moves, after a win."""
        row, moves = self._counters[table.DEPTH], []
        while (row := self.stack[row, table.PARENT]) >= 0:
            moves.append(self.stack[row, table.MOVE])
        return np.array(moves[::-1], np.int64)

    def run(self, limits: Limits) -> bool | None:
        """Whether the position can be won; None if a limit runs out. Call it once."""
        verdict, step = table.OPEN, _FIRST_SLICE
        while verdict == table.OPEN and self._make_room(step, limits):
            until = min(self.states + step, limits.states)
            verdict = search.advance(self.layout, self._room, until)
            if self.states >= limits.states or limits.expired:
                break
            step = min(self.states, _LONGEST_SLICE)
        limits.states -= self.states
        del self._table  # a search may be kept for its path
        return None if verdict == table.OPEN else verdict == table.WON

    def _make_room(self, step: int, limits: Limits) -> bool:
        """Grow the stack and the table to hold ``step`` more states, if the limits allow it."""
        used = max(self._counters[table.DEPTH], self._counters[table.TOP]) + 1
        rows = used + _rows_for(step)
        if rows > len(self.stack):
            if not self._fits(2 * rows * table.ROW, limits):
                return False
            old, self.stack = self.stack, np.empty((2 * rows, table.ROW), np.int64)
            self.stack[:used] = old[:used]
        while self._counters[table.ENTRIES] + step > _FULLEST * len(self._table):
            if not self._fits(2 * len(self._table), limits):
                return False
            larger = np.zeros(2 * len(self._table), np.int64)
            for i in range(0, len(self._table), _REHASH_SLICE):
                table.rehash(self._table[i : i + _REHASH_SLICE], larger)
                if limits.expired:
                    return False
            self._table = larger
        return True

    def _fits(self, words: int, limits: Limits) -> bool:
        return self.stack.nbytes + self._table.nbytes + 8 * words <= limits.memory


def _rows_for(states: int) -> int:
    return states + states // search.DIVE + 4  # a row for each, and one for each jump


@cache
def _compile() -> None:
    """Load or compile every kernel that the solver calls."""
    with jit.announced():
        first = Search(Game(0))
        search.advance(first.layout, first._room, 1)
        table.rehash(first._table[:0], first._table)
        rehearse(first.layout, first.stack, first.path, first.stack)
