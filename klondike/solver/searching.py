"""Running the compiled search in short slices, within limits on time, states and memory."""

import math
import numbers
import reprlib
import threading
import time

import numpy as np

from klondike.engine.checks import whole_number
from klondike.engine.game import Game
from klondike.kernels import jit, search, table
from klondike.kernels.position import LAYOUT_SHAPE, Ints, encode

MEMORY = 10**9
_LEAST_MEMORY = 10**6
_FIRST_SLICE, _LONGEST_SLICE = 1_000, 20_000  # states; the longest takes a few milliseconds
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
        self._deadline = time.perf_counter() + (math.inf if seconds is None else seconds)

    @property
    def expired(self) -> bool:
        return time.perf_counter() >= self._deadline or bool(self._stop and self._stop.is_set())


class Search:
    """The search from one position. ``winnable`` is None until it is decided."""

    def __init__(self, game: Game) -> None:
        self.winnable: bool | None = None
        self.layout = np.zeros(LAYOUT_SHAPE, np.int64)
        self.stack, self._table, self._counters = search.scratch(_FIRST_SLICE)
        with jit.announced():
            search.begin(self.layout, encode(game), self._room)

    @property
    def _room(self) -> table.Scratch:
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
        while True:
            before = self.states
            step = min(max(before, _FIRST_SLICE), _LONGEST_SLICE, limits.states)
            if not self._make_room(step, limits):
                return None
            verdict = search.advance(self.layout, self._room, before + step)
            limits.states -= self.states - before
            if verdict != search.OPEN:
                self.winnable = verdict == search.WON
                return self.winnable
            if not limits.states or limits.expired:
                return None

    def _make_room(self, step: int, limits: Limits) -> bool:
        rows = self._counters[[table.DEPTH, table.TOP]].max() + 2 * step
        if rows > len(self.stack):
            self.stack = np.resize(self.stack, (2 * rows, table.ROW))
        while self._counters[table.ENTRIES] + step > 0.7 * len(self._table):
            if 3 * self._table.nbytes + self.stack.nbytes > limits.memory:
                return False
            larger = np.zeros(2 * len(self._table), np.int64)
            for i in range(0, len(self._table), _REHASH_SLICE):
                table.rehash(self._table[i : i + _REHASH_SLICE], larger)
                if limits.expired:
                    return False
            self._table = larger
        return True
