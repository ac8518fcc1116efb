"""The line that a hint follows: lookahead's search, for a player who asks afresh at every move.

Nothing is remembered between moves, so each choice is made in a way that cannot loop:

- Only a take-back can undo a move. So a line has none, unless no line can do without. Then it is
  the shortest, and each move brings its end nearer.
- Draws that cost nothing do not change the choice, so drawing ends at the card that it was for.
"""

from dataclasses import replace
from functools import cache, lru_cache
from random import Random

import numpy as np

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import TO_FOUNDATION, Move
from klondike.engine.view import View, after
from klondike.kernels import jit
from klondike.kernels.cards import TWIN_NUMBER
from klondike.kernels.search.paths import ready_and_safe, rearrangements
from klondike.kernels.search.position import (
    DRAW_STEP,
    LAYOUT,
    ONTO_COLUMN,
    Position,
    Start,
    Step,
    blank,
    encode,
    home_of,
    path_to,
)
from klondike.solver import decide
from klondike.solver.path_moves import spell
from klondike.solver.searching import Limits, Search
from klondike.solver.tidying import tidied
from klondike.strategies.planning.decision import THOROUGH, Choice
from klondike.strategies.planning.sampling import Sampler, few_passes, imagined, limited

_EFFORT = 150
_STATES = 5_000_000  # for the solver, once every card is known
# Breadth first to the end, so that the first line is a shortest; and no draw ends a line.
_TO_NEWS = THOROUGH._replace(broad=2 * THOROUGH.most, few_turns=0)


def line_ahead(view: View) -> list[Move]:
    """The moves to play from here, up to and including the next news; none if no way on is seen.

    News is a card turned up, a draw that shows unseen cards, or the win.
    """
    _compile()
    line, deal = [], imagined(view)
    for move, then in spell(view, deal, _path(view, deal)):
        line.append(move)
        if then.hidden != view.hidden or then.stock.count(None) < view.stock.count(None):
            break
    return line


def _path(view: View, deal: Deal) -> list[Step]:
    safe, then = _safe_steps(view, deal)
    unseen = sum(view.hidden) + view.stock.count(None)
    if unseen <= 1:  # one card has only one place to be
        limits = Limits(None, _STATES)
        # Heeding where the waste stands saves draws, but after an idle lap the choice must settle.
        start = encode(_settled(then) if then.turn_overs > 1 else then, deal)
        winnable, path = _solved(start._replace(take_back=False), limits)
        if winnable:
            return safe + path
        if winnable is False and view.rules.take_back:
            winnable, path = _solved_with_take_back(encode(_settled(view), deal), limits)
        if winnable is not False or not unseen:
            return path
    if then.hidden != view.hidden:
        return safe
    if None in then.stock and not few_passes(then):
        return [*safe, DRAW_STEP]  # looking through the stock is free
    path = _to_news(_settled(then))
    return safe + path if path else []


def _safe_steps(view: View, deal: Deal) -> tuple[list[Step], View]:
    """Send home the safe cards at hand, until one is turned up: the steps, and the view after."""
    steps: list[Step] = []
    hidden = view.hidden
    while view.hidden == hidden:
        ends = [column[-1] for column in view.columns if column]
        if view.rules.draw == 1:  # in draw 3, taking a waste card shifts the later draws
            ends += view.waste[-1:]
        ready = ready_and_safe(home_of(view), view.rules.take_back)
        card = next((card for card in ends if ready >> TWIN_NUMBER[card] & 1), None)
        if card is None:
            break
        steps.append(TWIN_NUMBER[card])
        view = after(view, TO_FOUNDATION[card], deal)
    return steps, view


def _settled(view: View) -> View:
    """One view for all those that differ only by draws which cost nothing."""
    cards = view.waste + view.stock
    if None in cards or limited(view):
        return view
    if not len(view.waste) % view.rules.draw:
        view = view._replace(waste=tuple(filter(None, cards)), stock=())
    return view._replace(rules=replace(view.rules, passes=None), pass_number=1, turn_overs=0)


@lru_cache(maxsize=64)  # the same view is asked about at each draw
def _to_news(view: View) -> list[Step]:
    if few_passes(view) and (path := _best(Choice(view, take_back=False))):
        if path[-1] != DRAW_STEP or None in view.stock:
            return path
        *_, (_, then) = spell(view, imagined(view), path)  # that draw brings no news, so go on
        if rest := _shortest(Choice(then, take_back=False, scope=_TO_NEWS)):
            return path + rest
    choice = Choice(view, take_back=False, scope=_TO_NEWS)
    if choice.hopeless and view.rules.take_back:
        return _shortest(Choice(view, scope=_TO_NEWS))
    return _best(choice)


def _best(choice: Choice) -> list[Step]:
    return choice.path(choice.best(_EFFORT, Random(0))) if len(choice.lines) else []


def _shortest(choice: Choice) -> list[Step]:
    return choice.path(0) if len(choice.lines) else []


def _solved(start: Start, limits: Limits) -> tuple[bool | None, list[Step]]:
    search = Search(start)
    winnable = search.run(limits)
    return winnable, tidied(start, search.path) if winnable else []


def _solved_with_take_back(start: Start, limits: Limits) -> tuple[bool | None, list[Step]]:
    """Solve from one fixed rearrangement, and go straight to the first step that is for good.

    Take-backs on the way change neither that rearrangement nor its win, so they cannot loop.
    """
    rows = rearrangements(blank(LAYOUT), start)
    homes = rows[:, Position._fields.index("home")]
    fixed = Position(*rows[np.argmax(homes), : len(Position._fields)].tolist())
    winnable, path = _solved(start._replace(face_up=fixed.face_up, home=fixed.home), limits)
    if not winnable:
        return winnable, []
    home = fixed.home
    while path and not (card := 1 << path[0] % ONTO_COLUMN) & (fixed.heads | fixed.stock):
        path, home = path[1:], home ^ card
    return True, path_to(rows, int(np.argmax(homes == home))) + path


@cache
def _compile() -> None:
    """Load or compile every kernel now, so that no hint stalls in the middle of a game."""
    game = Game(0)
    decide(game, states=1)
    with jit.announced():
        _safe_steps(game.view, game.deal)
        Sampler(game.view).rewards([Choice(game.view).path(0)], 1, Random(0))
        rearrangements(blank(LAYOUT), encode(game.view, game.deal))
