"""The line that a hint follows: lookahead's search, for a player who asks afresh at every move.

Nothing is remembered between moves, so each choice is made in a way that cannot loop:

- Only a take-back can undo a move. So a line has none, unless no line can do without. Then it is
  the shortest, and each move brings its end nearer.
- Draws that cost nothing do not change the choice, so drawing ends at the card that it was for.
"""

from functools import lru_cache
from random import Random

import numpy as np

from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View, after
from klondike.kernels import jit
from klondike.kernels.cards import TWIN_NUMBER
from klondike.kernels.search.paths import rearrangements
from klondike.kernels.search.position import (
    DRAW_STEP,
    ONTO_COLUMN,
    SETUP,
    Position,
    Start,
    Step,
    blank,
    encode,
    path_to,
)
from klondike.solver.path_moves import to_moves
from klondike.solver.searching import Limits, Search
from klondike.solver.shortening import shortened
from klondike.strategies.planning.decision import THOROUGH, Decision
from klondike.strategies.planning.safe_cards import safe_move
from klondike.strategies.planning.sampling import (
    Sampler,
    few_passes,
    imagined,
    step_of,
    unseen_count,
    without_free_draws,
)
from klondike.strategies.scored.useful import useful_moves

_EFFORT, _SAMPLES = 150, 50  # rollouts: for a choice of lines, and for each move in sight
MOST_CARD_MOVES = 8  # of a line that are worked out, as each takes a search
_STATES = 5_000_000  # for the solver, once every card is known
# Breadth first to the end, so that the first line is a shortest.
_TO_NEWS = THOROUGH._replace(broad=2 * THOROUGH.most)


@jit.announced()
def line_ahead(view: View) -> list[Move]:
    """The moves that hints advise from here, at most to the next news; none if they see no way.

    News is a card turned up, a draw that shows unseen cards, or the win. Each move is chosen
    afresh, as it will be when the player asks again, so a hint can promise what follows.
    """
    deal, unseen, line, cards_left = imagined(view), unseen_count(view), [], MOST_CARD_MOVES
    while cards_left and unseen_count(view) == unseen and (path := _path(view)):
        move, view = next(to_moves(view, deal, path))
        line.append(move)
        cards_left -= move != DRAW
    return line


def is_hopeless(view: View) -> bool:
    """Do the seen cards prove that no win is left, wherever the others lie?"""
    return _path(view) is None


@jit.announced()
def best_in_sight(view: View) -> Move | None:
    """The card move that does best on imagined deals, where the stock was not named; or a draw."""
    steps = {}
    for move, facts in useful_moves(view).items():
        steps[move] = step_of(move)
        if facts.splits:  # a search's step sends up the card beneath, and leaves the split implied
            run = next(column for column in view.columns if move.card in column)
            steps[move] = TWIN_NUMBER[run[run.index(move.card) - 1]]
    if not steps:
        return DRAW if view.can_draw else None
    rewards = Sampler(view).rewards([[step] for step in steps.values()], _SAMPLES, Random(0))
    return list(steps)[np.argmax(rewards.sum(axis=0))]


@lru_cache(maxsize=256)  # a line's views are asked about again as it is played
def _path(view: View) -> list[Step] | None:
    """Empty if no way on is seen, and None if there is proof that no win is left."""
    deal = imagined(view)
    safe, then = [], view
    while then.hidden == view.hidden and (move := safe_move(then)):
        safe.append(step_of(move))
        then = after(then, move, deal)
    if unseen_count(view) <= 1:  # one card has only one place to be
        limits = Limits(None, _STATES)
        # Heeding where the waste stands saves draws, but after an idle lap the choice must settle.
        start = encode(without_free_draws(then) if then.turn_overs > 1 else then, deal)
        winnable, path = _solved(start._replace(take_back=False), limits)
        if winnable:
            return safe + path
        if winnable is False and view.rules.take_back:
            winnable, path = _solved_with_take_back(encode(without_free_draws(view), deal), limits)
        return None if winnable is False else path
    if then.hidden != view.hidden:
        return safe
    if None in then.stock and not few_passes(then):
        return [*safe, DRAW_STEP]  # looking through the stock is free
    rest = _to_news(without_free_draws(then))
    return rest and safe + rest


@lru_cache(maxsize=64)  # the same view is asked about at each draw
def _to_news(view: View) -> list[Step] | None:
    decision = Decision(view, take_back=False, scope=_TO_NEWS)
    if decision.hopeless and view.rules.take_back:
        decision = Decision(view, scope=_TO_NEWS)
        return None if decision.hopeless else decision.path(0)
    return None if decision.hopeless else decision.best(_EFFORT, Random(0))


def _solved(start: Start, limits: Limits) -> tuple[bool | None, list[Step]]:
    search = Search(start)
    winnable = search.run(limits)
    return winnable, shortened(start, search.path) if winnable else []


def _solved_with_take_back(start: Start, limits: Limits) -> tuple[bool | None, list[Step]]:
    """Solve from one fixed rearrangement, and go straight to the first step that is for good.

    Take-backs on the way change neither that rearrangement nor its win, so they cannot loop.
    """
    rows = rearrangements(blank(SETUP), start)
    homes = rows[:, Position._fields.index("home")]
    fixed = Position(*rows[np.argmax(homes), : len(Position._fields)].tolist())
    winnable, path = _solved(start._replace(face_up=fixed.face_up, home=fixed.home), limits)
    if not winnable:
        return winnable, []
    home = fixed.home
    while path and not (card := 1 << path[0] % ONTO_COLUMN) & (fixed.heads | fixed.stock):
        path, home = path[1:], home ^ card
    return True, path_to(rows, int(np.argmax(homes == home))) + path
