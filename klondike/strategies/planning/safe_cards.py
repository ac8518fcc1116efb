"""Cards that can go to a foundation at no risk, for hints and for the board's button."""

from klondike.engine.cards import BY_SUIT, Card
from klondike.engine.moves import Move
from klondike.engine.view import View


def is_safe(card: Card, view: View) -> bool:
    """Will no column ever need this card? docs/internals/solver.md has the reason."""
    same, other = (
        min(view.height(ace.suit) for ace, *_ in BY_SUIT if (ace.colour == card.colour) == alike)
        for alike in (True, False)
    )
    if other >= card.rank - 1 and not view.rules.take_back:
        return True
    return other >= card.rank - 2 and same >= card.rank - 3


def safe_move(view: View) -> Move | None:
    """A safe card's move to its foundation. Taking a waste card may shift later draws."""
    for move in view.legal_moves():
        if move.card and move.column is None and is_safe(move.card, view):
            shifts = view.rules.draw > 1 and len(view.waste + view.stock) > 1
            if not (shifts and move.card in view.waste):
                return move
    return None
