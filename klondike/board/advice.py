"""Hints in words: a move, what it is for, and why an obvious move is passed over."""

import reprlib
import sys
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, takewhile
from random import Random

from klondike.engine.cards import CHILDREN, KINGS, Card
from klondike.engine.dead_ends import ANY_DEAL, is_lost, line_to_progress, within_reach
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View, after
from klondike.kernels.lookahead import SUPPORTED_RULES
from klondike.languages.catalogue import Words
from klondike.strategies.planning.safe_cards import is_safe


@dataclass(frozen=True)
class Advice:
    """What ``hint`` returns."""

    move: Move | None  #: The move to make, or None if the game is won or lost.
    reason: str  #: The move and the reason for it, in words.
    hopeless: bool = False  #: Whether the cards seen so far prove that no win is left.

    def __repr__(self) -> str:
        return self.reason


def hint(view: View | Game, *, lang: str | None = None) -> Advice:
    """What to play now, and why, in the language ``lang``. It uses only what the player has seen.

    >>> klondike.hint(klondike.Game.from_moves(4, klondike.Rules(), ["4S>1"])).move
    AD>F
    """
    sys.audit("klondike.lookahead", "hint")  # a tournament listens
    if not isinstance(view, View | Game):
        raise TypeError(f"hint needs a position, such as game.view, not {reprlib.repr(view)}")
    views, words = view.views if isinstance(view, Game) else [view], Words(lang)
    view = views[-1]
    view.rules.require(SUPPORTED_RULES, "hint")
    from klondike.strategies.planning import hints  # loads Numba

    if view.won:
        return Advice(None, words("refusals.won"))
    if None in view.waste:
        move = hints.best_in_sight(view)
        unknown = words("hints.unknown", n=(view.waste + view.stock).count(None))
        if move is None:
            return _advice(None, words("hints.none_in_sight"), unknown)
        line = _Line(view, [move], words)
        reveals = move.card and _reveals(view, move.card)
        return _advice(move, line.order(), line.plan() if reveals else None, unknown)
    if is_lost(view):
        return Advice(None, words("hints.lost"), hopeless=True)
    if moves := hints.line_ahead(view):
        line = _Line(view, moves, words)
        return _advice(moves[0], line.order(), line.plan(), line.passed_over())
    # A search may give up here, though it proved a few moves ago that no win was left.
    stuck = takewhile(lambda earlier: not hints.line_ahead(earlier), reversed(views))
    hopeless = any(map(hints.is_hopeless, stuck))
    line = _Line(view, line_to_progress(view, view.sample(Random(0)).deal) or [], words)
    outlook, (step, _) = words("hints.hopeless" if hopeless else "hints.no_way"), line.step()
    purpose = step and words("hints.step", step=step)
    return _advice(line.moves[0], outlook, line.order(), purpose, hopeless=hopeless)


def _advice(move: Move | None, *sentences: str | None, hopeless: bool = False) -> Advice:
    return Advice(move, " ".join(filter(None, sentences)), hopeless)


