"""One decision of the lookahead strategy: list the ways ahead, try them out, spell out the best."""

import math
from itertools import chain
from random import Random

import numpy as np

from klondike.engine.cards import DECK, Card
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.lookahead import rollouts, ways
from klondike.kernels.search import position
from klondike.kernels.search.position import Ints

_THOROUGH = ways.Limits(enough=2000, broad=20_000, most=40_000)  # for the real game
_HASTY = ways.Limits(enough=40, broad=300, most=1500)  # for imagined ones
_MOST_WAYS = 32  # that are tried out
_TRUST = 40  # the guess at a way's worth counts for as much as this many samples
_SLICE = 16  # samples in one call of the kernel, which cannot be interrupted


def plan(view: View, effort: int, rng: Random, wary: bool) -> dict[View, Move]:
    """The move to make in each view, from this one to the next piece of news.

    Be ``wary`` if the plan may be dropped halfway: taking a card back, only for another plan to
    send it up again, could go on for ever.
    """
    passes_left = (view.rules.passes or math.inf) - view.pass_number
    if None in view.stock and passes_left >= min(ways.FEW_TURNS, len(view.waste + view.stock)):
        return {view: DRAW}  # there is no hurry, so look through the stock first
    with jit.announced():
        choice = _Choice(view, take_back=not wary)
        if len(choice.ends):
            return choice.spell(choice.path(choice.best(effort, rng)))
        if not wary or not len((bold := _Choice(view)).ends):
            return choice.spell(choice.salvage())
    # The first way is the shortest, so each move brings it nearer. A way to a win may not be.
    path = bold.path(0)
    regains = sum(view.foundations) < view.best and path[0] < position.TO_COLUMN
    if regains and not any(view.hidden) and view.column_of(position.CARDS[path[0]]) is not None:
        return {}
    return bold.spell(path)


class _Choice:
    """The ways ahead from a view. A way is known by its row in ``ends``."""

    def __init__(self, view: View, take_back: bool = True) -> None:
        seen = {*chain(*view.columns), *view.waste, *view.stock}
        unseen = [card for card in DECK if card not in seen and card.rank > view.height(card.suit)]
        numbers = [position.NUMBER[card] for card in unseen]
        self._game = _imagined(view, unseen)
        layout, start = np.zeros(position.LAYOUT_SHAPE, np.int64), position.encode(self._game)
        secret = sum(1 << number for number in numbers)
        self._setting = layout, start, secret
        self._places = np.ascontiguousarray(np.argwhere(np.isin(start[0], numbers)))
        room = ways.room_for(_THOROUGH)
        allowed = start if take_back else (*start[:-1], 0)
        size, found = rollouts.survey(layout, allowed, secret, _THOROUGH, room)
        self._tree, self.ends = room.tree[:size], room.ends[:found]

    def path(self, end: int) -> list[int]:
        return [*self._path_to(self.ends[end, ways.NODE]), int(self.ends[end, ways.LAST_MOVE])]

    def _path_to(self, node: int) -> list[int]:
        path = []
        while node:
            path.append(int(self._tree[node, ways.MOVE]))
            node = self._tree[node, ways.PARENT]
        return path[::-1]

    def salvage(self) -> list[int]:
        """With no way ahead: the path to the fullest foundations, and then the smallest stock."""
        home, stock = np.bitwise_count(self._tree[:, [ways.HOME, ways.STOCK]]).astype(int).T
        return self._path_to(int(np.argmax(len(DECK) * home - stock)))

    def best(self, effort: int, rng: Random) -> int:
        """Sequential halving: share the effort among rounds, and drop the worse half in each."""
        ranked = np.argsort(-self.ends[:, ways.WORTH], kind="stable")
        ends: list[int] = ranked[: min(_MOST_WAYS, math.isqrt(effort))].tolist()
        scores = {end: _TRUST * int(self.ends[end, ways.WORTH]) for end in ends}
        rounds = (len(ends) - 1).bit_length()
        while len(ends) > 1:
            samples = max(1, effort // rounds // len(ends))
            for end, reward in zip(ends, self.rewards(ends, samples, rng), strict=True):
                scores[end] += int(reward)
            ends = sorted(ends, key=scores.__getitem__, reverse=True)[: (len(ends) + 1) // 2]
        return ends[0]

    def rewards(self, ends: list[int], samples: int, rng: Random) -> Ints:
        """Each way's total reward, over the same imagined deals."""
        if len(self._places) < 2 and samples > 1:  # there is only one to imagine
            return samples * self.rewards(ends, 1, rng)
        paths = [self.path(end) for end in ends]
        table = np.full((len(paths), max(map(len, paths))), position.END, np.int64)
        for row, path in zip(table, paths, strict=True):
            row[: len(path)] = path
        total, room = np.zeros(len(paths), np.int64), ways.room_for(_HASTY)
        for done in range(0, samples, _SLICE):
            seed, count = rng.getrandbits(63), min(_SLICE, samples - done)
            rollouts.try_out(*self._setting, _HASTY, room, self._places, table, seed, count, total)
        return total

    def spell(self, path: list[int]) -> dict[View, Move]:
        """The engine's moves for a path, with the draws and split runs that it leaves out."""
        game, moves = self._game.copy(), {}
        for step in path:
            card = None if step == ways.DRAWING else position.CARDS[step % position.TO_COLUMN]
            while True:
                move = moves[game.view] = _towards(game.view, card, up=step < position.TO_COLUMN)
                game.play(move)
                if move.card == card:
                    break
        return moves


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


def _towards(view: View, card: Card | None, up: bool) -> Move:
    """The card's move, or one that has to come first."""
    if card is None or card in view.stock or card in view.waste[:-1]:
        return DRAW
    if up:
        column = next((column for column in view.columns if card in column[:-1]), None)
        if column is None:
            return TO_FOUNDATION[card]
        card = column[column.index(card) + 1]  # what lies on it hops to its twin
    return next(move for move in view.legal_moves() if move in TO_COLUMN[card])
