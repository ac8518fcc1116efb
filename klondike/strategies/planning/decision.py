"""One decision of the lookahead strategy: list the lines ahead, try them out, and play the best."""

import math
from random import Random

import numpy as np

from klondike.engine.cards import DECK
from klondike.engine.dead_ends import ANY_DEAL
from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View
from klondike.kernels import jit
from klondike.kernels.lookahead import SUPPORTED_RULES, rollouts
from klondike.kernels.lookahead.lines import LAST_STEP, NODE, Scope, tree_for
from klondike.kernels.search.position import ONTO_COLUMN, Position, Step, path_to
from klondike.solver.path_moves import card_moved, to_moves
from klondike.strategies.planning.sampling import Sampler, few_passes

THOROUGH = Scope(enough=2000, broad=20_000, most=40_000)  # for the real game
_MOST_LINES = 16  # that are tried out
_WEIGHT = 6  # a line's evaluation counts for as much as this many samples
_ERROR = 50  # and may be off by about this many thousandths
_ROUNDS = 8  # at least, if a race takes the whole effort
_STANDARD_ERRORS = 1.5


def plan(view: View, effort: int, rng: Random, cautious: bool) -> dict[View, Move]:
    """The move to make in each view, from this one to the next piece of news.

    Be ``cautious`` if the plan may be dropped halfway: taking a card back, only for another plan to
    send it home again, could go on for ever.
    """
    view.rules.require(SUPPORTED_RULES, "lookahead")
    if None in view.waste:
        raise ValueError("lookahead needs to know the whole waste; klondike.hint(view) does not")
    if None in view.stock and not few_passes(view):
        return {view: DRAW}  # looking through the stock is free
    with jit.announced():
        path = _path(view, effort, rng, cautious)
    moves, heeded = {}, few_passes(view)
    for move, then in to_moves(view, ANY_DEAL, path):  # only the last move shows a new card
        moves[view], view = move, then
        if few_passes(view) and not heeded:  # the rest of the path may need too many of them
            break
    return moves


def _path(view: View, effort: int, rng: Random, cautious: bool) -> list[Step]:
    if path := Decision(view, take_back=not cautious).best(effort, rng):
        return path
    if not cautious or not (path := Decision(view).path(0)):
        return Decision(view, not cautious, THOROUGH._replace(idle=True)).path_to_most_home()
    # The first line is the shortest, so each move brings it nearer. A line to a win may not be.
    regains = sum(view.foundations) < view.best and path[0] < ONTO_COLUMN
    if regains and not any(view.hidden) and view.column_of(card_moved(path[0])) is not None:
        return []
    return path


class Decision:
    """The lines ahead from a view. A line is known by its row in ``lines``."""

    def __init__(self, view: View, take_back: bool = True, scope: Scope = THOROUGH) -> None:
        self._sampler, tree = Sampler(view), tree_for(scope)
        game = self._sampler.game
        allowed = game.start._replace(take_back=take_back and game.start.take_back)
        size, found = rollouts.list_lines(game._replace(start=allowed), scope, tree)
        self._nodes = tree.nodes[:size]
        self.lines, self.values = tree.lines[:found], tree.values[:found]
        # A line stays in a race while it could be this many thousandths better.
        self._least_gain = 3 if few_passes(view) else 6
        self.hopeless = not found and size < scope.most  # it saw everything, and no line

    def path(self, line: int) -> list[Step]:
        """The steps of a line; none if there is no such line."""
        if line >= len(self.lines):
            return []
        return [*path_to(self._nodes, self.lines[line, NODE]), int(self.lines[line, LAST_STEP])]

    def path_to_most_home(self) -> list[Step]:
        """With no line ahead: the path to the fullest foundations, and then the smallest stock."""
        sets = [Position._fields.index(name) for name in ("home", "stock")]
        home, stock = np.bitwise_count(self._nodes[:, sets]).astype(int).T
        return path_to(self._nodes, int(np.argmax(len(DECK) * home - stock)))

    def best(self, effort: int, rng: Random) -> list[Step]:
        """A race on imagined deals. Each round drops the hindmost, and any clearly behind."""
        if len(self.lines) < 2:
            return self.path(0)
        starters = min(_MOST_LINES, math.isqrt(effort), len(self.lines))
        lines = np.argsort(-self.values, kind="stable")[:starters]
        paths = {line: self.path(line) for line in lines}
        rewards, spent = np.empty((0, starters), np.int64), 0
        while True:
            scores = _WEIGHT * self.values[lines] + rewards.sum(axis=0)
            order = np.argsort(-scores, kind="stable")
            gaps = rewards - rewards[:, order[:1]]
            squares = np.square(gaps).sum(axis=0) + (_WEIGHT * _ERROR) ** 2
            upper_bound = scores - scores[order[0]] + _STANDARD_ERRORS * np.sqrt(squares)
            rivals = order[1:][upper_bound[order[1:]] > self._least_gain * (_WEIGHT + len(rewards))]
            if not len(rivals) or spent >= effort:
                return paths[lines[order[0]]]
            kept = [order[0], *rivals[: math.ceil((starters - 1) * (1 - spent / effort) ** 2)]]
            lines = lines[kept]
            samples = max(1, min(effort // _ROUNDS // len(lines), math.isqrt(effort) // 2))
            more = self._sampler.rewards([paths[line] for line in lines], samples, rng)
            rewards, spent = np.vstack([rewards[:, kept], more]), spent + more.size
