"""From the search's path to a tidy list of legal moves."""

from collections.abc import Iterator

import numpy as np

from klondike.engine.cards import KING, PARENTS, Card
from klondike.engine.game import Game
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.view import View
from klondike.kernels.search import position
from klondike.kernels.search.position import Ints
from klondike.kernels.search.rehearse import rehearse
from klondike.solver.searching import Limits, Search


def solution(game: Game, won: Search, limits: Limits) -> list[Move]:
    """The moves that win ``game``, with the draws and split runs that the search leaves out."""
    game, start = game.copy(), len(game.moves)
    path, draws = _tidied(won, limits).tolist()
    cards = [position.CARDS[step % position.TO_COLUMN] for step in path]
    last_moved = {card: i for i, card in enumerate(cards)}

    for step, card, count in zip(path, cards, draws, strict=True):
        for _ in range(count):
            game.play(DRAW)
        if step >= position.TO_COLUMN:
            game.play(_to_column(game.view, card, last_moved))
            continue
        for column in game.view.columns:
            if card in column[:-1]:  # what lies on it hops to its twin
                game.play(_to_column(game.view, column[column.index(card) + 1], last_moved))
        game.play(TO_FOUNDATION[card])
    return game.moves[start:]


def _to_column(view: View, card: Card, last_moved: dict[Card, int]) -> Move:
    """Given a choice of twins, cover the one that stays longer."""
    tops = [column[-1] if column else None for column in view.columns]
    if card.rank == KING:
        return TO_COLUMN[card][tops.index(None)]
    parent = max((parent for parent in PARENTS[card] if parent in tops), key=last_moved.__getitem__)
    return TO_COLUMN[card][tops.index(parent)]


def _tidied(won: Search, limits: Limits) -> Ints:
    """The path and its draws, after every small change that leaves a shorter win."""
    path = won.path
    trial = np.empty((2, len(path)), np.int64)
    length, draws = rehearse(won.layout, won.stack, path, trial)
    best, cost = trial[:, :length].copy(), length + draws
    settled = False
    while not settled:
        settled, i = True, 0
        while i < best.shape[1] and not limits.expired:
            for changed in _changes(best, i):
                length, draws = rehearse(won.layout, won.stack, changed, trial)
                if length >= 0 and length + draws < cost:
                    best, cost, settled = trial[:, :length].copy(), length + draws, False
                    break
            else:
                i += 1
    return best


def _changes(steps: Ints, i: int) -> Iterator[Ints]:
    """Paths without move i, with its card sent the other way, or with a later draw before it."""
    path, draws = steps
    before, step, rest = path[:i], path[i : i + 1], path[i + 1 :]
    yield np.concatenate((before, rest))
    yield np.concatenate((before, step ^ position.TO_COLUMN, rest))
    if draws[i]:
        for j in np.flatnonzero(draws[i + 1 :]):
            yield np.concatenate((before, rest[j : j + 1], step, rest[:j], rest[j + 1 :]))