class _Line:
    """The moves that hints will advise, and the sentences that explain the first."""

    def __init__(self, view: View, moves: list[Move], words: Words) -> None:
        self.view, self.moves, self.words = view, moves, words
        # Any deal will do: only a line's last move shows a new card, and that is not read.
        self.views = list(accumulate(moves, partial(after, deal=ANY_DEAL), initial=view))
        self.looks = self.views[-1].stock.count(None) < view.stock.count(None)

    def order(self) -> str:
        card, column = self.moves[0].card, self.moves[0].column
        if card is None:
            return self.words("hints.draw" if self.view.stock else "hints.turn_over")
        if column is None:
            return self.words("hints.to_foundation", card=card)
        return self.words("hints.to_column", card=card, column=column + 1)

    def plan(self) -> str:
        view, words, first, last = self.view, self.words, self.moves[0], self.moves[-1]
        *_, before, end = self.views
        opened = before.column_of(last.card) if end.hidden != view.hidden else None
        if opened is not None and len(self.moves) == 1:
            return words("hints.reveals", column=opened + 1, n=view.hidden[opened])
        if self.looks and not any(move.card for move in self.moves):
            return words("hints.look", n=view.stock.count(None))
        if self.views[1].won:
            return words("hints.wins")
        step, helped = self.step()
        if step is None and first.card and first.column is None and is_safe(first.card, view):
            return words("hints.safe")
        step = step or words("steps.prepares")
        if opened is not None:
            key = "hints.so_that" if helped == last.card else "hints.to_reveal"
            return words(key, step=step, card=last.card, column=opened + 1)
        if self.looks:
            return words("hints.to_go_on", step=step)
        unseen = any(view.hidden) or None in view.stock
        return words("hints.step" if unseen else "hints.to_win", step=step)

    def step(self) -> tuple[str | None, Card | None]:
        """What the first move does for the earliest card that it helps, and that card."""
        (view, then, *_), (card, column) = self.views, (self.moves[0].card, self.moves[0].column)
        source, new_ends = view.column_of(card), _ends(then) - _ends(view)
        for before, move in zip(self.views[1:], self.moves[1:], strict=False):
            if (later := move.card) is None:
                continue
            pile = () if move.column is None else before.columns[move.column]
            follows = card and (later.suit, later.rank) == (card.suit, card.rank + 1)
            steps = {
                "reaches": card is None and later in view.waste + view.stock,
                "frees": later in new_ends - {card} and move.column is None,
                "clears": source is not None and move.column == source and not then.columns[source],
                "makes_place": pile and pile[-1] in new_ends,
                "builds": follows and column is None and move.column is None,
                "uncovers": view.waste[-2:] == (later, card),
                "shifts": card and later in within_reach(then) - within_reach(view),
            }
            if step := next((name for name, holds in steps.items() if holds), None):
                return self.words(f"steps.{step}", card=later), later
        return None, None

    def passed_over(self) -> str | None:
        """Why not the move that most players would make?"""
        view, first = self.view, self.moves[0]
        if first.card and _reveals(view, first.card):
            return None
        others = [move for move in view.legal_moves() if move.card and move.card != first.card]
        obvious = [move for move in others if move.card and _reveals(view, move.card)]
        if first.card is None or first.column is not None:
            obvious += [move for move in others if move.column is None]
        if first.card is None:
            obvious += [move for move in others if move.card in view.waste]
        if not obvious or (card := obvious[0].card) is None:
            return None
        column = obvious[0].column
        comes_round = not view.rules.passes and len(view.waste) % view.rules.draw == 0
        reasons = {
            "later": any(move.card == card for move in self.moves),
            "shifts": card in view.waste and _shifts_draws(view),
            "look_first": self.looks and first.card is None and comes_round,
            "worse": _reveals(view, card),
            "needed": column is None and not is_safe(card, view) and _wanted(view, card, card),
            "takes_place": column is not None and _wanted(view, card, *view.columns[column][-1:]),
        }
        why = next((name for name, holds in reasons.items() if holds), "other")
        return self.words(f"passed.{why}", card=card)


def _ends(view: View) -> set[Card]:
    return {column[-1] for column in view.columns if column}


def _reveals(view: View, card: Card) -> bool:
    column = view.column_of(card)
    return column is not None and view.hidden[column] > 0 and view.columns[column][0] == card


def _shifts_draws(view: View) -> bool:
    """Would the next pass bring other cards to the top, if the waste's top card were played?"""
    draw, places = view.rules.draw, list(range(len(view.waste + view.stock)))
    tops = {*places[draw - 1 :: draw], places[-1]} - {places.pop(len(view.waste) - 1)}
    return not view.last_pass and tops != {*places[draw - 1 :: draw], *places[-1:]}


def _wanted(view: View, card: Card, parent: Card | None = None) -> bool:
    """Is some other card still without a place, which fits on ``parent`` or an empty column?"""
    placed = {card}
    for column, hidden in zip(view.columns, view.hidden, strict=True):
        placed.update(column[1:] if hidden or parent else column)
    fitting = CHILDREN[parent] if parent else KINGS
    return any(other not in placed and other.rank > view.height(other.suit) for other in fitting)
