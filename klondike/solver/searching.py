"""Running the compiled search in short slices, within limits on time, states and memory."""

import threading
import time
from contextlib import suppress
from functools import cache

import numpy as np

from klondike.engine.game import Game
from klondike.kernels import jit
from klondike.kernels.search import search
from klondike.kernels.search.paths import play_path
from klondike.kernels.search.position import SETUP, Start, Step, blank, encode, path_to
from klondike.kernels.search.transpositions import COUNTERS, STACK_ROW, Outcome, Workspace, rehash
from klondike.support.validation import as_seconds, whole_number

SECONDS, MEMORY = 10, 10**9  # the default limits
_LEAST_MEMORY = 10**7
_MOST = 2**63 - 1  # of states or bytes
_FIRST_SLICE, _LONGEST_SLICE = 1 << 10, 1 << 13  # states; the longest takes a few milliseconds
_MAX_LOAD = 0.7  # share of the hash table in use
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
        seconds = as_seconds(seconds, optional=True)
        accepted = "a whole number above 0, or None for no limit"
        self.states = (
            _MOST if states is None else whole_number(states, "states", 1, _MOST, accepted)
        )
        accepted = f"a whole number of bytes, at least {_LEAST_MEMORY:,}"
        self.memory = whole_number(memory, "memory", _LEAST_MEMORY, _MOST, accepted)
        self._stop = stop
        _compile()
        self._deadline = time.perf_counter() + seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.perf_counter()

    @property
    def expired(self) -> bool:
        return self.seconds_left <= 0 or bool(self._stop and self._stop.is_set())


class Search:
    """The search from one position."""

    def __init__(self, start: Start) -> None:
        self.setup, self._counters = blank(SETUP), blank(COUNTERS)
        self.stack = np.empty((1 + _rows_for(_FIRST_SLICE), STACK_ROW), np.int64)
        self._slots = np.zeros(2 * _FIRST_SLICE, np.int64)
        search.begin(self.setup, start, self.workspace)

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.stack, self._slots, self._counters)

    @property
    def states(self) -> int:
        return int(self._counters["states"])

    @property
    def path(self) -> list[Step]:
        """The search's steps, after a win."""
        return path_to(self.stack, self._counters["depth"])

    def run(self, limits: Limits, states: int = _MOST) -> bool | None:
        """Whether the position can be won; None if ``states`` or a limit runs out. Call it once."""
        outcome, more, states = Outcome.OPEN, _FIRST_SLICE, min(states, limits.states)
        with suppress(MemoryError):  # the system's limit may be lower than ours
            while outcome == Outcome.OPEN and self._make_room(more, limits):
                until = min(self.states + more, states)
                outcome = search.advance(self.setup, self.workspace, until)
                if self.states >= states or limits.expired:
                    break
                more = min(self.states, _LONGEST_SLICE)
        limits.states -= self.states
        return None if outcome == Outcome.OPEN else outcome == Outcome.WON

    def _make_room(self, more: int, limits: Limits) -> bool:
        """Grow the stack and the hash table to hold ``more`` states, if the limits allow it."""
        used = max(self._counters["depth"], self._counters["relaxed_top"]) + 1
        rows = used + _rows_for(more)
        if rows > len(self.stack):
            if not self._fits(2 * rows * STACK_ROW, limits):
                return False
            old, self.stack = self.stack, np.empty((2 * rows, STACK_ROW), np.int64)
            self.stack[:used] = old[:used]
        while self._counters["slots_used"] + more > _MAX_LOAD * len(self._slots):
            if not self._fits(2 * len(self._slots), limits):
                return False
            larger = np.zeros(2 * len(self._slots), np.int64)
            for i in range(0, len(self._slots), _REHASH_SLICE):
                rehash(self._slots[i : i + _REHASH_SLICE], larger)
                if limits.expired:
                    return False
            self._slots = larger
        return True

    def _fits(self, words: int, limits: Limits) -> bool:
        return self.stack.nbytes + self._slots.nbytes + 8 * words <= limits.memory


def _rows_for(states: int) -> int:
    return states + states // search.JUMP_INTERVAL + 4  # a row for each, and one for each jump


@cache
def _compile() -> None:
    """Load or compile every kernel that the solver calls."""
    with jit.announced():
        game, nothing = Game(0), np.zeros(0, np.int64)
        first = Search(encode(game.view, game.deal))
        search.advance(first.setup, first.workspace, 1)
        rehash(nothing, nothing)
        play_path(first.setup, first.stack, nothing, first.stack)
