"""One decision of the lookahead strategy: list the ways ahead, try them out, spell out the best."""

import math
from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np

from klondike.engine.cards import BY_SUIT, DECK, Card
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.view import View
from klondike.kernels import jit, position, rollouts, ways
from klondike.kernels.marks import WEIGHTS
from klondike.kernels.position import Ints

THOROUGH = ways.Limits(enough=2000, broad=20_000, most=40_000)
HASTY = ways.Limits(enough=40, broad=300, most=1500)
MOST_WAYS = 32  # that are tried out
TRUST = 40  # a way's worth counts for as much as this many samples
_SLICE = 16  # samples in one call of the kernel, which cannot be interrupted


def plan(view: View, effort: int, rng: Random, wary: bool) -> dict[View, Move]:
    """The move to make in each view, from this one to the next piece of news.

    A caller that may not see the plan through must be ``wary``: taking a card back, only to
    send it up again under another plan, could go on for ever.
    """
    if None in view.stock and not _hurried(view):
        return {view: DRAW}  # looking through the stock costs next to nothing
    with jit.announced():
        choice = Choice(view, WEIGHTS[view.rules.draw])
        paths = choice.ranked()
        if not len(choice.ends):
            return dict(_spelt_out(choice.game, choice.salvage()))
        shortlist = []
        for end in paths:
            if not (wary and choice.takes_back(end)):
                shortlist.append(end)
                if len(shortlist) == min(MOST_WAYS, math.isqrt(effort)):
                    break
        return dict(_spelt_out(choice.game, choice.best(shortlist or [0], effort, rng)))


def _hurried(view: View) -> bool:
    turns = math.inf if view.rules.passes is None else view.rules.passes - view.pass_number
    return turns < min(ways.FEW_TURNS, len(view.stock + view.waste))


class Choice:
    """The ways ahead from a view."""

    def __init__(self, view: View, weights: Ints) -> None:
        seen = {*chain(*view.columns), *view.waste, *view.stock}
        seen.update(*(suit[:n] for suit, n in zip(BY_SUIT, view.foundations, strict=True)))
        unseen = [card for card in DECK if card not in seen]
        numbers = [position.NUMBER[card] for card in unseen]
        self.game = _imagined(view, unseen)
        start = position.encode(self.game)
        layout = np.zeros(position.LAYOUT_SHAPE, np.int64)
        self._setting = layout, start, sum(1 << number for number in numbers), weights
        self._places = np.argwhere(np.isin(start[0], numbers)).copy()
        room = ways.room(THOROUGH)
        size, found = rollouts.survey(*self._setting, THOROUGH, room)
        self.tree, self.ends = room.tree[:size], room.ends[:found]

    def ranked(self) -> list[int]:
        return np.argsort(-self.ends[:, ways.WORTH], kind="stable").tolist()

    def _path_to(self, node: int) -> list[int]:
        path = []
        while node:
            path.append(int(self.tree[node, ways.MOVE]))
            node = self.tree[node, ways.PARENT]
        return path[::-1]

    def path(self, end: int) -> list[int]:
        return [*self._path_to(self.ends[end, ways.NODE]), int(self.ends[end, ways.LAST_MOVE])]

    def takes_back(self, end: int) -> bool:
        home = int(self.tree[0, ways.HOME])
        return any(m != ways.DRAWING and home >> m % position.TO_COLUMN & 1 for m in self.path(end))

    def salvage(self) -> list[int]:
        """With no way ahead: the path to the fullest foundations, and then the smallest stock."""
        home, stock = np.bitwise_count(self.tree[:, [ways.HOME, ways.STOCK]]).astype(int).T
        return self._path_to(int(np.argmax(25 * home - stock)))

    def rewards(self, ends: list[int], samples: int, rng: Random) -> Ints:
        """Each way's total reward, over the same imagined deals."""
        paths = [self.path(end) for end in ends]
        table = np.full((len(paths), max(map(len, paths))), position.END, np.int64)
        for row, path in zip(table, paths, strict=True):
            row[: len(path)] = path
        total, room = np.zeros(len(paths), np.int64), ways.room(HASTY)
        for done in range(0, samples, _SLICE):
            batch = self._places, table, rng.getrandbits(63), min(_SLICE, samples - done)
            rollouts.try_out(*self._setting, HASTY, room, *batch, total)
        return total

    def best(self, ends: list[int], effort: int, rng: Random) -> list[int]:
        """Sequential halving: share the effort among rounds, and drop the worse half in each."""
        scores = {end: TRUST * int(self.ends[end, ways.WORTH]) for end in ends}
        rounds = (len(ends) - 1).bit_length()
        while len(ends) > 1:
            samples = max(1, effort // rounds // len(ends))
            for end, reward in zip(ends, self.rewards(ends, samples, rng).tolist(), strict=True):
                scores[end] += reward
            ends = sorted(ends, key=scores.__getitem__, reverse=True)[: (len(ends) + 1) // 2]
        return self.path(ends[0])


def _imagined(view: View, unseen: list[Card]) -> Game:
    """A game that has reached this view, with the unseen cards in some order."""
    secret, known = iter(unseen), (card for card in DECK if card not in unseen)
    columns = [
        [next(secret if row < hidden else known) for row in range(i + 1)]
        for i, hidden in enumerate(view.hidden)
    ]
    drawn = len(DECK) - sum(map(len, columns)) - view.stock.count(None)
    game = Game(Deal(columns, [*(next(known) for _ in range(drawn)), *secret]), view.rules)
    game._views = [view]
    return game


def _spelt_out(game: Game, path: list[int]) -> Iterator[tuple[View, Move]]:
    """The engine's moves for a path, with the draws and split runs that the search leaves out."""
    for step in path:
        move = None
        card = None if step == ways.DRAWING else position.CARDS[step % position.TO_COLUMN]
        while move is None or move.card != card:
            move = DRAW if card is None else _towards(game.view, card, step < position.TO_COLUMN)
            yield game.view, move
            game.play(move)


def _towards(view: View, card: Card, up: bool) -> Move:
    if card in view.stock or card in view.waste[:-1]:
        return DRAW
    if up:
        column = next((column for column in view.columns if card in column[:-1]), None)
        if column is None:
            return TO_FOUNDATION[card]
        card = column[column.index(card) + 1]  # what lies on it hops to its twin
    return next(move for move in view.legal_moves() if move in TO_COLUMN[card])
