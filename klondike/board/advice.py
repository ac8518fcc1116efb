"""Hints: the first move of the line that lookahead likes best, and that line's plan in words."""

import reprlib
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from klondike.board.safe_moves import is_safe
from klondike.engine.cards import KING, Card
from klondike.engine.dead_ends import is_lost
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.unseen import guess_waste
from klondike.engine.view import View, after
from klondike.languages.catalogue import Words

_ANY_DEAL = Deal.from_seed(0)  # only a line's last move shows a new card, and that is not read
_GUESSES = 9  # at the unknown cards of a parsed view's waste


@dataclass(frozen=True)
class Advice:
    """A move, or None if there is no advice, and the reason in words."""

    move: Move | None
    reason: str

    def __repr__(self) -> str:
        return self.reason


def hint(view: View | Game, *, lang: str = "en") -> Advice:
    """What to play now, and why. It uses only what the player has seen."""
    if not isinstance(view, View | Game):
        raise TypeError(f"hint needs a position, such as game.view, not {reprlib.repr(view)}")
    return advise(view.view if isinstance(view, Game) else view, Words(lang))


def advise(view: View, words: Words) -> Advice:
    if None in view.waste:
        return _by_vote(view, words)
    if view.won or is_lost(view):
        return Advice(None, words("refusals.won" if view.won else "hints.lost"))
    from klondike.strategies.planning.hints import line_ahead  # loads Numba

    moves = line_ahead(view)
    if not moves:
        return Advice(None, words("hints.no_way"))
    line = _Line(view, moves, words)
    sentences = (_order(view, moves[0], words), line.plan(), line.passed_over())
    return Advice(moves[0], " ".join(filter(None, sentences)))


def _by_vote(view: View, words: Words) -> Advice:
    """The move advised for most guesses at the waste. A plan would name cards that are guessed."""
    guesses = (guess_waste(view, seed) for seed in range(_GUESSES))
    votes = Counter(move for guess in guesses if (move := advise(guess, words).move))
    if not votes:
        return Advice(None, words("hints.unknown_no_way"))
    move = votes.most_common(1)[0][0]
    unknown = words("hints.unknown", n=(view.waste + view.stock).count(None))
    return Advice(move, f"{_order(view, move, words)} {unknown}")


def _order(view: View, move: Move, words: Words) -> str:
    if move.card is None:
        return words("hints.draw" if view.stock else "hints.turn_over")
    if move.column is None:
        return words("hints.to_foundation", card=move.card)
    return words("hints.to_column", card=move.card, column=move.column + 1)


class _Line:
    """Moves up to the next news, and the sentences that explain the first."""

    def __init__(self, view: View, moves: list[Move], words: Words) -> None:
        self.view, self.moves, self.words = view, moves, words
        *self.views, self.end = accumulate(
            moves, lambda before, move: after(before, move, _ANY_DEAL), initial=view
        )
        self.looks = self.end.stock.count(None) < view.stock.count(None)

    def plan(self) -> str:
        words, first, last = self.words, self.moves[0], self.moves[-1]
        opened = (
            self.views[-1].column_of(last.card) if self.end.hidden != self.view.hidden else None
        )
        if opened is not None and len(self.moves) == 1:
            return words("hints.reveals", column=opened + 1, n=self.view.hidden[opened])
        if self.looks and not any(move.card for move in self.moves):
            return words("hints.look", n=self.view.stock.count(None))
        if self.end.won and len(self.moves) == 1:
            return words("hints.wins")
        step, helped = self._step()
        if step is None and first.card and first.column is None and is_safe(first.card, self.view):
            return words("hints.safe")
        step = step or words("steps.prepares")
        if opened is not None:
            if helped == last.card:
                return words("hints.so_that", step=step, column=opened + 1)
            return words("hints.to_reveal", step=step, card=last.card, column=opened + 1)
        if self.end.won:
            return words("hints.to_win", step=step, n=len(self.moves))
        return words("hints.to_go_on", step=step)

    def _step(self) -> tuple[str | None, Card | None]:
        """What the first move does for the earliest card that it helps, and that card."""
        view, first = self.view, self.moves[0]
        card, source = first.card, view.column_of(first.card)
        freed = _top(self.views[1], source) if source is not None and self.views[1:] else None
        for before, move in zip(self.views[1:], self.moves[1:], strict=True):
            if (later := move.card) is None:
                continue
            onto = None if move.column is None else _top(before, move.column)
            follows = card and (later.suit, later.rank) == (card.suit, card.rank + 1)
            in_stock = later in view.waste + view.stock
            steps = {
                "reaches": card is None and in_stock,
                "frees": later == freed and move.column is None,
                "clears": source is not None and move.column == source and later.rank == KING,
                "makes_place": onto is not None and onto in (card, freed),
                "builds": follows and first.column is None and move.column is None,
                "uncovers": view.waste[-2:] == (later, card),
                "shifts": card in view.waste and view.rules.draw == 3 and in_stock,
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
        reasons = {
            "later": any(move.card == card for move in self.moves),
            "shifts": card in view.waste and view.rules.draw == 3,
            "look_first": self.looks and not view.rules.passes,
            "worse": _reveals(view, card),
            "needed": obvious[0].column is None and not is_safe(card, view),
            "takes_place": obvious[0].column is not None,
        }
        why = next((name for name, holds in reasons.items() if holds), "waits")
        return self.words(f"passed.{why}", card=card)


def _top(view: View, column: int) -> Card | None:
    return view.columns[column][-1] if view.columns[column] else None


def _reveals(view: View, card: Card) -> bool:
    column = view.column_of(card)
    return column is not None and view.hidden[column] > 0 and view.columns[column][0] == card
