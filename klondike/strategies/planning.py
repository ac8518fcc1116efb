"""One decision of the lookahead strategy: list the lines ahead, try them out, spell the best."""

import math
from random import Random

import numpy as np

from klondike.engine.cards import DECK
from klondike.engine.deals import Deal
from klondike.engine.moves import DRAW, Move
from klondike.engine.unseen import unseen_cards
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.cards import TWIN_NUMBER, Ints
from klondike.kernels.lookahead import rollouts
from klondike.kernels.lookahead.lines import FEW_TURNS, LAST_STEP, NODE, VALUE, Scope, tree_for
from klondike.kernels.search.position import (
    END,
    LAYOUT,
    ONTO_COLUMN,
    Position,
    Step,
    blank,
    encode,
    path_to,
)
from klondike.solver.spelling import card_moved, spell

THOROUGH = Scope(enough=2000, broad=20_000, most=40_000)  # for the real game
_HASTY = Scope(enough=40, broad=300, most=1500)  # for imagined ones
_MOST_LINES = 32  # that are tried out
_TRUST = 40  # a line's evaluation counts for as much as this many samples
_SLICE = 16  # samples in one call of the kernel, which cannot be interrupted


def plan(view: View, effort: int, rng: Random, wary: bool) -> dict[View, Move]:
    """The move to make in each view, from this one to the next piece of news.

    Be ``wary`` if the plan may be dropped halfway: taking a card back, only for another plan to
    send it home again, could go on for ever.
    """
    if None in view.waste:
        raise ValueError("lookahead needs to know the whole waste; klondike.hint(view) does not")
    if None in view.stock and not few_passes(view):
        return {view: DRAW}  # looking through the stock is free
    with jit.announced():
        path = _path(view, effort, rng, wary)
    moves = {}
    for move, then in spell(view, imagined(view), path):
        moves[view], view = move, then
    return moves


def _path(view: View, effort: int, rng: Random, wary: bool) -> list[Step]:
    choice = Choice(view, take_back=not wary)
    if len(choice.lines):
        return choice.path(choice.best(effort, rng))
    if not wary or not len((bold := Choice(view)).lines):
        return choice.salvage()
    # The first line is the shortest, so each move brings it nearer. A line to a win may not be.
    path = bold.path(0)
    regains = sum(view.foundations) < view.best and path[0] < ONTO_COLUMN
    if regains and not any(view.hidden) and view.column_of(card_moved(path[0])) is not None:
        return []
    return path


def turns_left(view: View) -> float:
    return (view.rules.passes or math.inf) - view.pass_number


def few_passes(view: View) -> bool:
    return turns_left(view) < min(FEW_TURNS, len(view.waste + view.stock))


def imagined(view: View) -> Deal:
    """A deal that has the unseen cards, in some order, in the places that the view hides."""
    unseen = unseen_cards(view)
    secret, known = iter(unseen), (card for card in DECK if card not in unseen)
    columns = [
        [next(secret if row < hidden else known) for row in range(i + 1)]
        for i, hidden in enumerate(view.hidden)
    ]
    return Deal(columns, [*known, *secret])


class Choice:
    """The lines ahead from a view. A line is known by its row in ``lines``."""

    def __init__(self, view: View, take_back: bool = True, scope: Scope = THOROUGH) -> None:
        start, unseen = encode(view, imagined(view)), [TWIN_NUMBER[c] for c in unseen_cards(view)]
        places = np.ascontiguousarray(np.argwhere(np.isin(start.piles, unseen)))
        game = rollouts.Imagined(blank(LAYOUT), start, sum(1 << card for card in unseen), places)
        allowed = start._replace(take_back=take_back and start.take_back)
        tree = tree_for(scope)
        size, found = rollouts.survey(game._replace(start=allowed), scope, tree)
        self._game, self._nodes, self.lines = game, tree.nodes[:size], tree.lines[:found]
        self.hopeless = not found and size < scope.most  # it saw everything, and no line

    def path(self, line: int) -> list[Step]:
        return [*path_to(self._nodes, self.lines[line, NODE]), int(self.lines[line, LAST_STEP])]

    def salvage(self) -> list[Step]:
        """With no line ahead: the path to the fullest foundations, and then the smallest stock."""
        sets = [Position._fields.index(name) for name in ("home", "stock")]
        home, stock = np.bitwise_count(self._nodes[:, sets]).astype(int).T
        return path_to(self._nodes, int(np.argmax(len(DECK) * home - stock)))

    def best(self, effort: int, rng: Random) -> int:
        """Sequential halving: share the effort among rounds, and drop the worse half in each."""
        ranked = np.argsort(-self.lines[:, VALUE], kind="stable")
        lines: list[int] = ranked[: min(_MOST_LINES, math.isqrt(effort))].tolist()
        scores = {line: _TRUST * int(self.lines[line, VALUE]) for line in lines}
        rounds = (len(lines) - 1).bit_length()
        while len(lines) > 1:
            samples = max(1, effort // rounds // len(lines))
            for line, reward in zip(lines, self.rewards(lines, samples, rng), strict=True):
                scores[line] += int(reward)
            lines = sorted(lines, key=scores.__getitem__, reverse=True)[: (len(lines) + 1) // 2]
        return lines[0]

    def rewards(self, lines: list[int], samples: int, rng: Random) -> Ints:
        """Each line's total reward, over the same imagined deals."""
        if len(self._game.places) < 2 and samples > 1:  # there is only one to imagine
            return samples * self.rewards(lines, 1, rng)
        paths = [self.path(line) for line in lines]
        padded = np.full((len(paths), max(map(len, paths))), END, np.int64)
        for row, path in zip(padded, paths, strict=True):
            row[: len(path)] = path
        total, tree = np.zeros(len(paths), np.int64), tree_for(_HASTY)
        for done in range(0, samples, _SLICE):
            seed, count = rng.getrandbits(63), min(_SLICE, samples - done)
            total += rollouts.try_out(self._game, _HASTY, tree, padded, seed, count)
        return total
