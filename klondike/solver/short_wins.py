"""A beam search for a win with few moves. docs/internals/solver.md describes it."""

from functools import cache

import numpy as np

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.kernels import jit
from klondike.kernels.cards import ALL, Ints
from klondike.kernels.search import beam
from klondike.kernels.search.position import END, HOME, PARENT, ROW, STEP, Step, encode
from klondike.solver.path_moves import winning_moves
from klondike.solver.searching import Limits, Search

WIDTHS = 300, 8_000  # the narrow beam is quick, and gives the wide one a win to beat


def short_win(game: Game, path: list[Step], limits: Limits) -> list[Move]:
    """The moves of the shortest win found in the time left. At worst they are those of ``path``."""
    moves = winning_moves(game.view, game.deal, path)
    for width in WIDTHS:
        path = _search(game, path, len(moves), width, limits)
        moves = min(moves, winning_moves(game.view, game.deal, path), key=len)
    return moves


def _search(game: Game, guide: list[Step], to_beat: int, width: int, limits: Limits) -> list[Step]:
    """Keep the ``width`` best positions after each step. One of them always follows ``guide``."""
    root, levels, best = Search(encode(game.view, game.deal)), [], guide
    rows = np.pad(root.stack[:1, :ROW], ((0, 0), (0, beam.BEAM_ROW - ROW)))
    children = np.empty((1 + width * beam.MOST_STEPS, beam.BEAM_ROW), np.int64)
    steps = iter(guide)
    while len(rows) and not limits.expired:
        size = beam.expand(root.setup, rows, next(steps, END), to_beat, children)
        ranked = np.argsort(children[:size, beam.ESTIMATE], kind="stable")[: 4 * width]
        _, distinct = np.unique(children[ranked, beam.IDENTITY], return_index=True)
        rows = children[ranked[np.sort(distinct)[:width]]]
        levels.append(rows[:, [PARENT, STEP]])
        for row in np.flatnonzero(rows[:, HOME] == ALL).tolist():
            if rows[row, beam.MOVES] < to_beat:
                best, to_beat = _path_to(levels, row), int(rows[row, beam.MOVES])
    return best


def _path_to(levels: list[Ints], row: int) -> list[Step]:
    path = []
    for level in reversed(levels):
        row, step = level[row]
        path.append(int(step))
    return path[::-1]


@cache
def compile_beam() -> None:
    """Load or compile its kernel, which the plain search does not wait for."""
    limits = Limits(None, None)
    with jit.announced():
        _search(Game(0), [], 0, 1, limits)
