"""From the search's path to a short list of legal moves."""

import math
import time
from collections.abc import Iterator

import numpy as np

from klondike.engine.deals import Deal
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.kernels.cards import Ints
from klondike.kernels.search.paths import play_path
from klondike.kernels.search.position import ONTO_COLUMN, Start, Step, encode
from klondike.solver.path_moves import winning_moves
from klondike.solver.searching import Search


def solution(view: View, deal: Deal, path: list[Step], seconds: float) -> list[Move]:
    """A winning path, shortened, as moves."""
    return winning_moves(view, deal, shortened(encode(view, deal), path, seconds))


def shortened(start: Start, path: list[Step], seconds: float = math.inf) -> list[Step]:
    """A winning path after every small change that shortens it, as far as time allows."""
    deadline, root = time.perf_counter() + seconds, Search(start)
    trial = np.empty((2, len(path)), np.int64)
    length, draws = play_path(root.setup, root.stack, np.array(path, np.int64), trial)
    best, cost = trial[:, :length].copy(), length + draws
    settled = False
    while not settled:
        settled, i = True, 0
        while i < best.shape[1] and time.perf_counter() < deadline:
            for changed in _changes(best, i):
                length, draws = play_path(root.setup, root.stack, changed, trial)
                if length >= 0 and length + draws < cost:
                    best, cost, settled = trial[:, :length].copy(), length + draws, False
                    break
            else:
                i += 1
    return [int(step) for step in best[0]]


def _changes(steps: Ints, i: int) -> Iterator[Ints]:
    """Paths without step i, with its card sent the other way, or with a later draw before it."""
    path, draws = steps
    before, step, rest = path[:i], path[i : i + 1], path[i + 1 :]
    yield np.concatenate((before, rest))
    yield np.concatenate((before, step ^ ONTO_COLUMN, rest))
    if draws[i]:
        for j in np.flatnonzero(draws[i + 1 :]):
            yield np.concatenate((before, rest[j : j + 1], step, rest[:j], rest[j + 1 :]))
