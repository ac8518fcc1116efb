"""Lesson 5: can this deal be won?"""

import numbers
import reprlib
from collections.abc import Iterator
from typing import Any

import klondike
from klondike import Game, Move, Rules, View, strategies
from klondike.course.checks import call, exercise, need
from klondike.engine.cards import KING
from klondike.engine.checks import as_seed

_STATES = 20_000_000


@exercise
def two_passes(answer: Any) -> str:
    need(isinstance(answer, Rules), f"This needs a Rules(...), not {reprlib.repr(answer)}.")
    need(answer.draw == 3, "These rules draw one card at a time, the default. Add draw=3.")
    need(answer.passes is not None, "These rules have no pass limit. Add passes=2.")
    need(answer.passes == 2, "passes counts trips through the stock, the first included: use 2.")
    need(answer.take_back, "Leave take_back on, so that only the passes differ from the plot.")
    return "Right. Which is worth more, the second pass or the third?"


def _moves_met() -> Iterator[tuple[View, Move]]:
    for deal in range(10):
        for view in klondike.autoplay(strategies.tips(), deal).views:
            yield from ((view, move) for move in view.legal_moves())


def _reason_to_keep(view: View, move: Move) -> str | None:
    if move.card is None or move.card.rank != KING:
        return "it does not move a king"
    if move.column is None:
        return "it sends the king to its foundation"
    source = view.column_of(move.card)
    if source is None:
        return "the king does not come from a column"
    return "it turns up a face-down card" if view.hidden[source] else None


@exercise
def restless_kings(answer: Any) -> str:
    moves = list(_moves_met())
    cut = 0
    for view, move in moves:
        said, reason = bool(call(answer, view, move)), _reason_to_keep(view, move)
        need(not (said and reason), f"You would prune {move} here, but {reason}:\n{view}")
        need(said or reason, f"You keep {move} here, which only changes the king's column:\n{view}")
        cut += said
    return f"Right. In ten games, that prunes {cut:,} of the {len(moves):,} legal moves met."


@exercise
def needs_take_back(answer: Any) -> str:
    is_seed = isinstance(answer, numbers.Integral) and not isinstance(answer, bool)
    need(is_seed and answer >= 0, f"This needs one deal's seed, not {reprlib.repr(answer)}.")
    seed = as_seed(answer)
    free, strict = (
        klondike.solve(Game(seed, Rules(take_back=allowed)), None, states=_STATES)
        for allowed in (True, False)
    )
    need(strict.winnable is not True, f"In draw 1, deal {seed} can be won with no take-back.")
    need(free.winnable is not False, f"In draw 1, deal {seed} is lost even with take-backs.")
    need(
        free.winnable and strict.winnable is False,
        f"Deal {seed} stays unknown after {_STATES:,} states, which proves nothing. Try another.",
    )
    return f"Right. Deal {seed} can be won only by a step backwards, so the rule is unsound."
