"""Moves, their notation, and the reasons for refusing one."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING

from klondike.engine.cards import DECK, Card

COLUMNS = 7


class Move(str):
    """A move is its text: ``draw``, ``7H>4`` (to column 4) or ``7H>F`` (to its foundation).

    >>> move = klondike.Move("7h>4")
    >>> move, move.card, move.column
    (7H>4, 7H, 3)
    """

    card: Card | None  # None for a draw
    column: int | None  # the target's index in ``view.columns``: 3 for 7H>4, None for 7H>F

    def __new__(cls, text: str) -> Move:
        try:
            name = str(text).strip().lower()
            if ">" in name:
                card, target = name.split(">")
                name = f"{Card(card)}>{target.strip().upper()}"
            return _BY_NAME[name]
        except (KeyError, ValueError):
            raise ValueError(
                f"{reprlib.repr(text)} is not a move: write 'draw', a card and a column "
                "from 1 to 7 such as '7H>4', or '7H>F' to send a card to its foundation"
            ) from None

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (str(self),)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a move cannot be changed")

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name):
            raise AttributeError(
                f"the Move {self} has no {name!r}. There are two kinds of move. A Move, as from "
                "view.legal_moves(), is text with a .card and a .column. A @klondike.scored "
                "function gets the Facts about one, such as .reveals and .target. "
                "klondike.useful_moves(view) gives each useful Move with its Facts"
            )


def _make(text: str, card: Card | None = None, column: int | None = None) -> Move:
    move = str.__new__(Move, text)
    vars(move).update(card=card, column=column)
    return move


DRAW = _make("draw")
TO_FOUNDATION = {card: _make(f"{card}>F", card) for card in DECK}
TO_COLUMN = {card: [_make(f"{card}>{i + 1}", card, i) for i in range(COLUMNS)] for card in DECK}
ALL_MOVES = (*(move for card in DECK for move in (*TO_COLUMN[card], TO_FOUNDATION[card])), DRAW)
_BY_NAME = {str(move): move for move in ALL_MOVES}

REFUSALS = {
    "won": "the game is already won",
    "no_stock": "the stock and the waste are both empty",
    "no_passes": "the last pass through the stock is over (the rules allow {passes})",
    "not_face_up": "{card} is not face up: it is face down or in the stock",
    "under_waste": "only the last card of the waste can be played, and that is {top}",
    "under_foundation": "only the top card of a foundation can be taken back",
    "no_take_back": "these rules do not let a card leave its foundation",
    "already_there": "{card} is already there",
    "covered": "only the last card of a column can go up, and {card} lies under {top}",
    "foundation_order": "a foundation goes up by suit from the ace, and this one needs {next}",
    "no_split_runs": "these rules let the face-up cards of a column move only all together",
    "kings_only": "only a king can fill an empty column",
    "king_on_card": "a king can only move to an empty column",
    "wrong_parent": "{kind} needs {parent_kind}, not {top}",
}
_RANK_NAMES = {1: "ace", 11: "jack", 12: "queen", 13: "king"}


class IllegalMove(ValueError):
    """A well-formed move that breaks a rule. ``reason`` is a short name for the rule."""

    def __init__(self, move: Move, reason: str, details: dict[str, object] | None = None) -> None:
        super().__init__(move, reason, details)
        self.move, self.reason, self.details = move, reason, details or {}

    def __str__(self) -> str:
        words = {"card": self.move.card, **self.details}
        if card := self.move.card:
            other = "black" if card.colour == "red" else "red"
            words["kind"] = f"a {card.colour} {_RANK_NAMES.get(card.rank, card.rank)}"
            words["parent_kind"] = f"a {other} {_RANK_NAMES.get(card.rank + 1, card.rank + 1)}"
        return f"cannot play {self.move}: {REFUSALS[self.reason].format(**words)}"
